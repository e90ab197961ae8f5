"""Dates as learners say them. No date is better than a wrong one."""

import re
from collections.abc import Iterator
from datetime import date, datetime, tzinfo
from zoneinfo import ZoneInfo

from memory.dates.grammar import Calendar
from memory.dates.words import MONTHS, TOKEN, normalise

MAX_WORDS = 12
MAX_YEARS = 10
# Where summer begins in December.
_SOUTHERN_ZONES = re.compile(
    "Australia|Argentina|Auckland|Sao_Paulo|Santiago|Montevideo|Asuncion|La_Paz|Lima|"
    "Johannesburg|Windhoek|Maputo|Harare|Antananarivo"
)
_ANY_DAY = Calendar(date(2001, 1, 1))  # Whether words are a date does not depend on the day.
_KEYWORD = re.compile(
    r"\d|day|week|fortnight|month|quarter|year|tomorrow|uary|march|april|may|june|july|august|ber"
    r"|spring|summer|autumn|winter|christmas|easter|halloween|thanksgiving|valentine|patrick"
)
_TIMES_OF_DAY = frozenset({"morning", "afternoon", "evening", "night"})
# Ordinary words, which are dates only after a word such as "in".
_AMBIGUOUS = re.compile(
    r"may|mar|march|april|june|august|jan|sat|sun|wed|mon|fall|spring|boxing|weekend|20\d\d|"
    r"(?:a|an|one|\d+) may|may (?:a|an|one)",
    re.IGNORECASE,
)
_LEAD_INS = frozenset(
    {"in", "on", "at", "by", "until", "till", "before", "for", "is", "from", "over", "within"}
)
_ORDINAL = re.compile(r"(?:\w+day )?\d+th(?: day)?")
_AFTER_A_DAY = frozenset({"", "at", "and", "so", "but", "because", "i", "in", "for", "if"})
_NOT_A_NOUN = re.compile(
    r"|\w{3,}ly|at|and|so|but|because|in|for|if|with|to|or|then|when|i|we|you|he|she|they|it|my|the"
    r"|there|that|which|is|will|please|sorry|maybe|yes|ok|okay|too|right|um|uh"
)
_PLURAL = re.compile(r"\w{2,}[^su]s|people|children")
# Beside these, the words are part of something longer: "the Friday before my birthday".
_OPEN_BEFORE = frozenset({"every", "each", "since", "after", "not", "of", "last", "that"})
_OPEN_AFTER = frozenset({"before", "after", "of", "ago", "or"})


def resolve_deadline(
    expression: str, *, said_at: datetime, timezone: str | tzinfo = "UTC"
) -> date | None:
    """The day that an expression names, or a period's last day. None if past or unclear."""
    zone = ZoneInfo(timezone) if isinstance(timezone, str) else timezone
    calendar = Calendar(said_at.astimezone(zone).date(), bool(_SOUTHERN_ZONES.search(str(zone))))
    if not _is_date(expression):
        expression = find_expression(expression) or ""
    day = _last_day(calendar, expression)
    is_ahead = day and calendar.today <= day and day.year <= calendar.today.year + MAX_YEARS
    return day if is_ahead else None


def find_expression(sentence: str) -> str | None:
    """The words of a sentence that date something. None if they name two different days ahead."""
    found = {expression: _last_day(_ANY_DAY, expression) for expression in _expressions(sentence)}
    # "Today I want to practise for Friday", "Yesterday I heard that it is in May".
    ahead = {day: text for text, day in found.items() if day is None or day > _ANY_DAY.today}
    if ahead:
        return next(iter(ahead.values())) if len(ahead) == 1 else None
    return next(iter(found), None)


def _expressions(sentence: str) -> Iterator[str]:
    tokens = list(TOKEN.finditer(sentence))
    words = [token[0].lower() for token in tokens]
    is_keyword = [bool(_KEYWORD.search(normalise(word))) or word in _TIMES_OF_DAY for word in words]
    can_end = [is_keyword[index] or bool(normalise(word)) for index, word in enumerate(words)]

    def beside(index: int, neighbour: int) -> str:
        """The neighbouring word, unless the clause ends between the two."""
        if not 0 <= neighbour < len(tokens):
            return ""
        left, right = sorted((index, neighbour))
        return (
            "" if sentence[tokens[left].end() : tokens[right].start()].strip() else words[neighbour]
        )

    start = 0
    while start < len(tokens):
        for end in reversed(range(start, min(start + MAX_WORDS, len(tokens)))):
            if not can_end[end] or not any(is_keyword[start : end + 1]):
                continue
            if _counts_something(words[end], beside(end, end + 1), beside(end, end - 1)):
                continue
            text = sentence[tokens[start].start() : tokens[end].end()]
            if not re.search(r"[!?;]|[a-z]{5}\. ", text) and _is_date(text):
                if _stands_alone(text, beside(start, start - 1), beside(end, end + 1)):
                    yield text
                start = end
                break
        start += 1


def _counts_something(word: str, after: str, before: str) -> bool:
    """Whether a number belongs to the next word: "in May two friends come", "the second floor"."""
    if not re.fullmatch(r"\d\d?(?:th)?", normalise(word)) or _NOT_A_NOUN.fullmatch(after):
        return False
    is_month_and_day = word[0].isdigit() and normalise(before) in MONTHS.split()
    return not is_month_and_day or (word.isdigit() and bool(_PLURAL.fullmatch(after)))


def _stands_alone(text: str, before: str, after: str) -> bool:
    first = text.split()[0].lower()
    has_lead_in = before in _LEAD_INS or first in _LEAD_INS
    if (before in _OPEN_BEFORE and not has_lead_in) or after in _OPEN_AFTER:
        return False
    if before == "or":
        return False
    if first == "of" and before in ("day", "days", "week", "weeks", "half", "part"):
        return False
    if _ORDINAL.fullmatch(normalise(text).removeprefix("by ").removeprefix("before ")):
        is_marked = has_lead_in or text[-3:-2].isdigit() or "day " in text.lower()
        return after in _AFTER_A_DAY and is_marked
    if text.split()[-1].lower() in _OPEN_AFTER and after:
        return text.lower().endswith("ago")
    return has_lead_in or not _AMBIGUOUS.fullmatch(text)


def _is_date(text: str) -> bool:
    if len(TOKEN.findall(text)) > MAX_WORDS:
        return False
    try:
        return _ANY_DAY.read(normalise(text)) is not None
    except (ValueError, OverflowError):
        return True


def _last_day(calendar: Calendar, text: str) -> date | None:
    try:
        span = calendar.read(normalise(text))
    except (ValueError, OverflowError):
        return None
    return span.last if span else None
