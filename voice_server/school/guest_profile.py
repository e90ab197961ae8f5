"""Checks the profile that a guest's browser sends, which anyone may have edited."""

import re
from collections.abc import Iterator
from datetime import date

from pydantic import BaseModel, ValidationError

from memory.diff import Kind
from memory.draft import Draft
from memory.entries import Entry, OpenLoop, RecentTopic, Word
from memory.profile import Profile
from memory.topics import Pool
from memory.verification.sensitive import is_sensitive
from voice_server.conversation.safety import unfit_as_subject
from voice_server.errors import Refusal, name_fields

_YEARS = range(1990, 2200)
_SESSION_ID = re.compile(r"[0-9a-f]{24}")


def check_profile(sent: object, pool: Pool, *, minor: bool) -> Profile:
    """A broken profile is refused. An entry that the server would never keep is left out."""
    out_of_range = Refusal(422, "invalid_request", "profile: a date in it is out of range.")
    try:
        profile = Profile.model_validate(sent)
    except ValidationError as error:
        problems = ({**each, "loc": ("profile", *each["loc"])} for each in error.errors())
        raise Refusal(422, "invalid_request", name_fields(problems)) from None
    except OverflowError:
        raise out_of_range from None
    if any(day.year not in _YEARS for day in _dates(profile)):
        raise out_of_range
    titles = {topic.title for topic in pool.values()}

    def may_keep(kind: Kind, entry: Entry) -> bool:
        texts = [] if kind == "topic" and entry.value in titles else [entry.value]
        texts += [entry.summary] if isinstance(entry, RecentTopic) else []
        texts += [entry.context] if isinstance(entry, OpenLoop) else []
        return _is_sound(entry) and not any(_is_barred(text, minor=minor) for text in texts)

    draft = Draft(profile)
    for kind, entries in profile.lists().items():
        draft.lists[kind] = [entry for entry in entries if may_keep(kind, entry)]
    return draft.finish()


def _is_barred(text: str, *, minor: bool) -> bool:
    return is_sensitive(text) or unfit_as_subject(text, minor=minor)


def _is_sound(entry: Entry) -> bool:
    """Whether its bookkeeping is of the sort that the server writes."""
    card = entry.card if isinstance(entry, Word) else None
    if card and not (0 < card.stability < 10**6 and 1 <= card.difficulty <= 10):
        return False
    return entry.session_id is None or bool(_SESSION_ID.fullmatch(entry.session_id))


def _dates(value: object) -> Iterator[date]:
    match value:
        case date():
            yield value
        case BaseModel():
            yield from _dates(dict(value))
        case dict():
            yield from _dates(tuple(value.values()))
        case tuple():
            for each in value:
                yield from _dates(each)
