"""Drops tags, link targets and stage directions from streamed text."""

import re

LONGEST_SPAN = 120  # An opening mark holds speech back for at most this many characters.

_OPENER = re.compile(r"[<\[(*]")
_SPANS = {
    "<": re.compile(r"</?[A-Za-z|!][^<>\n]*>"),
    "[": re.compile(r"\[([^\[\]\n]*)\]"),
    "(": re.compile(r"\(([^()\n]*)\)"),
    "*": re.compile(r"\*{1,3}([^\s*][^*\n]*)\*{1,3}"),
}
_NEVER_CLOSED = re.compile(r"<[^A-Za-z|!/]|\*+\s|.*\n")
_LINK_TARGET = re.compile(r"https?:|www\.|mailto:")
_ACTION = re.compile(
    r"(?:\w+ly |(?:a |an )?(?:short|long|brief|big|warm|soft|gentle) )?"
    r"(?:(?:smil|chuckl|giggl|paus|wav|shak|rais|danc|gestur)(?:es|ing)"
    r"|(?:laugh|sigh|wink|cheer|cough|gasp|whisper|wait|think|listen|lean|clear|beam)(?:s|ing)"
    r"|(?:nod|grin|clap|shrug|hug)(?:s|\wing)|pause|laughter|applause|silence|music"
    r"|(?:warm|soft|gent|slow|cheerful|excited|kind)ly$|in an? \w+ (?:voice|tone))\b",
    re.IGNORECASE,
)
_LIKE_AN_ACTION = re.compile(r"[a-z]+(?:s|ing|ly)\b[^.?!]*$")


class AsideFilter:
    def __init__(self) -> None:
        self._held = ""
        self._last_mark = "."  # The last visible character that was let through.

    def feed(self, token: str) -> str:
        return self._release(self._held + token, final=False)

    def finish(self) -> str:
        return self._release(self._held, final=True)

    def _release(self, text: str, *, final: bool) -> str:
        kept = []
        position = 0
        while opener := _OPENER.search(text, position):
            kept.append(self._keep(text[position : opener.start()]))
            window = text[opener.start() : opener.start() + LONGEST_SPAN]
            verdict = self._judge(window, complete=final or len(window) == LONGEST_SPAN)
            if verdict is None:
                self._held = window
                return "".join(kept)
            spoken, length = verdict
            kept.append(self._keep(spoken))
            position = opener.start() + length
        self._held = ""
        return "".join(kept) + self._keep(text[position:])

    def _keep(self, text: str) -> str:
        self._last_mark = text.rstrip(" ")[-1:] or self._last_mark
        return text

    def _judge(self, window: str, *, complete: bool) -> tuple[str, int] | None:
        """What to say for the span that opens the window, and its length. None: too early."""
        mark = window[0]
        span = _SPANS[mark].match(window)
        if span is None:
            return (mark, 1) if complete or _NEVER_CLOSED.match(window) else None
        if mark == "<":
            return " ", span.end()
        inside = span[1].strip("*_ ")
        if mark == "*":
            following = window[span.end() :].lstrip(" ")[:1]
            if not following and not complete:
                return None
            unspoken = self._is_starred_direction(inside, following)
        else:
            unspoken = bool(_ACTION.match(inside) or _LINK_TARGET.match(inside))
        if unspoken:
            return " ", span.end()
        # A bracket may hold further spans, so only its opening mark is passed.
        return (span[0], span.end()) if mark == "*" else (mark, 1)

    def _is_starred_direction(self, inside: str, following: str) -> bool:
        """Tell "*smiles* Well done" from "She *smiles* a lot", which a tutor also says."""
        if following.islower() or following in {*".,?!:;"}:
            return False
        between_sentences = self._last_mark in ".?!\n"
        return bool(_ACTION.match(inside) or (between_sentences and _LIKE_AN_ACTION.match(inside)))
