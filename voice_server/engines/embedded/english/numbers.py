"""Numbers as words."""

import re

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = (
    (10**12, "trillion"),
    (10**9, "billion"),
    (10**6, "million"),
    (1000, "thousand"),
    (100, "hundred"),
)
_ODD_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}


def cardinal(number: int) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        head, rest = _TENS[number // 10 - 2], number % 10
    else:
        size, name = next(scale for scale in _SCALES if number >= scale[0])
        head, rest = f"{cardinal(number // size)} {name}", number % size
    return f"{head} {cardinal(rest)}" if rest else head


def ordinal(number: int) -> str:
    *head, last = cardinal(number).split()
    return " ".join([*head, _ODD_ORDINALS.get(last) or re.sub("y$", "ie", last) + "th"])


def digits(text: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in text if digit.isdigit())


def year(number: int) -> str:
    century, rest = divmod(number, 100)
    if century % 10 == 0 and rest < 10:
        return cardinal(number)
    return f"{cardinal(century)} {two_digits(rest) or 'hundred'}"


def two_digits(number: int) -> str:
    """The end of a year or a time: nothing, "oh five" or "fifteen"."""
    if number == 0:
        return ""
    return f"oh {cardinal(number)}" if number < 10 else cardinal(number)


def amount(text: str) -> str:
    """Read "1,250" or "3.14". A code, with a leading zero or very long, goes digit by digit."""
    whole, *decimals = text.replace(",", "").split(".")
    is_code = whole.startswith("0") or len(whole) > (15 if "," in text else 7)
    spoken = digits(whole) if is_code or not whole else cardinal(int(whole))
    return " point ".join([spoken, *map(digits, decimals)]).strip()


def fraction(top: int, bottom: int) -> str:
    part = {2: "half", 4: "quarter"}.get(bottom) or ordinal(bottom)
    return f"{cardinal(top)} {part}{'s' if top > 1 else ''}"
