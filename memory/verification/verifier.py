"""Turns proposals into the changes that the learner's own words bear out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime

from memory.diff import Change, Kind, Proposal
from memory.entries import NOTE_BYTES, VALUE_BYTES
from memory.identity import is_refinable
from memory.observations import TagCount
from memory.profile import Profile
from memory.style import CHOICES
from memory.tags import Tag
from memory.text import clean, fits
from memory.transcript import Turn
from memory.verification import coursework, goals
from memory.verification.call import Call
from memory.verification.clauses import Clause
from memory.verification.endings import endings
from memory.verification.forgetting import hints_at_forgetting
from memory.verification.household import described
from memory.verification.idioms import STARTS_A_JOB
from memory.verification.lexicon import ANOTHER, JOBS
from memory.verification.schools import without_school_name
from memory.verification.sensitive import is_sensitive
from memory.verification.statements import Judge
from memory.verification.statuses import rules_out
from memory.verification.style import requested_style
from memory.verification.text import cue, pattern
from memory.verification.words import drop_cached_words, follows, gist, stems

SHOWINGS_FOR_A_WEAKNESS = 2
MOST_PROPOSALS = 200

_ON_THE_SIDE = rf"{ANOTHER.pattern}|on the side|part[- ]time|weekends?|evenings?"
_CHANGED = (
    r"now|new|changed?|switched|moved|instead|actually|promoted|became|not|postponed|rescheduled"
)
_NOT_PROSE = pattern(r"[<>{}\[\]`|\\]|https?:|\b(?:named|called|and|or)$")
_A_DUTY = pattern(r"(?!works |is |has |teaches |runs |owns |drives |sales )\w+[^su]s |in charge of")
_NAMELESS = "named called works likes"


def verify(
    proposals: Iterable[Proposal],
    turns: Sequence[Turn],
    profile: Profile,
    *,
    judge: Judge,
    ended_at: datetime,
    timezone: str,
    minor: bool,
    tag_counts: Mapping[Tag, TagCount] | None = None,
) -> tuple[Change, ...]:
    """What may be merged. Requests to forget, or for another style, need no proposal."""
    verifier = Verifier(Call(turns, profile, judge), ended_at, timezone, minor, tag_counts or {})
    return verifier.changes(proposals)


class Verifier:
    def __init__(
        self,
        call: Call,
        ended_at: datetime,
        timezone: str,
        minor: bool,
        tag_counts: Mapping[Tag, TagCount],
    ) -> None:
        self._call = call
        self._ended_at = ended_at
        self._timezone = timezone
        self._minor = minor
        self._tag_counts = tag_counts
        self._style = requested_style(call.clauses)

    def changes(self, proposals: Iterable[Proposal]) -> tuple[Change, ...]:
        found = [*self._call.forgotten]
        found += [Change(op="add", kind=kind, value=value) for kind, value in self._style.items()]
        for proposal in list(dict.fromkeys(proposals))[:MOST_PROPOSALS]:
            found += self._check(proposal.model_copy(update={"value": clean(proposal.value)}))
        replaced = {(each.kind, each.replaces) for each in found if each.replaces != each.value}
        unique: dict[tuple[Kind, str], Change] = {}
        for change in sorted(found, key=lambda change: change.op != "forget"):
            if change.op == "forget" or (change.kind, change.value) not in replaced:
                unique.setdefault((change.kind, change.value.casefold()), change)
        drop_cached_words()
        return tuple(unique.values())

    def _check(self, proposal: Proposal) -> Iterator[Change]:
        if proposal.kind == "weakness":
            yield from self._weakness(proposal)
            return
        passage = self._call.passage(proposal.evidence)
        if (
            not passage
            or not fits(proposal.value, VALUE_BYTES)
            or _NOT_PROSE.search(proposal.value)
        ):
            return
        if proposal.op in ("resolve", "forget"):
            yield from self._removal(proposal, passage)
        elif change := self._addition(proposal, passage):
            yield self._against_the_profile(change, proposal, passage)
        elif proposal.op == "reinforce":
            yield from self._passing_mention(proposal, passage)

    def _weakness(self, proposal: Proposal) -> Iterator[Change]:
        """Code counts the showings. It alone closes a weakness, after correct use in two calls."""
        tag = "-".join(proposal.value.casefold().replace("_", " ").split())
        counted = next((count for name, count in self._tag_counts.items() if name == tag), None)
        is_shown = counted and counted.errors >= SHOWINGS_FOR_A_WEAKNESS
        if is_shown and proposal.op in ("add", "reinforce"):
            yield Change(op=proposal.op, kind="weakness", value=tag)

    def _addition(self, proposal: Proposal, passage: list[Clause]) -> Change | None:
        kind, value = proposal.kind, proposal.value
        if not self._is_borne_out(kind, value, passage):
            return None
        deadline = self._deadline(value) if kind == "goal" else None
        is_delicate = is_sensitive(value) or any(
            is_sensitive(aim.text) for aim in self._call.aims_for(value) if kind == "goal"
        )
        if kind == "goal" and is_delicate and "interview" in value.casefold():
            value = "interview practice"
        if kind == "school" and self._minor:
            value = without_school_name(value)
        if not value or not self._may_be_kept(value):
            return None
        beings = described(value, kind, self._call.beings) if kind in ("pet", "family") else []
        confidence = proposal.confidence
        return Change(
            op="add",
            kind=kind,
            value=value,
            context=self._context(proposal, passage),
            deadline=deadline,
            confidence=min(confidence, 0.9) if confidence is not None and confidence > 0 else 0.9,
            another=any(being.is_another for being in beings)
            or (kind == "work" and _is_beside_the_job(value, passage)),
        )

    def _is_borne_out(self, kind: Kind, value: str, passage: list[Clause]) -> bool:
        match kind:
            case "wants_correction" | "preferred_pace" | "emotional_register":
                is_open = kind not in self._style and value in CHOICES[kind]
                return is_open and self._call.believes(kind, value, passage)
            case "open_loop":
                is_own = coursework.is_own_phrase(value, passage)
                return is_own and self._call.believes(kind, value, passage)
            case "topic":
                return coursework.is_topic(value, self._call.clauses)
            case "word":
                spoken = [clause for clause in passage if not clause.is_acted]
                return coursework.is_studied_word(value, spoken, self._call.tutor_said)
            case "strength":
                return coursework.is_strength(value, self._call.clauses)
        return self._call.bears_out(kind, value, passage)

    def _may_be_kept(self, text: str) -> bool:
        return not is_sensitive(text) and not (
            self._minor and stems(text) & self._call.school_names
        )

    def _deadline(self, value: str) -> date | None:
        """The latest that the learner gave for this goal."""
        dates = (
            aim.deadline(self._ended_at, self._timezone)
            for aim in reversed(self._call.aims_for(value))
        )
        return next(filter(None, dates), None)

    def _context(self, proposal: Proposal, passage: list[Clause]) -> str | None:
        """A context that does not follow is dropped, and the fact stays."""
        context = clean(proposal.context or "")
        if (
            not fits(context, NOTE_BYTES)
            or _NOT_PROSE.search(context)
            or not self._may_be_kept(context)
        ):
            return None
        if proposal.kind == "topic":
            return context if coursework.is_topic(context, self._call.clauses) else None
        said = " . ".join(each.whole for each in passage if each.stance in ("stated", "intended"))
        return context if follows(context, said, goals.FRAME) else None

    def _against_the_profile(
        self, change: Change, proposal: Proposal, passage: list[Clause]
    ) -> Change:
        """Choose the op. A correction that nothing bears out is only an addition."""
        kind = change.kind
        for entry in self._call.profile.lists().get(kind, ()):
            if rules_out(kind, change.value, entry.value):
                return change.model_copy(update={"op": "correct", "replaces": entry.value})
        if proposal.op == "correct":
            old = self._remembered(kind, proposal.replaces or "")
            if old and self._supersedes(change, old, passage):
                return change.model_copy(update={"op": "correct", "replaces": old})
        elif proposal.op == "reinforce" and self._remembered(kind, change.value) == change.value:
            return change.model_copy(update={"op": "reinforce"})
        return change

    def _supersedes(self, change: Change, old: str, passage: list[Clause]) -> bool:
        kind = change.kind
        says_more = is_refinable(kind) and gist(old, _NAMELESS) <= stems(change.value)
        if says_more or endings(self._call, kind, old):
            return True
        if kind in ("pet", "family"):
            return self._call.being_known_as(old) in described(
                change.value, kind, self._call.beings
            )
        if self._call.states(kind, old) or change.another:
            return False
        if kind in ("work", "school"):
            return _says(_CHANGED, passage)
        return (
            _says(r"instead|changed?|switched|not", passage)
            and follows(old, " ".join(each.sentence for each in passage), _NAMELESS)
            and any(each.stance == "denied" or "instead" in each.text for each in passage)
        )

    def _removal(self, proposal: Proposal, passage: list[Clause]) -> Iterator[Change]:
        """Only a request erases. Without one, a model's `forget` can at most close what is over."""
        kind = proposal.kind
        old = self._remembered(kind, proposal.replaces or proposal.value)
        if not old:
            return
        if proposal.op == "forget" and hints_at_forgetting(old, passage):
            yield Change(op="forget", kind=kind, value=old)
        elif self._call.has_ended(kind, old, passage):
            yield Change(op="resolve", kind=kind, value=old)

    def _passing_mention(self, proposal: Proposal, passage: list[Clause]) -> Iterator[Change]:
        """ "I walked Bruno today" keeps a remembered dog fresh."""
        old = self._remembered(proposal.kind, proposal.value)
        being = self._call.being_known_as(old or "")
        if old and being and not endings(self._call, proposal.kind, old):
            is_same = follows(" ".join(being.names), old) or not being.names
            if is_same and not set(passage).isdisjoint(being.clauses):
                yield Change(op="reinforce", kind=proposal.kind, value=old)

    def _remembered(self, kind: Kind, value: str) -> str | None:
        """The one entry of the profile that a model means by this value."""
        values = [entry.value for entry in self._call.profile.lists().get(kind, ())]
        close = [each for each in values if follows(value, each, _NAMELESS)]
        return value if value in values else close[0] if len(close) == 1 else None


def _is_beside_the_job(value: str, passage: Sequence[Clause]) -> bool:
    """A second job, one that has yet to start, or a mere duty does not end the present one."""
    about_it = [clause for clause in passage if gist(value, _NAMELESS) & stems(clause.text)]
    if _says(_ON_THE_SIDE, about_it) or any(STARTS_A_JOB.search(each.text) for each in about_it):
        return True
    is_a_duty = _A_DUTY.match(value) and not JOBS & set(value.casefold().split()[:2])
    return bool(is_a_duty) and not _says(_CHANGED, about_it)


def _says(words: str, clauses: Sequence[Clause]) -> bool:
    return any(cue(words).search(clause.sentence) for clause in clauses)
