"""Rewrites text the way it is read aloud: only words and punctuation are left."""

import re
import unicodedata
from collections.abc import Callable

from anyascii import anyascii

from voice_server.engines.embedded.english import numbers

_MONTH_NAMES = (  # noqa: SIM905
    "January February March April May June July August September October November December"
).split()
_MONTH = "|".join(_MONTH_NAMES)
_NUMBER = r"(?<!\d)\d+(?:,\d{3}(?!\d)){0,5}(?:\.\d+){0,3}"
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
    "¥": ("yen", "yen", "", ""),
    "₹": ("rupee", "rupees", "", ""),
}
_MAGNITUDES = {"k": "thousand", "m": "million", "bn": "billion"}
_UNITS = {
    "km/h": "kilometer per hour",
    "mph": "mile per hour",
    "km": "kilometer",
    "cm": "centimeter",
    "mm": "millimeter",
    "m": "meter",
    "kg": "kilogram",
    "g": "gram",
    "ml": "milliliter",
    "lb": "pound",
    "lbs": "pound",
    "hr": "hour",
    "hrs": "hour",
    "min": "minute",
    "mins": "minute",
    "°C": "degree Celsius",
    "°F": "degree Fahrenheit",
    "°": "degree",
}
_TITLES = {"Mr": "mister", "Mrs": "missus", "Ms": "ms", "Dr": "doctor", "Prof": "professor"}
_TITLES |= {"St": "saint", "Mt": "mount"}
_ABBREVIATIONS = {
    "e.g": "for example",
    "i.e": "that is",
    "etc": "et cetera",
    "vs": "versus",
    "approx": "approximately",
    "Ph.D": "P-H-D",
    "St": "street",
    "Rd": "road",
    "Ave": "avenue",
    "Jr": "junior",
    "Dr": "doctor",
} | {month[:3]: month for month in _MONTH_NAMES if month[:3] not in ("Jan", "May", "Jun")}
_SYMBOLS = {"&": "and", "%": "percent", "+": "plus", "=": "equals", "@": "at", "×": "times"}
_SYMBOLS |= {"÷": "divided by"} | {sign: names[1] for sign, names in _CURRENCIES.items()}


def spoken_form(text: str) -> str:
    """Letters that are to be spelled come out as capitals joined by hyphens."""
    text = "".join(map(_to_ascii, text))
    for pattern, rewrite in _RULES:
        text = pattern.sub(rewrite, text)
    return " ".join(text.split())


def _to_ascii(character: str) -> str:
    if character.isascii() or character in _SYMBOLS or character == "°":
        return character
    if character in "½⅓⅔¼¾":
        return f" {anyascii(character)}"
    if character == "—":
        return ", "
    if unicodedata.category(character) in ("So", "Sk") and character != "´":
        return " "  # Emoji would be read by name.
    return anyascii(character)


def _money(match: re.Match[str]) -> str:
    sign, value, magnitude = match.groups()
    one, many, small_one, small_many = _CURRENCIES[sign]
    if magnitude:
        return f" {numbers.amount(value)} {_MAGNITUDES.get(magnitude.lower(), magnitude)} {many} "
    whole, _, cents = value.partition(".")
    if len(cents) != 2 or not small_one:
        return f" {numbers.amount(value)} {one if value == '1' else many} "
    parts = []
    if whole != "0" or cents == "00":
        parts.append(f"{numbers.amount(whole)} {one if whole == '1' else many}")
    if cents != "00":
        parts.append(f"{numbers.cardinal(int(cents))} {small_one if cents == '01' else small_many}")
    return f" {' and '.join(parts)} "


def _time(match: re.Match[str]) -> str:
    hour, minutes, half = int(match[1]), int(match[2] or 0), match[3]
    on_the_hour = "" if half else "o'clock" if 0 < hour <= 12 else "hundred"
    spoken = f"{numbers.cardinal(hour)} {numbers.two_digits(minutes) or on_the_hour}"
    return f"{spoken} {half.upper()}-M" if half else spoken


def _measure(match: re.Match[str]) -> str:
    unit, *rest = _UNITS[match[2]].split()
    return " ".join([numbers.amount(match[1]), unit if match[1] == "1" else f"{unit}s", *rest])


def _decade(match: re.Match[str]) -> str:
    number = int(match[1])
    spoken = numbers.year(number) if number >= 1000 else numbers.cardinal(number)
    return re.sub("y$", "ie", spoken) + "s"


def _slashed(match: re.Match[str]) -> str:
    top, bottom = int(match[1]), int(match[2])
    if 0 < top < bottom < 10:
        return numbers.fraction(top, bottom)
    return f"{top} out of {bottom}" if bottom in (5, 10, 20, 100) else f"{top} {bottom}"


def _any_of(words: dict[str, str]) -> str:
    return "|".join(map(re.escape, words))


# An abbreviation's dot stays only where it also ends the sentence.
_INNER_DOT = r"(?:\.(?=,|\s+[a-z\d]|[?!]))?"
_HALF_DAY = rf" ?([apAP])\.?[mM]\b{_INNER_DOT}"
_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (rf"\b({_any_of(_TITLES)})\b\.?(?= [A-Z])", lambda m: _TITLES[m[1]]),
    (r"\b(e\.g|i\.e|vs)\.", r"\1"),
    (rf"\b({_any_of(_ABBREVIATIONS)})\b{_INNER_DOT}", lambda m: _ABBREVIATIONS[m[1]]),
    (r"\bJan\.? (?=\d)", "January "),
    (r"(?:\bNo\. ?|#)(?=\d+(?:[.,?!]|$| [A-Z]))|#(?=\d)", "number "),
    (r"(?<=\d)-(?=\d{3}-\d)|(?<=\d-\d{3})-(?=\d)|(?<=\b\d{3})-(?=\d{4}\b)", "~"),
    (r"(?<!\d)\d+(?:~\d+)+", lambda m: ", ".join(map(numbers.digits, m[0].split("~")))),
    (
        r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)\b",
        lambda m: f"{_MONTH_NAMES[int(m[2]) - 1]} {int(m[3])}, {m[1]}",
    ),
    (r"\b(?:(?<=[Cc]all )|(?<=[Dd]ial )|(?<=[Tt]ext ))\d{3,}\b", lambda m: numbers.digits(m[0])),
    (r"(?<=\d) ?- ?(?=[$£€]?\d)", " to "),
    (r"(?<![\w-])-(?=\d)", "minus "),
    (rf"([$£€¥₹]) ?({_NUMBER})(?: ?([kKmM]|bn|thousand|[mb]illion|trillion)\b)?", _money),
    (rf"(?<![\d.])\b(\d\d?)(?:[:.]([0-5]\d))?{_HALF_DAY}", _time),
    (r"\b([01]?\d|2[0-4]):([0-5]\d)\b()(?: o'clock)?", _time),
    (rf"\b({_MONTH}) ([0-3]?\d)\b(?![.,]\d)", r"\1 \2th"),
    (rf"\b(?:[Tt]he )?([0-3]?\d)(?:st|nd|rd|th)? (?:of )?({_MONTH})\b", r"the \1th of \2"),
    (
        r"\b(\d{1,3}(?:,\d{3}){1,2}|\d{1,6})(?:st|nd|rd|th)\b",
        lambda m: numbers.ordinal(int(m[1].replace(",", ""))),
    ),
    (rf"({_NUMBER}) ?({_any_of(_UNITS)})(?![A-Za-z])", _measure),
    (r"\b(\d{3}0|\d0)'?s\b", _decade),
    (r"(?<=\d) (?=[1-3]/[2-4]\b)", " and "),
    (r"(?<![\d/])(\d{1,3})/(\d{1,3})(?![\d/])", _slashed),
    (r"(?<![\d.])\b(1[1-9]\d\d|20\d\d)\b(?![.,]?\d|%)", lambda m: numbers.year(int(m[1]))),
    (r"\b([A-Z])(?=\d)", r"\1-"),  # The level A2 does not begin with an article.
    (rf"{_NUMBER}|(?<!\S)\.\d+", lambda m: f" {numbers.amount(m[0])} "),
    (rf"\b((?:[A-Z]\.){{1,5}}[A-Z])\b{_INNER_DOT}", lambda m: m[1].replace(".", "-")),
    (r"\.(?=(?:com|org|net|edu)\b)", " dot "),
    (_any_of(_SYMBOLS), lambda m: f" {_SYMBOLS[m[0]]} "),
    (r" -+ |--+|[()]", ", "),
    (r"[^A-Za-z'.,;:?!-]", " "),
]
_RULES = [(re.compile(pattern), rewrite) for pattern, rewrite in _REWRITES]
