"""Reduces a spoken date to one spelling: "On the twenty-first of May" is "21th may"."""

import re

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
UNITS = "day|week|fortnight|month|quarter|year"

_WEEKDAY = WEEKDAYS.replace(" ", "|")
_COUNTED = f"{UNITS}|half|{_WEEKDAY}"
_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_SMALL_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLINGS = {
    **{word: str(n) for n, word in enumerate(_SMALL.split(), 1)},
    **{word: f"{n}th" for n, word in enumerate(_SMALL_ORDINALS.split(), 1)},
    # The underscore marks a spelled-out ten, which the next word may complete.
    **{word: f"{n}0_" for n, word in enumerate(_TENS.split(), 2)},
    **{name[:3]: name for name in f"{MONTHS} {WEEKDAYS}".split()},
    **{f"{name}s": name for name in UNITS.split("|")},
    "twentieth": "20th",
    "thirtieth": "30th",
    "sept": "september",
    "tues": "tuesday",
    "weds": "wednesday",
    "thur": "thursday",
    "thurs": "thursday",
    "tonight": "today",
    "tomorow": "tomorrow",
    "tommorow": "tomorrow",
    "tommorrow": "tomorrow",
    "tmr": "tomorrow",
    "upcoming": "coming",
    "following": "next",
    "previous": "last",
    "past": "last",
    "final": "last",
    "current": "this",
    "fall": "autumn",
    "xmas": "christmas",
    "beginning": "start",
    "starting": "start",
    "commencing": "start",
    "early": "start",
    "middle": "mid",
    "late": "end",
    "remainder": "rest",
    "remaining": "rest",
    "weekends": "weekend",
    "until": "by",
    "till": "by",
}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"\b(?:an?|another)(?= (?:{UNITS}|half|couple)\b)", "1"),
        (r"\b(\d\d?)(?:st|nd|rd)\b", r"\1th"),
        (r"\b(\d)0_ ([1-9](?:th)?)\b(?! thousand)", r"\1\2"),
        (r"\b2 thousand (?:and )?(\d\d)_?\b", r"20\1"),
        (r"\b20_ (\d\d)_?\b", r"20\1"),
        (r"_", ""),
        (r"\b(?:1 )?couple(?: of)?\b", "2"),
        (r"\bhalf 1 year\b", "6 month"),
        (r"\b1 year and 1 half\b", "18 month"),
        (r"\b(month) and 1 half\b", r"\1 15 day"),
        (r"\b(week|month|year) end\b(?! of)", r"end \1"),
        (rf"\b(\d (?:{_WEEKDAY}))s\b", r"\1"),  # Without a number, "Fridays" is a habit.
        (rf"\b(1 week|1 fortnight) (?:on (?={_WEEKDAY})|(?=tomorrow|today))", r"\1 from "),
        (r"\b(today|tomorrow) week$", r"1 week from \1"),
        # A number that is not a day: "I need 7 in June", "level 2 next month", "Friday at 10".
        (r"\b(\d\d?) (?=(?:in|on|at|for|and) [a-z])", r"\1 counted "),
        (r"(?<!on )(?<!by )(?<!the )\b(\d\d?) (?=(?:this|next|coming) (?!year))", r"\1 counted "),
        (rf" (?:at|for|and|in|over)(?= (?:the )?\d\d?(?:th)?\b(?! (?:{_COUNTED})))", " counted"),
        (r"\b(?:no later than|on or before|as (?:end|start|soon) as)\b", "by"),
        (r"\b(?:this time|this day|same day|same time) next (?=week|month|year)", "next 1 "),
        (r"\b(?:next|coming) day\b", "tomorrow"),
        (r"\bwork(?:ing)? week\b", "workweek"),
        (r"\b(?:st|saint) (?=patrick|valentine)", ""),
        (r"\bin less than\b", "within"),
        (r"\b(?:prior to|earlier than)\b", "before"),
        (r"\bthis (morning|afternoon|evening)\b", "today"),
        (r"\blast night\b", "yesterday"),
        (r"\bthis (?=coming|next|last)", ""),
        (r"\b(?:about|around|just|only|exactly|more|sometime|maybe|calendar)\b ?", ""),
        (r"\b(?:morning|afternoon|evening|night)\b ?", ""),
        (rf"\bthe (\d\d?)\b(?! (?:{UNITS}))", r"\1th"),
        (rf"\bwithin (?:the )?(?:next |coming )?(?=\d+ (?:{UNITS}))", "inside next "),
        (rf"\b(?:in|after) (?:the )?(?:next |coming )?(?=\d+ (?:{UNITS}))", "next "),
        (r"\b(?:the|of|on|in|at|for|and|during|within|over)\b ?", ""),
    )
]
# "I start in May" is not "the start of May".
_STARTS = re.compile(r"(?<!the )(?<!week )\bstart(?:ing)?\b(?! of)")
TOKEN = re.compile(r"[$€£]?[a-z0-9]+(?:['’]s?)?", re.IGNORECASE)


def normalise(expression: str) -> str:
    expression = re.sub(r"\bthe sun\b", "sunshine", expression.lower())  # Not short for Sunday.
    expression = _STARTS.sub("begins", expression)
    tokens = (re.sub("['’]s?", "", token) for token in TOKEN.findall(expression))
    text = " ".join(_SPELLINGS.get(token, token) for token in tokens)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()
