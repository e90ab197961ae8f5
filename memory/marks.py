"""Recognises what was removed from a profile, from keyed hashes alone."""

import hmac
from dataclasses import dataclass, field
from datetime import datetime

from memory import identity
from memory.diff import Kind
from memory.entries import MARK_TERMS, Mark

# Forgetting the word "football", or a lesson about it, leaves the hobby alone.
_ABOUT_THE_LEARNER: tuple[Kind, ...] = (
    "goal",
    "open_loop",
    "like",
    "pet",
    "family",
    "school",
    "work",
)


@dataclass(frozen=True)
class Marker:
    secret: bytes = field(repr=False)
    _known: dict[str, set[str]] = field(default_factory=dict, repr=False)

    def mark(self, kind: Kind, value: str, at: datetime, entry: str | None = None) -> Mark:
        name = identity.name(kind, value)
        return Mark(
            at=at,
            terms=tuple(sorted(self._terms(value))),
            group=self._group(kind),
            name=self._hash(name) if name else None,
            entry=entry,
        )

    def job_left(self, value: str, at: datetime) -> Mark:
        """Leaving a job also ends whichever came before it."""
        return self.mark("work", value, at).model_copy(update={"name": self._hash(identity.JOB)})

    def retires(self, mark: Mark, kind: Kind, value: str) -> bool:
        """Whether this value is the one that was corrected or resolved."""
        if mark.group != self._group(kind):
            return False
        marked, found = set(mark.terms), self._terms(value)
        if not identity.is_refinable(kind):
            return marked == found
        label = identity.name(kind, value) or identity.slot(kind, value)
        return marked <= found or found <= marked or mark.name == self._hash(label or "")

    def is_copy(self, mark: Mark, kind: Kind, value: str) -> bool:
        """Whether this value plainly gives away the forgotten one, whatever its kind."""
        marked, found = set(mark.terms), self._terms(value)
        if mark.group == self._group(kind):
            return marked == found or mark.name in found
        if mark.group not in map(self._group, _ABOUT_THE_LEARNER):
            return False
        if kind in ("topic", "open_loop"):
            return marked <= found or mark.name in found
        is_namesake = kind in ("pet", "family") or len(found) == 1
        return marked == found or (mark.name in found and not is_namesake)

    def is_reworded(self, mark: Mark, kind: Kind, value: str) -> bool:
        """Wider than `is_copy`: most of the words of either one are in the other."""
        if self.is_copy(mark, kind, value):
            return True
        marked, found = set(mark.terms), self._terms(value)
        shared = len(marked & found)
        return mark.group == self._group(kind) and 2 * shared > min(len(marked), len(found))

    def is_mentioned(self, mark: Mark, text: str) -> bool:
        """Free text is cheap to lose, so one shared word is enough."""
        return any(self._hash(term) in mark.terms for term in identity.terms(text))

    def _terms(self, value: str) -> set[str]:
        if value not in self._known:
            self._known[value] = set(sorted(map(self._hash, identity.terms(value)))[:MARK_TERMS])
        return self._known[value]

    def _group(self, kind: Kind) -> str:
        return self._hash(f"kind {identity.group(kind)}")

    def _hash(self, text: str) -> str:
        return hmac.digest(self.secret, text.encode(), "sha256")[:4].hex()
