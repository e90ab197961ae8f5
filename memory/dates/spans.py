"""Days and periods, and the arithmetic on them. Weeks start on Monday."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

from memory.dates.words import MONTHS, WEEKDAYS

DAY = timedelta(days=1)
MONTH_NAMES, WEEKDAY_NAMES = MONTHS.split(), WEEKDAYS.split()
LENGTHS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "fortnight": relativedelta(weeks=2),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "half": relativedelta(months=6),
    "year": relativedelta(years=1),
}
STEPS = {"last": -1, "this": 0, "next": 1, "coming": 1}
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "winter": 12}  # First month, in the north.
# Only feasts whose date does not depend on the country. Thanksgiving is the American one.
HOLIDAYS: dict[str, Callable[[int], date]] = {
    "christmas eve": lambda year: date(year, 12, 24),
    "christmas": lambda year: date(year, 12, 25),
    "boxing": lambda year: date(year, 12, 26),
    "new year eve": lambda year: date(year, 12, 31),
    "new year": lambda year: date(year, 1, 1),
    "valentine": lambda year: date(year, 2, 14),
    "patrick": lambda year: date(year, 3, 17),
    "april fool": lambda year: date(year, 4, 1),
    "april fools": lambda year: date(year, 4, 1),
    "halloween": lambda year: date(year, 10, 31),
    "good friday": lambda year: easter(year) - 2 * DAY,
    "easter monday": lambda year: easter(year) + DAY,
    "easter": easter,
    "thanksgiving": lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)),
    "black friday": lambda year: date(year, 11, 2) + relativedelta(weekday=4, weeks=3),
}


@dataclass(frozen=True)
class Span:
    first: date
    last: date
    unit: str  # "weeks on" is a day that was counted in weeks; "part" is part of a period.


def one_day(day: date) -> Span:
    return Span(day, day, "day")


def period(unit: str, day: date, step: int = 0) -> Span:
    """The week, weekend, month, quarter or year around a day, or `step` of them on."""
    if unit == "weekend":
        sunday = period("week", day, step).last
        return Span(sunday - DAY, sunday, unit)
    if unit == "workweek":
        monday = period("week", day, step).first
        return Span(monday, monday + 4 * DAY, "week")
    first = {
        "day": day,
        "week": day - day.weekday() * DAY,
        "month": day.replace(day=1),
        "quarter": date(day.year, day.month - (day.month - 1) % 3, 1),
        "year": date(day.year, 1, 1),
    }[unit] + LENGTHS[unit] * step
    return Span(first, first + LENGTHS[unit] - DAY, unit)


def shifted(day: date, length: str, sign: int = 1) -> Span:
    for number, unit in re.findall(r"(\d+) (\w+)", length):
        day += LENGTHS[unit] * (sign * int(number))
    return Span(day, day, "weeks on" if length.endswith(("week", "fortnight")) else "day")


def on_or_after(day: date, weekday: str) -> date:
    return day + (WEEKDAY_NAMES.index(weekday) - day.weekday()) % 7 * DAY


def in_week_of(day: date, weekday: str, step: int = 0) -> Span:
    return one_day(on_or_after(period("week", day, step).first, weekday))


def split(whole: Span, unit: str) -> list[Span]:
    days = [whole.first + n * DAY for n in range((whole.last - whole.first).days + 1)]
    if unit == "half":
        middle = date(whole.first.year, 6, 30) if whole.unit == "year" else days[len(days) // 2 - 1]
        return [Span(whole.first, middle, unit), Span(middle + DAY, whole.last, unit)]
    # A week belongs to the month that has its Thursday, as in ISO 8601.
    anchor = {"week": "thursday", "weekend": "saturday"}.get(unit, unit)
    if anchor in WEEKDAY_NAMES:
        days = [day for day in days if WEEKDAY_NAMES[day.weekday()] == anchor]
    return list(
        dict.fromkeys(period("day" if unit in WEEKDAY_NAMES else unit, day) for day in days)
    )
