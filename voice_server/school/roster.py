"""Reads a class list from a spreadsheet's CSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from bs4 import UnicodeDammit

from memory.text import clean
from voice_server.errors import Refusal
from voice_server.names import fold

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
        raise bad_roster([f"The file is over {MOST_BYTES >> 20} MB. Save just the class list."])
    decoded = UnicodeDammit(
        data, [encoding] if encoding else [], user_encodings=["utf-8", "cp1252"]
    )
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise bad_roster(["This is not a CSV file. In the spreadsheet, save it as CSV UTF-8."])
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
            raise bad_roster([f"Row {row}: a class holds at most {MOST_PUPILS} pupils."])
    if problems:
        raise bad_roster(problems)
    if not lines:
        raise bad_roster(["There are no pupils below the row of headings."])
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
        raise bad_roster(['Row 1: add a heading above the names: "Name", or "First name".'])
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
        raise bad_roster([f"Row {row + 1}: a quotation mark is unclosed or misplaced."]) from None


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


def bad_roster(problems: Sequence[str]) -> Refusal:
    named = list(problems[:_PROBLEMS_NAMED])
    if more := len(problems) - len(named):
        named.append(f"{more} more rows have problems.")
    return Refusal(422, "bad_roster", "\n".join([*named, "Nothing was imported."]))
