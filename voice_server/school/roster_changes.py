"""What importing a class list would change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from voice_server.names import fold, folded_words
from voice_server.school.roster import MOST_PUPILS, Line, bad_roster
from voice_server.store.pupils import Pupil


@dataclass(frozen=True)
class Comparison:
    new: list[Line]
    known: dict[Line, Pupil]
    absent: list[Pupil]  # In the class but not in the file. They are left as they are.

    def changed(self) -> list[Pupil]:
        """The known pupils whose spelling or ID the file corrects."""
        wanted = ((pupil, corrected(pupil, line)) for line, pupil in self.known.items())
        return [after for before, after in wanted if after != before]


def corrected(pupil: Pupil, line: Line) -> Pupil:
    """A name that only lacks its accents or capitals does not replace the one that has them."""
    name = pupil.name if line.key == fold(pupil.name) else line.name
    return replace(pupil, name=name, roster_id=line.roster_id or pupil.roster_id)


def compare(lines: Sequence[Line], pupils: Sequence[Pupil]) -> Comparison:
    """A pupil is known by name, or by ID and part of the name. An ID alone may be a row number."""
    by_name = {fold(pupil.name): pupil for pupil in pupils}
    known = {line: by_name.pop(line.key) for line in lines if line.key in by_name}
    by_id = {pupil.roster_id: pupil for pupil in by_name.values() if pupil.roster_id}
    problems = [
        f"Row {line.row}: the class has a pupil with this name and another ID."
        for line, pupil in known.items()
        if line.roster_id and pupil.roster_id and line.roster_id != pupil.roster_id
    ]
    for line in lines:
        if line not in known and (pupil := by_id.get(line.roster_id or "")):
            known[line] = pupil
            if set(folded_words(line.name)).isdisjoint(folded_words(pupil.name)):
                problems.append(f"Row {line.row}: this ID belongs to another pupil of the class.")
    new = [line for line in lines if line not in known]
    if len(pupils) + len(new) > MOST_PUPILS:
        problems.append(f"A class holds at most {MOST_PUPILS} pupils.")
    if problems:
        raise bad_roster(problems)
    listed = set(known.values())
    return Comparison(new, known, [pupil for pupil in pupils if pupil not in listed])
