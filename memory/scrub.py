"""Takes what was forgotten, or fixed, out of the receipts and reports of earlier calls."""

from collections.abc import Iterable
from datetime import datetime

from memory.diff import Kind
from memory.entries import Entry, Mark
from memory.facts import without_trace
from memory.marks import Marker
from memory.receipt import Receipt, Remembered, Step, as_json


class Scrubber:
    """Scrubs the records of the call that ended at `ended_at`. Later words are left alone."""

    def __init__(self, forgotten: Iterable[Mark], *, ended_at: datetime, secret: bytes) -> None:
        self._marks = [mark for mark in forgotten if ended_at <= mark.at]
        self._marker = Marker(secret)

    def mentions(self, text: str) -> bool:
        """Whether a quote, a word or a summary in a report has to go."""
        return any(self._marker.is_mentioned(mark, text) for mark in self._marks)

    def remembered(self, changes: Iterable[Remembered]) -> tuple[Remembered, ...]:
        return tuple(
            change.model_copy(update={"replaces": None})
            if self._is_gone(change.kind, None, change.replaces)
            else change
            for change in changes
            if change.op == "forget" or not self._is_gone(change.kind, change.id, change.value)
        )

    def receipt(self, receipt: Receipt) -> Receipt:
        steps = []
        for step in receipt.steps:
            before, after = (as_json(self._entry(step.kind, entry)) for entry in step.entries())
            if before or after:
                steps.append(Step(kind=step.kind, id=step.id, before=before, after=after))
        return receipt.model_copy(update={"steps": tuple(steps)})

    def _entry(self, kind: Kind, entry: Entry | None) -> Entry | None:
        if entry is None or self._is_gone(kind, entry.id, entry.value):
            return None
        for mark in self._marks:
            entry = without_trace(kind, entry, mark, self._marker)
        return entry

    def _is_gone(self, kind: Kind, entry_id: str | None, value: str | None) -> bool:
        return any(
            (entry_id and entry_id == mark.entry)
            or (value and self._marker.is_reworded(mark, kind, value))
            for mark in self._marks
        )
