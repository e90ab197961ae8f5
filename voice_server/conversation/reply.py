"""One reply: its words as they come, and afterwards the turn that the learner heard."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from memory.transcript import Turn
from voice_server.lesson import notes
from voice_server.lesson.lesson import heard_part
from voice_server.lesson.moves import Floor, Line
from voice_server.lesson.vocabulary import sentences

_NEED_EVERY_WORD = (notes.CORRECTION, notes.PLANTED, notes.BAND)


class Reply:
    """Nothing runs until `clauses` is read, and throwing a reply away has no effect."""

    def __init__(
        self,
        lines: AsyncGenerator[Line, None],
        *,
        speed: float = 1.0,
        ends_call: bool = False,
        more_time: bool = False,
        floor: Floor | None = None,
        in_role: bool = False,
        private: bool = False,
    ) -> None:
        self.clauses = self._speak(lines)
        self.speed = speed
        self.ends_call = ends_call
        self.more_time = more_time
        self.floor = floor
        self._in_role = in_role
        self._private = private
        self._spoken: list[Line] = []

    async def text(self) -> str:
        """The whole reply, for a caller that does not stream."""
        return "".join([clause async for clause in self.clauses])

    def turn(self, heard_text: str, interrupted: bool = False) -> Turn:
        heard_text = heard_text.strip()
        unspent = _letters(heard_text)
        marks: dict[str, str] = {}
        talk = []
        for line in self._spoken:
            needs_all = any(key in line.notes for key in _NEED_EVERY_WORD)
            if unspent < _letters(line.text if needs_all else heard_part(line.text)):
                break
            unspent -= _letters(line.text)
            marks |= line.notes
            talk += [line.text] if line.is_talk else []
        if not all(line.is_talk for line in self._spoken):
            marks[notes.TALK] = " ".join(talk).replace(" .", ".")
        return Turn(
            role="tutor",
            text=heard_text,
            interrupted=interrupted,
            in_role=self._in_role,
            private=self._private,
            notes=marks,
        )

    async def _speak(self, lines: AsyncGenerator[Line, None]) -> AsyncGenerator[str, None]:
        space = ""
        async with aclosing(lines):
            async for line in lines:
                self._spoken.append(line)
                if not _letters(line.text):  # A voice cannot say a full stop on its own.
                    space = f"{line.text} "
                for sentence in sentences(line.text):
                    yield space + sentence
                    space = " "


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
