"""The grammar of dates, over normalised words."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from itertools import count

from memory.dates.spans import (
    DAY,
    HOLIDAYS,
    LENGTHS,
    MONTH_NAMES,
    SEASONS,
    STEPS,
    WEEKDAY_NAMES,
    Span,
    in_week_of,
    on_or_after,
    one_day,
    period,
    shifted,
    split,
)
from memory.dates.words import UNITS

_PARTS = {
    "MONTH": "|".join(MONTH_NAMES),
    "WEEKDAY": "|".join(WEEKDAY_NAMES),
    "SEASON": "|".join(SEASONS),
    "HOLIDAY": "|".join(HOLIDAYS),
    "STEP": "|".join(STEPS),
    "YEAR": r"20\d\d|(?:this|next|last|coming) year",
    "LENGTH": rf"\d{{1,3}} (?:{UNITS})(?: \d{{1,3}} (?:{UNITS}))*",
}


class Unclear(ValueError):
    """The words are a date, but not one that can be trusted."""


@dataclass(frozen=True)
class Calendar:
    today: date
    southern: bool = False

    def read(self, text: str) -> Span | None:
        """None if the words are no date. Raises ValueError for one that is unclear."""
        for pattern, rule in _RULES:
            if (match := pattern.fullmatch(text)) and (span := rule(self, *match.groups())):
                return span
        return None

    def yearly(self, step: str | None, year: str | None, make: Callable[[int], Span]) -> Span:
        """Something that comes once a year: in the year that was named, or else the next one."""
        now = self.today.year
        if year:
            return make(int(year) if year.isdigit() else now + STEPS[year.split()[0]])
        spans = map(make, count(now - 1))
        if step == "last":
            return [span for span in map(make, range(now - 2, now + 1)) if span.last < self.today][
                -1
            ]
        if step in ("next", "coming"):
            return next(span for span in spans if span.first > self.today)
        span = next(span for span in spans if span.last >= self.today)
        is_far = span.first.year > now and (span.first - self.today).days > 182
        return make(now) if step == "this" and is_far else span


_RULES: list[tuple[re.Pattern[str], Callable[..., Span | None]]] = []


def _rule(pattern: str) -> Callable[[Callable[..., Span | None]], Callable[..., Span | None]]:
    """Adds a rule, which is called with its pattern's groups. The first to give a span wins."""

    def add(rule: Callable[..., Span | None]) -> Callable[..., Span | None]:
        _RULES.append((re.compile(re.sub("[A-Z]{4,}", lambda m: _PARTS[m[0]], pattern)), rule))
        return rule

    return add


@_rule("(yesterday|today|tomorrow)")
def _near_day(calendar: Calendar, word: str) -> Span:
    return one_day(calendar.today + (("yesterday", "today", "tomorrow").index(word) - 1) * DAY)


@_rule("(STEP) (week|weekend|workweek|month|quarter|year)")
def _relative_period(calendar: Calendar, step: str, unit: str) -> Span:
    is_ahead = unit == "weekend" and step == "coming" and calendar.today.weekday() < 5
    return period(unit, calendar.today, 0 if is_ahead else STEPS[step])


@_rule("weekend")
def _weekend(calendar: Calendar) -> Span:
    return period("weekend", calendar.today)


@_rule("(week|weekend|month|year|WEEKDAY) (after next|before last)(?: week| month| year)?")
@_rule("next (?:to )?next (week|month|year|WEEKDAY)()")
def _after_next(calendar: Calendar, unit: str, direction: str) -> Span:
    step = -2 if direction == "before last" else 2
    if unit in WEEKDAY_NAMES:
        return in_week_of(calendar.today, unit, step)
    return period(unit, calendar.today, step)


@_rule("(?:(STEP) )?(WEEKDAY)")
def _weekday(calendar: Calendar, step: str | None, weekday: str) -> Span:
    today = calendar.today
    if step == "coming":
        return one_day(on_or_after(today + DAY, weekday))
    if step is None or (step == "this" and today.weekday() >= 5):
        return one_day(on_or_after(today, weekday))
    return in_week_of(today, weekday, STEPS[step])


@_rule(r"(\d) (WEEKDAY) (?:from now|from today|later)")
def _weekdays_on(calendar: Calendar, number: str, weekday: str) -> Span:
    return one_day(on_or_after(calendar.today + DAY, weekday) + 7 * (int(number) - 1) * DAY)


@_rule(r"(\d) weekend (?:from now|from today|later)")
def _weekends_on(calendar: Calendar, number: str) -> Span:
    return period("weekend", on_or_after(calendar.today + DAY, "saturday"), int(number) - 1)


@_rule(r"week (\d\d?)(?: (YEAR))?")
def _numbered_week(calendar: Calendar, number: str, year: str | None) -> Span:
    def make(year: int) -> Span:
        return period("week", date.fromisocalendar(year, int(number), 1))

    return calendar.yearly(None, year, make)


@_rule("(?:next|coming) (LENGTH)(?: time| later| from now)?")
@_rule("(LENGTH) (?:later|after|from now|future|time|hence|ahead|away)")
def _ahead(calendar: Calendar, length: str) -> Span:
    return shifted(calendar.today, length)


@_rule("inside (.+)")
def _within(calendar: Calendar, rest: str) -> Span | None:
    span = calendar.read(rest)
    return one_day(span.last - DAY) if span else None


@_rule("(LENGTH) (?:ago|before|earlier|back)")
@_rule("last (LENGTH)")
def _ago(calendar: Calendar, length: str) -> Span:
    return shifted(calendar.today, length, -1)


@_rule("(?:next )?(LENGTH|day|week) (after|from|before) (.+)")
def _counted_from(calendar: Calendar, length: str, direction: str, rest: str) -> Span | None:
    if (anchor := calendar.read(rest)) is None:
        return None
    length = length if length[0].isdigit() else f"1 {length}"
    if direction == "before":
        return shifted(anchor.first, length, -1)
    span = shifted(anchor.last, length)
    return span if rest == "today" else one_day(span.last)


@_rule(r"(?:year )?(20\d\d)")
def _year(calendar: Calendar, year: str) -> Span:
    return period("year", date(int(year), 1, 1))


@_rule(r"(20\d\d) (\d\d) (\d\d)")
def _iso_date(calendar: Calendar, year: str, month: str, day: str) -> Span:
    return one_day(date(int(year), int(month), int(day)))


@_rule("(?:month )?(?:(STEP) )?(MONTH)(?: (YEAR))?")
def _month(calendar: Calendar, step: str | None, month: str, year: str | None) -> Span:
    number = MONTH_NAMES.index(month) + 1
    if step == "next" and not year:
        year = "next year" if number - calendar.today.month < 3 else "this year"
    return calendar.yearly(step, year, lambda year: period("month", date(year, number, 1)))


@_rule(r"(?:(STEP) )?(MONTH) (\d\d?)(?:th)?(?: (YEAR))?")
def _month_day(
    calendar: Calendar, step: str | None, month: str, day: str, year: str | None
) -> Span:
    number = MONTH_NAMES.index(month) + 1
    if (number, int(day), year) == (2, 29, None):
        year = str(next(y for y in count(calendar.today.year) if _has_leap_day(y, calendar.today)))
    return calendar.yearly(step, year, lambda year: one_day(date(year, number, int(day))))


def _has_leap_day(year: int, after: date) -> bool:
    last_of_february = date(year, 3, 1) - DAY
    return last_of_february.day == 29 and last_of_february >= after


@_rule(r"(\d\d?)(?:th)? (?:day )?(?:(STEP) )?(MONTH)(?: (YEAR))?")
def _day_month(
    calendar: Calendar, day: str, step: str | None, month: str, year: str | None
) -> Span | None:
    return _month_day(calendar, step, month, day, year)


@_rule("(?:(STEP) )?(SEASON)(?: (YEAR))?")
def _season(calendar: Calendar, step: str | None, season: str, year: str | None) -> Span:
    month = (SEASONS[season] - 1 + 6 * calendar.southern) % 12 + 1

    def make(year: int) -> Span:
        first = date(year, month, 1)
        return Span(first, first + LENGTHS["quarter"] - DAY, "quarter")

    return calendar.yearly(step, year, make)


@_rule("(?:(STEP) )?(HOLIDAY)(?: day)?(?: (YEAR))?")
def _holiday(calendar: Calendar, step: str | None, name: str, year: str | None) -> Span:
    return calendar.yearly(step, year, lambda year: one_day(HOLIDAYS[name](year)))


@_rule("(HOLIDAY) weekend( (?:YEAR))?")
def _holiday_weekend(calendar: Calendar, name: str, year: str | None) -> Span | None:
    return calendar.read(f"weekend {name}{year or ''}")


@_rule(r"(?:(WEEKDAY) )?(\d\d?)th(?: day)?(?: month)?")
@_rule(r"(WEEKDAY) (\d\d?)")
def _day_of_some_month(calendar: Calendar, weekday: str | None, number: str) -> Span:
    months = (period("month", calendar.today, step) for step in range(4))
    for day in (m.first.replace(day=int(number)) for m in months if int(number) <= m.last.day):
        if WEEKDAY_NAMES[day.weekday()] == weekday or (weekday is None and day >= calendar.today):
            return one_day(day)
    raise Unclear("no such day in the coming months")


@_rule("(start|mid|end|later|rest|earlier) (.+)")
def _part(calendar: Calendar, part: str, rest: str) -> Span | None:
    is_bare = rest in ("week", "workweek", "month", "quarter", "year")
    whole = calendar.read("today" if rest == "day" else f"this {rest}" if is_bare else rest)
    if whole is None:
        return None
    if part == "earlier" and whole.first <= calendar.today:
        raise Unclear("it has passed")
    if part in ("end", "later", "rest"):
        return Span(whole.last, whole.last, "part")
    last = whole.first + (whole.last - whole.first) * (2 if part == "mid" else 1) // 3
    if rest in MONTH_NAMES and last < calendar.today:
        raise Unclear("this month's has passed, and next year's is unlikely")
    return Span(whole.first if part == "start" else last, last, "part")


@_rule(r"(\d\d?th|last) (?:(\d) )?(day|week|weekend|month|quarter|half|WEEKDAY)(?: (.+))?")
def _nth(
    calendar: Calendar, nth: str, many: str | None, unit: str, rest: str | None
) -> Span | None:
    if rest in (None, "month", "year"):
        if rest is None and unit not in (*WEEKDAY_NAMES, "quarter"):
            return None
        rest = f"this {rest or ('year' if unit == 'quarter' else 'month')}"
    whole = calendar.read(rest or "")
    if whole is None or whole.unit not in ("month", "quarter", "year"):
        return None
    parts, size = split(whole, unit), int(many or 1)
    number = len(parts) if nth == "last" else int(nth[:-2]) * size
    if not 0 < size <= number <= len(parts):
        raise Unclear("the period has no such part")
    return Span(parts[number - size].first, min(whole.last, parts[number - 1].last), parts[0].unit)


@_rule(r"(\d\d?)(?:th)? ((?:STEP) month)")
def _day_in_month(calendar: Calendar, number: str, month: str) -> Span | None:
    return calendar.read(f"{number}th day {month}")


@_rule("(week|weekend) (?:start )?(.+)")
def _week_of(calendar: Calendar, unit: str, rest: str) -> Span | None:
    span = calendar.read(rest)
    if span is None or span.unit not in ("day", "week"):
        return None
    is_long_weekend = unit == "weekend" and span.unit == "day" and span.first.weekday() < 2
    return period(unit, span.first, -is_long_weekend)  # A Monday's weekend is the one before.


@_rule("(WEEKDAY) (after|before) (.+)")
def _weekday_beside(calendar: Calendar, weekday: str, side: str, rest: str) -> Span | None:
    if (span := calendar.read(rest)) is None:
        return None
    return one_day(
        on_or_after(span.last + DAY if side == "after" else span.first - 7 * DAY, weekday)
    )


@_rule("(?:(?:this|next|coming) )?(WEEKDAY) (?!WEEKDAY)(.+)")
def _weekday_in(calendar: Calendar, weekday: str, rest: str) -> Span | None:
    span = calendar.read(rest)
    if span is None or span.unit not in ("day", "week", "weekend", "weeks on"):
        return None
    day = in_week_of(span.first, weekday)
    if span.unit == "day" and day != span:
        raise Unclear("the weekday and the date disagree")
    return day


@_rule(r"(YEAR|(?:STEP) (?:week|month)) (?!YEAR|(?:STEP) )(.+)")
def _larger_part_first(calendar: Calendar, larger: str, smaller: str) -> Span | None:
    return calendar.read(f"{smaller} {larger}")


@_rule("(?!WEEKDAY)(.+) (WEEKDAY)")
def _weekday_last(calendar: Calendar, rest: str, weekday: str) -> Span | None:
    return _weekday_in(calendar, weekday, rest)


@_rule("(by|before) (.+)")
def _limit(calendar: Calendar, word: str, rest: str) -> Span | None:
    if (span := calendar.read(rest)) is None:
        return None
    is_period = word == "before" and span.first < span.last
    return one_day(span.first - DAY if is_period else span.last)
