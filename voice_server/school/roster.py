"""Reads a class list from a spreadsheet's CSV, and works out what it would change."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from bs4 import UnicodeDammit

from memory.text import clean
from voice_server.errors import Refusal
from voice_server.names import fold, folded_words
from voice_server.store.pupils import Pupil

MOST_PUPILS = 200
MOST_BYTES = 1 << 20
_LONGEST_CELL = 80
_ROWS_ABOVE_HEADER = 30
_PROBLEMS_NAMED = 10

_HEADINGS = {
    "name": "name, names, full name, pupil, student, learner, child, nombre, nombre completo, "
    "alumno, estudiante, nome, nom, élève, schüler",
    "first": "first name, first, given name, forename, vorname, prénom, nombres",
    "last": "last name, last, surname, family name, nachname, apellido, apellidos, sobrenome",
    "id": "id, external id, student number, pupil number, admission number",
    "consent": "consent, guardian consent, parent consent, parental consent, consent given",
}
_COLUMNS = {
    fold(f"{whose} {heading}"): column
    for column, headings in _HEADINGS.items()
    for heading in headings.split(",")
    for whose in ("", "pupil", "pupil's", "student", "student's", "learner", "child's")
}
_CONSENT = dict.fromkeys(["yes", "y", "true", "1", "x", "✓", "✔", "sí", "si", "ja", "oui"], True)
_CONSENT |= dict.fromkeys(["no", "n", "false", "0", "", "-", "nein", "non"], False)
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u00ad]")
_REMARK = re.compile(r"\([^()]*\)")  # As in "Consent (yes/no)".
_NOT_A_NAME = re.compile(r"(?:(?:grand |sub)?total|count|page \d+)\b|#|n/a$|null$|.*: ", re.I)


@dataclass(frozen=True)
class Line:
    row: int  # As the spreadsheet numbers it.
    name: str
    roster_id: str | None
    consent: bool

    @cached_property
    def key(self) -> str:
        return fold(self.name)


@dataclass(frozen=True)
class Roster:
    encoding: str
    lines: list[Line]


def read_roster(data: bytes, encoding: str | None = None) -> Roster:
    if len(data) > MOST_BYTES:
        raise _refusal([f"The file is over {MOST_BYTES >> 20} MB. Save just the class list."])
    decoded = UnicodeDammit(
        data, [encoding] if encoding else [], user_encodings=["utf-8", "cp1252"]
    )
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise _refusal(["This is not a CSV file. In the spreadsheet, save it as CSV UTF-8."])
    header, rows = _table(text)
    columns = _columns(header)
    lines: list[Line] = []
    problems: list[str] = []
    for row, cells in rows:
        if any(cells) and cells != header:
            try:
                line = _line(row, cells, columns, len(header))
                _check_is_new(line, lines)
                lines.append(line)
            except ValueError as problem:
                problems.append(f"Row {row}: {problem}.")
        if len(lines) + len(problems) > MOST_PUPILS:
            raise _refusal([f"Row {row}: a class holds at most {MOST_PUPILS} pupils."])
    if problems:
        raise _refusal(problems)
    if not lines:
        raise _refusal(["There are no pupils below the row of headings."])
    return Roster(decoded.original_encoding or "utf-8", lines)


def _table(text: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header that names the most columns, with any usual separator, and the rows below it."""
    headers = [
        (len(columns), sum(map(bool, cells)), row, separator)
        for separator in ",;\t|"
        for row, cells in islice(_rows(text, separator, strict=False), _ROWS_ABOVE_HEADER)
        if (columns := _columns(cells)).keys() & {"name", "first"}
    ]
    if not headers:
        raise _refusal(['Row 1: add a heading above the names: "Name", or "First name".'])
    *_, row, separator = max(headers, key=lambda header: header[:2])
    rows = islice(_rows(text, separator, strict=True), row - 1, None)
    return next(rows)[1], rows


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    lines, row = io.StringIO(text, newline=None), 0
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for row, cells in enumerate(rows, start=1):
            yield row, [clean(_INVISIBLE.sub("", cell)) for cell in cells]
    except csv.Error:
        raise _refusal([f"Row {row + 1}: a quotation mark is unclosed or misplaced."]) from None


def _columns(header: Sequence[str]) -> dict[str, int]:
    found: dict[str, int] = {}
    for place, heading in enumerate(header):
        if len(heading) <= _LONGEST_CELL and (name := _COLUMNS.get(fold(_REMARK.sub("", heading)))):
            found.setdefault(name, place)
    # Beside one part of a name, "Name" is the other: "Vorname;Name", or "Name,Surname".
    if "name" in found and len(missing := {"first", "last"} - found.keys()) == 1:
        found[missing.pop()] = found.pop("name")
    return found


def _line(row: int, cells: list[str], columns: dict[str, int], width: int) -> Line:
    if any(cells[width:]):
        raise ValueError("it has more cells than there are headings")
    cell = {name: cells[place] if place < len(cells) else "" for name, place in columns.items()}
    if any(len(value) > _LONGEST_CELL for value in cell.values()):
        raise ValueError(f"a cell is over {_LONGEST_CELL} characters")
    if "first" in cell:
        first, last = cell["first"], cell.get("last", "")
        if last == first or last.startswith(f"{first} ") or first.startswith(f"{last}, "):
            first, last = max(first, last, key=len), ""  # "Name" held the whole name after all.
        name = first if first.endswith(f" {last}") else f"{first} {last}".strip()
    else:
        name = cell["name"]
    if name.count(",") == 1:
        name = " ".join(part.strip() for part in reversed(name.split(","))).strip()
    if not name:
        raise ValueError("the name is empty")
    if len(name) > _LONGEST_CELL:
        raise ValueError(f"the name is over {_LONGEST_CELL} characters")
    if "\ufffd" in name or "??" in name:
        raise ValueError("letters of the name were lost in saving; save the file as CSV UTF-8")
    if _NOT_A_NAME.match(name) or not any(each.isalpha() for each in name):
        raise ValueError("this does not look like a pupil's name; delete the row or correct it")
    if (consent := _CONSENT.get(cell.get("consent", "").casefold())) is None:
        raise ValueError("consent must be yes, no or empty")
    # A spreadsheet drops the leading zeros of a number when it is saved again.
    return Line(row, name, fold(cell.get("id", "")).lstrip("0") or None, consent)


def _check_is_new(line: Line, earlier: Sequence[Line]) -> None:
    for other in earlier:
        if other.key == line.key:
            raise ValueError(f"the same name is in row {other.row}; add an initial to one")
        if line.roster_id and other.roster_id == line.roster_id:
            raise ValueError(f"the same ID is in row {other.row}")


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
        raise _refusal(problems)
    listed = set(known.values())
    return Comparison(new, known, [pupil for pupil in pupils if pupil not in listed])


def _refusal(problems: Sequence[str]) -> Refusal:
    named = list(problems[:_PROBLEMS_NAMED])
    if more := len(problems) - len(named):
        named.append(f"{more} more rows have problems.")
    return Refusal(422, "bad_roster", "\n".join([*named, "Nothing was imported."]))
