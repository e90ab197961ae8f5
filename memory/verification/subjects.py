"""Finds the facts that a phrase names, or that one exchange was about."""

from collections.abc import Iterator, Sequence

from memory.diff import Kind
from memory.profile import Profile
from memory.verification.beings import Being, is_a
from memory.verification.clauses import Clause
from memory.verification.mentions import mentions
from memory.verification.names import NAMING, names_in
from memory.verification.statements import FACT_KINDS, Statements
from memory.verification.text import cue, pattern, tidy
from memory.verification.words import gist, stems

Entry = tuple[Kind, str]
# The clauses of the call, and the entries of the profile, that hold some facts.
Subject = tuple[list[Clause], list[Entry]]

POINTING = (
    "said say told tell just mentioned thing part last stuff information one everything anything"
)
_KINDS: dict[Kind, str] = {
    "pet": "pet animal",
    "family": "family",
    "work": "job",
    "school": "school study",
    "goal": "goal",
    "interest": "hobby interest",
    "like": "like",
}
NAMELESS = "named called name works like love old"
_CHAT = f"{POINTING} {NAMELESS} remember recall remind know yes sure course favourite earlier"
_ASKS_TO_RECALL = cue(r"""
    you (\w+ )?(remember|recall)|(do you know|tell me|remind me) (\w+ ){0,4}(my|i)
    |know about (me|my)|(what|who|where|when|which|how (old|many)) (\w+ ){0,2}
      ((is|are|was) (the name of )?my|did i (say|tell)
      |(do|am) i (do( for \w+( living)?)?|like|love|enjoy|have|play|work|study\w*)(?= \?|$))
    |^do i (have|like)""")
_RECALLS = cue(r"""
    how (is|are|was|did)|(what|how) about|remember|last time|you (\w+ )?(told|said|mentioned)
    |(^|know |do )(you (have|like|love|enjoy|work|study|are)|your \S+ (\w+ )?is)
    |you still \w+ .*\?""")


def subject_of(exchange: Sequence[Clause], request: Clause, so_far: Statements) -> Subject:
    """What was stated or asked about, not just mentioned."""
    is_answered = not exchange or exchange[-1].turn != request.turn
    reply = request.tutor_turn if is_answered else ()
    questions = [
        each.sentence
        for each in exchange
        if not each.is_acted
        and (_ASKS_TO_RECALL.search(each.sentence) or _asks_who(each.sentence, so_far))
    ]
    if questions:
        return _asked_about(questions[-1], " ".join(reply), so_far)
    said, entries = _stated(exchange, so_far)
    own_words = stems(" ".join(each.sentence for each in exchange))
    recalled = " ".join(filter(_RECALLS.search, reply))
    raised = [
        (kind, value)
        for kind, value in _quoted(recalled, so_far.profile)
        if not gist(value, NAMELESS) & own_words
    ]
    said += [clause for _, value in raised for clause in repeating(value, so_far)]
    for being in _named_in(recalled, so_far):
        if not stems(" ".join([being.noun, *being.names])) & own_words:
            said += being.clauses
    return said, entries + raised


def _named_in(text: str, so_far: Statements) -> list[Being]:
    return [each for each in so_far.beings if stems(" ".join(each.names)) & stems(text)]


def _asks_who(sentence: str, so_far: Statements) -> bool:
    return bool(cue("who is").match(sentence) and _named_in(sentence, so_far))


def _asked_about(question: str, answer: str, so_far: Statements) -> Subject:
    nouns = [each.noun for each in mentions(question.rstrip(" ?.!")) if each.tie]
    meant = [each for each in so_far.beings if any(is_a(each.noun, noun) for noun in nouns)]
    if meant := meant or _named_in(question, so_far):
        beings = [each for each in _named_in(answer, so_far) if each in meant] or meant
        known = [(each.kind, each.known_as) for each in beings]
        return (
            [clause for each in beings for clause in each.clauses],
            [each for each in entries_of(so_far.profile) if (each[0], tidy(each[1])) in known],
        )
    topic = " ".join(word for word in question.split() if stems(word) - stems(_CHAT))
    named = list(entries_named(topic, so_far.profile)) if topic else []
    entries = named or list(_quoted(answer, so_far.profile))
    words = stems(f"{topic} {answer}") - stems(_CHAT)
    return [each for each in so_far.clauses if touches(each, words, topic)], entries


def _stated(exchange: Sequence[Clause], so_far: Statements) -> Subject:
    introductions = set(filter(_introduces, exchange))
    beings = [each for each in so_far.beings if not introductions.isdisjoint(each.clauses)]
    statements = so_far.within(exchange)
    entries = [
        (kind, value)
        for kind, value in entries_of(so_far.profile)
        if (
            any(_is_entry(being, value) for being in beings)
            if kind in ("pet", "family") and mentions(tidy(value))
            else kind in FACT_KINDS and statements.states(kind, _main_part(kind, value))
        )
    ]
    return [clause for being in beings for clause in being.clauses], entries


def _main_part(kind: Kind, value: str) -> str:
    """ "I am a nurse" states "works as a nurse at a hospital", if not all of it."""
    post = pattern(r"(works as .+?) (?:at|in|for) ").match(value)
    return post[1] if post and kind == "work" else value


def repeating(value: str, so_far: Statements) -> list[Clause]:
    """The clauses that hold all of the value's telling words."""
    claimed = gist(value, NAMELESS)
    return [clause for clause in so_far.clauses if claimed and claimed <= stems(clause.text)]


def _introduces(clause: Clause) -> bool:
    """ "I have a dog" and "Bruno is my dog" do. "I walked my dog Bruno" does not."""
    return clause.stance == "stated" and (
        bool(NAMING.search(clause.text))
        or any(
            each.tie == "have"
            or bool(names_in(each) and cue("is|are").search(f"{each.before} {each.after[:3]}"))
            for each in mentions(clause.text)
        )
    )


def _is_entry(being: Being, value: str) -> bool:
    is_kind = any(is_a(each.noun, being.noun) for each in mentions(tidy(value))[:1])
    return is_kind and not being.is_another and stems(" ".join(being.names)) <= stems(value)


def _quoted(said: str, profile: Profile) -> Iterator[Entry]:
    heard = stems(said)
    for kind, value in entries_of(profile):
        claimed = gist(value, NAMELESS)
        is_met = claimed & heard if kind in ("pet", "family") else claimed and claimed <= heard
        if is_met and kind not in ("word", "weakness", "strength"):
            yield kind, value


def entries_of(profile: Profile) -> Iterator[Entry]:
    return ((kind, entry.value) for kind, entries in profile.lists().items() for entry in entries)


def entries_named(target: str, profile: Profile) -> Iterator[Entry]:
    for item in pattern(r" (?:and|or) ").split(target):
        words = gist(item, f"{POINTING} {NAMELESS}") or stems(item)
        kinds = {
            kind for kind, names in _KINDS.items() if stems(item) - stems(POINTING) <= stems(names)
        }
        for kind, value in entries_of(profile):
            is_wordier = gist(value, NAMELESS) and gist(value, NAMELESS) <= words
            if words and (kind in kinds or words <= stems(value) or is_wordier):
                yield kind, value


def touches(clause: Clause, words: frozenset[str], target: str) -> bool:
    whole_kinds = {
        "job": r"work\w*|job|am an?",
        "pet": r"dogs?|cats?|pets?|named|called",
        "family": r"sisters?|brothers?|sons?|daughters?|wife|husband|mother|father|children|kids",
        "school": r"study\w*|student|grade|university|college",
    }
    said = f"{clause.sentence} {clause.text}"
    return bool(words & stems(said)) or any(
        stems(kind) <= stems(target) and cue(marks).search(said)
        for kind, marks in whole_kinds.items()
    )
