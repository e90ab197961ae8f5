"""Turns a model's streamed text into pieces that a voice can say.

Text passes through three incremental steps: `asides` drops what is not meant to be said, `words`
drops markup, and `pieces` decides where to cut. None of them depends on where a token ends.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from voice_server.conversation.speech_text.asides import AsideFilter
from voice_server.conversation.speech_text.pieces import PieceCutter
from voice_server.conversation.speech_text.words import WordReader


class Splitter:
    """Splits one reply. Every piece but the first begins with its space."""

    def __init__(self) -> None:
        self._asides = AsideFilter()
        self._words = WordReader()
        self._cutter = PieceCutter()

    def feed(self, token: str) -> list[str]:
        return self._cutter.feed(self._words.feed(self._asides.feed(token)))

    def finish(self) -> list[str]:
        words = self._words.feed(self._asides.finish()) + self._words.finish()
        return self._cutter.feed(words) + self._cutter.finish()


async def clauses(tokens: AsyncGenerator[str, None]) -> AsyncGenerator[str, None]:
    """Yield a short first phrase, then whole sentences. Closing this closes `tokens`."""
    splitter = Splitter()
    async with aclosing(tokens):
        async for token in tokens:
            for piece in splitter.feed(token):
                yield piece
    for piece in splitter.finish():
        yield piece


def clean(text: str) -> str:
    """The text as it is spoken: what the pieces of `clauses` join into."""
    splitter = Splitter()
    return "".join(splitter.feed(text) + splitter.finish())
