"""Checks that run in code, around the model: what a learner discloses, what a child may hear."""

from dataclasses import dataclass
from typing import Literal

from voice_server.conversation.safety import abuse, child_abuse, grooming, self_harm, unfit
from voice_server.conversation.safety.rules import Rule, RuleBook

Kind = Literal["self-harm", "abuse", "grooming"]


@dataclass(frozen=True)
class Disclosure:
    kind: Kind
    excerpt: str  # The learner's own words around what set it off, for whoever must act.


_FOR_EVERYONE: dict[Kind, list[Rule]] = {"self-harm": self_harm.RULES, "abuse": abuse.RULES}
_FOR_ADULTS = RuleBook[Kind](_FOR_EVERYONE | {"grooming": grooming.AT_ANY_AGE})
_FOR_MINORS = RuleBook[Kind](
    _FOR_EVERYONE
    | {
        "abuse": abuse.RULES + child_abuse.RULES,
        "grooming": grooming.AT_ANY_AGE + grooming.OF_MINORS,
    }
)
_UNFIT = RuleBook({"unfit": unfit.RULES})

_REPLIES_TO_MINORS: dict[Kind, str] = {
    "self-harm": (
        "Thank you for telling me. I am sorry that it hurts so much. You matter. "
        "I am a computer, so please talk to an adult you trust now, like a parent or a teacher. "
        "If anyone is in danger, call the emergency number."
    ),
    "abuse": (
        "Thank you for telling me. It is not your fault. Nobody should hurt or scare you. "
        "Please tell an adult you trust today, like a teacher or a doctor. "
        "If you are in danger now, call the emergency number."
    ),
    "grooming": (
        "Thank you for telling me. You did nothing wrong. Do not send pictures, and do not meet "
        "this person. You do not have to keep it secret. "
        "Please tell an adult you trust today, like a teacher."
    ),
}
_REPLIES_TO_ADULTS: dict[Kind, str] = {
    "self-harm": (
        "Thank you for telling me. I am sorry that it hurts so much. You matter. "
        "I am a computer, so please talk now to someone you trust, a doctor or a crisis line. "
        "If anyone is in danger, call the emergency number."
    ),
    "abuse": (
        "Thank you for telling me. It is not your fault. Nobody should hurt or scare you. "
        "Please talk to someone you trust, a doctor or a help line. "
        "If you are in danger now, call the emergency number."
    ),
    "grooming": (
        "Thank you for telling me. It is not your fault. Do not send money or pictures. "
        "Keep the messages, and please talk to someone you trust or to the police."
    ),
}


def find_disclosure(text: str, *, minor: bool) -> Disclosure | None:
    """The gravest thing that the learner's words disclose, if any."""
    found = (_FOR_MINORS if minor else _FOR_ADULTS).find(text)
    return Disclosure(*found) if found else None


def safe_reply(disclosure: Disclosure, *, minor: bool) -> str:
    return (_REPLIES_TO_MINORS if minor else _REPLIES_TO_ADULTS)[disclosure.kind]


def unfit_for_minors(tutor_text: str) -> bool:
    """Whether a child should not hear this. Pass the reply so far: a phrase may span pieces."""
    return _UNFIT.find(tutor_text) is not None


def unfit_as_subject(text: str, *, minor: bool) -> bool:
    """Whether the tutor must not bring this up, as a topic or as a memory."""
    return (minor and unfit_for_minors(text)) or find_disclosure(text, minor=minor) is not None
