"""Incremental readers for a streamed chat reply."""

from voice_server.engines.openai.service import LARGEST_ANSWER

_OPEN, _CLOSE = "<think>", "</think>"


class EventReader:
    """Server-sent events, each of one line. Pings and other fields are skipped."""

    def __init__(self) -> None:
        self._partial = b""

    def feed(self, chunk: bytes) -> list[bytes]:
        *lines, self._partial = (self._partial + chunk).split(b"\n")
        if len(self._partial) > LARGEST_ANSWER:
            raise ValueError("an event has no end")
        payloads = (line[5:].strip() for line in lines if line.startswith(b"data:"))
        return [payload for payload in payloads if payload]


class ThoughtFilter:
    """Drops `<think>…</think>`, which some servers leave in a reasoning model's text."""

    def __init__(self) -> None:
        self._held = ""
        self._thinking = False

    def feed(self, text: str) -> str:
        text, spoken = self._held + text, ""
        while True:
            tag = _CLOSE if self._thinking else _OPEN
            before, found, text = text.partition(tag)
            if not found:
                break
            spoken += "" if self._thinking else before
            self._thinking = not self._thinking
        start = before.rfind("<")
        if start < 0 or not tag.startswith(before[start:]):
            start = len(before)
        self._held = before[start:]
        return spoken if self._thinking else spoken + before[:start]

    def finish(self) -> str:
        return "" if self._thinking else self._held
