"""Reads streamed text as words, without Markdown, list markers or emoji."""

import re
import unicodedata

_SPACE = re.compile(r"(\s)")
_GAP_TO_FILL = re.compile(r"^(\W*)_{3,}(?=[^\w]*$)")
_MARKUP = re.compile(r"[*`~\[\]{}\\]|(?<![^\W_])[_#]+|_+(?![^\W_])")
_ARROW = re.compile(r"[-=]{1,3}>|[→⇒⟶➔➜➡]")
_SEPARATOR = re.compile(r"[_<>|]")
_UNSPOKEN = re.compile(r"[:;=]['-]?[()DPp]+|</?3|:[a-z_]+:|\^_*\^|[-=:|]{3,}|```\w*")
_BULLETS = frozenset("-+•‣◦–—")
_SYMBOL_CATEGORIES = frozenset({"So", "Sk", "Me", "Cc", "Co", "Cs", "Cn"})
_PUNCTUATION = ".,?!:;…"
CLOSERS = "\"'”’)»"


class WordReader:
    """Gives each word with a space before it, and stray punctuation with none."""

    def __init__(self) -> None:
        self._partial = ""
        self._line_is_empty = True
        self._punctuated = True
        self._needs_full_stop = False
        self._next_item = 1

    def feed(self, text: str) -> list[str]:
        *complete, rest = _SPACE.split(text)
        words = []
        for raw, space in zip(complete[::2], complete[1::2], strict=True):
            words += self._read(self._partial + raw, ends_line=space in "\r\n")
            self._partial = ""
        self._partial += rest
        return words

    def finish(self) -> list[str]:
        return self._read(self._partial, ends_line=True)

    def _read(self, raw: str, *, ends_line: bool) -> list[str]:
        words = []
        if not (self._line_is_empty and not ends_line and self._skip_list_marker(raw)):
            for word in _spoken_parts(raw):
                words += self._place(word)
        if ends_line:
            self._line_is_empty = True
            self._needs_full_stop = not self._punctuated
        return words

    def _skip_list_marker(self, raw: str) -> bool:
        marker = raw.strip("*")
        if marker in (f"{self._next_item}.", f"{self._next_item})"):
            self._next_item += 1
            return True
        return marker in _BULLETS

    def _place(self, word: str) -> list[str]:
        if not word.strip(_PUNCTUATION + CLOSERS):
            if self._punctuated:
                return []
            placed = [word]
        else:
            # A heading or a list item ends without a mark, but the voice must still pause.
            placed = [".", f" {word}"] if self._needs_full_stop else [f" {word}"]
        self._line_is_empty = self._needs_full_stop = False
        self._punctuated = word.rstrip(CLOSERS).endswith(tuple(_PUNCTUATION))
        return placed


def _spoken_parts(raw: str) -> list[str]:
    if raw.isalpha():
        return [raw]
    if _UNSPOKEN.fullmatch(raw):
        return []
    text = _ARROW.sub(" , ", _MARKUP.sub("", _GAP_TO_FILL.sub(r"\1blank", raw)))
    return "".join(map(_without_symbol, _SEPARATOR.sub(" ", text))).split()


def _without_symbol(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or character in "\ufe0e\ufe0f":  # Joiners and emoji style selectors.
        return ""
    return " " if category in _SYMBOL_CATEGORIES and character != "°" else character
