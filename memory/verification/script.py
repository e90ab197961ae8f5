"""The call as a model reads it: short excerpts, with whatever was not meant left out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from memory.transcript import Role, Turn
from memory.verification.text import sentences
from memory.verification.words import stems

LINE_WORDS = 40
WORDS_BEFORE = 55
WORDS_AFTER = 35
GAP = ("...",)


@dataclass(frozen=True)
class Line:
    """A sentence as tidy words, or a piece of a very long one."""

    role: Role
    turn: int
    words: tuple[str, ...]


Excerpt = tuple[Line, ...]


class Script:
    def __init__(self, turns: Sequence[Turn], meant: Mapping[int, Sequence[str]] | None = None):
        """`meant` holds each learner turn's sentences that count, with "" for any other."""
        self.lines: list[Line] = []
        self._of_turn: dict[int, range] = {}
        for index, turn in enumerate(turns):
            if meant is not None and turn.role == "learner":
                said = meant.get(index, ())
            else:
                said = [""] if turn.private or turn.in_role else sentences(turn.text)
            start = len(self.lines)
            self.lines += [Line(turn.role, index, words) for words in _pieces(said)]
            self._of_turn[index] = range(start, len(self.lines))

    def stretches(self, lines: range, most_words: int = LINE_WORDS) -> Iterator[range]:
        """The lines in runs that are short enough to read at once."""
        start, words = lines.start, 0
        for index in lines:
            words += len(self.lines[index].words)
            if words > most_words and index > start:
                yield range(start, index)
                start, words = index, len(self.lines[index].words)
        if lines:
            yield range(start, lines.stop)

    def widened(self, lines: range, before: int = WORDS_BEFORE, after: int = WORDS_AFTER) -> range:
        """With whole lines on each side, since half a sentence can mean the opposite."""
        earlier = self._reach(range(lines.start - 1, -1, -1), before)
        later = self._reach(range(lines.stop, len(self.lines)), after)
        return range(lines.start - earlier, lines.stop + later)

    def excerpt(self, lines: range) -> Excerpt:
        return tuple(self.lines[lines.start : lines.stop])

    def likeliest(self, value: str, turns: Iterable[int]) -> list[range]:
        """Each stretch of these turns, starting with those that share most words with the value."""

        def shared(lines: range) -> int:
            said = (stems(" ".join(line.words)) for line in self.excerpt(lines))
            return len(stems(value) & frozenset().union(*said))

        found = [each for turn in turns for each in self.stretches(self._of_turn[turn])]
        return sorted(found, key=lambda each: -shared(each) - shared(self.widened(each)))

    def _reach(self, indices: range, most_words: int) -> int:
        count = 0
        for index in indices:
            most_words -= len(self.lines[index].words)
            if most_words < 0 and count:
                break
            count += 1
        return count


def _pieces(said: Iterable[str]) -> Iterator[tuple[str, ...]]:
    for sentence in said:
        words = tuple(sentence.split()) or GAP
        for start in range(0, len(words), LINE_WORDS):
            yield words[start : start + LINE_WORDS]
