"""Speaks a move: the model's reaction as it streams, then whatever the plan adds."""

import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing

from memory.text import stems
from voice_server.conversation.judge import Judge
from voice_server.lesson.gist import opens_question
from voice_server.lesson.moves import Line, ModelMayAsk, Move, Reaction
from voice_server.lesson.vocabulary import words

MOST_STATEMENTS = 2
REACTION_WORDS, ANSWER_WORDS = 16, 32
FULL_REACTION = 4  # Words. Less than this ("Wow!") leaves room for another sentence.
MOST_SENTENCES_READ = 5
_TAG = re.compile(
    r"(?:^|, )(?:eh|huh|right|really|you (?:did|do|are|have)"
    r"|(?:is|are|was|were|do|does|did|have|has|can|wo|would)(?:n?['’]t)?"
    r" (?:it|you|they|he|she))\?$",
    re.IGNORECASE,
)
_CLOSERS = "\"'”’)"


async def say(*lines: Line) -> AsyncGenerator[Line, None]:
    for line in lines:
        yield line


async def phrase(
    move: Move, reaction: Reaction, pieces: AsyncGenerator[str, None], judge: Judge
) -> AsyncGenerator[Line, None]:
    reader = _Reader(move, reaction, judge)
    async with aclosing(pieces):
        async for piece in pieces:
            for line in reader.read(piece):
                yield line
            if reader.is_done:
                break
    for line in reader.finish():
        yield line


def _as_statement(sentence: str) -> str:
    """ "Italy, eh?" gives "Italy.", so that the turn has one question. A bare "Really?" is lost."""
    if "?" not in sentence:
        return ""
    stated = _TAG.sub("", sentence).replace("?", "")
    return f"{stated}." if stated and not stated.endswith(tuple(_CLOSERS)) else ""


class _Reader:
    """Only the reply's first phrase goes out before its sentence is whole."""

    def __init__(self, move: Move, reaction: Reaction, judge: Judge) -> None:
        self._move = move
        self._reaction = reaction
        self._judge = judge
        self._statements: list[str] = []
        self._question: str | None = None
        self._has_asked = False
        self._begun = ""  # Spoken, though its sentence is still open.
        self._held = ""
        self._sentences_read = 0
        self.is_done = False

    def read(self, piece: str) -> Iterator[Line]:
        is_first = not (self._statements or self._begun or self._held)
        self._held += piece
        if piece.rstrip(_CLOSERS).endswith((".", "!", "?", "…")):
            yield from self._end_sentence()
        elif is_first and self._may_begin(piece.strip()):
            self._begun, self._held = piece.strip(), ""
            yield Line(self._begun, is_talk=True)

    def finish(self) -> Iterator[Line]:
        if self._begun:  # The model stopped in mid-sentence.
            self._held = self._held.rstrip(",;: ") + ("?" if opens_question(self._begun) else ".")
            yield from self._end_sentence()
        if not self._statements and not self._has_asked and not self._is_lone_question:
            yield self._reaction.fallback
        if self._has_asked:
            return
        yield from self._move.remarks
        if self._question:
            yield Line(self._question, is_talk=True)
        else:
            yield from self._move.closing

    @property
    def _is_lone_question(self) -> bool:
        return bool(self._question) and not self._reaction.is_answer

    @property
    def _may_ask(self) -> bool:
        if self._reaction.may_ask is ModelMayAsk.IF_IT_ASKS_FIRST:
            return not self._statements
        return self._reaction.may_ask is ModelMayAsk.ALWAYS

    def _may_begin(self, phrase: str) -> bool:
        if self._reaction.must_say or self._reaction.may_invent or not self._judge.is_safe(phrase):
            return False
        if opens_question(phrase) and (not self._may_ask or self._move.remarks):
            return False
        return self._judge.may_begin(phrase)

    def _end_sentence(self) -> Iterator[Line]:
        begun, rest = self._begun, self._held.strip()
        sentence = f"{begun}{self._held}".strip()
        self._begun = self._held = ""
        self._sentences_read += 1
        is_sound = self._judge.is_safe(" ".join([*self._statements, sentence]))
        is_sound = is_sound and self._judge.is_sound(sentence)
        if begun:
            yield self._complete(begun, rest, is_sound=is_sound)
        elif "?" in sentence and opens_question(_TAG.sub("", sentence)):
            self._take_question(sentence, is_sound=is_sound)
        elif "?" not in sentence and is_sound and self._has_room_for(sentence):
            self._statements.append(sentence)
            yield Line(sentence, is_talk=True)
        elif is_sound and (echo := _as_statement(sentence)) and self._has_room_for(echo):
            self._statements.append(echo)
            yield Line(echo, is_talk=True)
        self.is_done = self.is_done or self._has_enough

    def _complete(self, begun: str, rest: str, *, is_sound: bool) -> Line:
        """A sentence that has been begun is finished, unless its rest must not be said."""
        if not words(rest):
            ending = ""
        elif "?" not in rest:
            ending = rest
        elif opens_question(begun):
            ending, self._has_asked = rest, is_sound
        elif not opens_question(_TAG.sub("", rest)):
            ending = _as_statement(rest) or ("" if begun.startswith("You") else "I think.")
        else:
            self._take_question(rest, is_sound=is_sound and not self._move.remarks)
            ending, self._has_asked = self._question or "", bool(self._question)
        if not (is_sound and ending):
            ending = "I see." if begun.endswith(",") else "."
        self._statements.append(f"{begun} {ending}")
        self.is_done = self._has_asked or not is_sound
        return Line(ending, is_talk=True)

    def _take_question(self, question: str, *, is_sound: bool) -> None:
        judge = self._judge
        is_evasive = self._reaction.must_say and not self._statements
        is_wanted = (
            self._may_ask and is_sound and not is_evasive and judge.is_within_level(question)
        )
        if is_wanted and judge.is_good_question(question):
            self._question = question
        # What follows a question is the model talking to itself.
        self.is_done = bool(self._question or self._statements)

    def _has_room_for(self, statement: str) -> bool:
        reaction = self._reaction
        if reaction.must_say and not self._statements:
            is_short = len(words(statement)) <= ANSWER_WORDS
            return is_short and reaction.must_say <= stems(statement)
        room = ANSWER_WORDS if reaction.is_answer else REACTION_WORDS
        said = len(words(" ".join([*self._statements, statement])))
        if self._statements and (len(self._statements) == MOST_STATEMENTS or said > room):
            return False
        return self._judge.is_within_level(statement) and self._judge.is_apt(statement)

    @property
    def _has_enough(self) -> bool:
        if self._sentences_read >= MOST_SENTENCES_READ:
            return True
        if self._may_ask:
            return False
        wants_more = self._reaction.is_answer and not self._reaction.must_say
        is_full = len(words(" ".join(self._statements))) >= FULL_REACTION and not wants_more
        return is_full or len(self._statements) >= MOST_STATEMENTS
