"""Screening results, as pages of JSON and as a spreadsheet."""

import base64
import csv
import io
from collections.abc import AsyncIterator, Iterable
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query
from fastapi.responses import StreamingResponse
from pydantic import AwareDatetime, BaseModel, Field, FiniteFloat, TypeAdapter
from pydantic_core import to_json

from memory.profile import Cefr
from voice_server import clock
from voice_server.api.access import Staff, ThisNode
from voice_server.errors import Refusal
from voice_server.limits import Id
from voice_server.school.next_lesson import QUIET_AFTER
from voice_server.store.overview import Trend
from voice_server.store.results import NEVER, NO_CLASS, Place, Selection, Sort, Totals

router = APIRouter(tags=["Screening results"])
_CSV_ROWS_AT_ONCE = 250  # Between which live calls have the event loop.
_CSV_HEADINGS = (
    "Name,Class,Screening level,Score,Trend,Calls,Minutes spoken,Last call (UTC),"
    "Likes,Pets,Family,School,Common errors,Words practised"
)
_LATEST = NEVER.replace(year=9000)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_PLACES: dict[Sort, TypeAdapter[Place]] = {
    "name": TypeAdapter(tuple[Annotated[str, Field(pattern=r"^[^\x00]*$")], Id]),
    "level": TypeAdapter(tuple[FiniteFloat, Id]),
    "minutes": TypeAdapter(tuple[FiniteFloat, Id]),
    "calls": TypeAdapter(tuple[Annotated[int, Field(ge=0, le=10**9)], Id]),
    "last_call": TypeAdapter(tuple[Annotated[AwareDatetime, Field(ge=NEVER, le=_LATEST)], Id]),
}


class PersonalFactsOut(BaseModel):
    likes: list[str]
    pets: list[str]
    family: list[str]
    school: list[str]


class CoachingHistory(BaseModel):
    common_errors: list[str]
    words_practiced: list[str]


class PersonaMemory(BaseModel):
    personal_facts: PersonalFactsOut
    coaching_history: CoachingHistory


class AdminUserOut(BaseModel):
    id: str
    name: str
    cefr: Cefr | None = Field(description="Speaking. With no `score`, the learner's own guess.")
    score: float | None
    trend: Trend | None = Field(description="`null` until four calls have been assessed.")
    session_count: int
    minutes_spoken: float
    last_session_at: datetime | None
    class_id: str | None
    class_name: str | None
    needs_consent: bool
    persona_memory: PersonaMemory


class Stats(BaseModel):
    totals: Totals = Field(description="Of all who match, not just this page.")
    users: list[AdminUserOut]
    next: str | None = Field(description="Send it as `cursor` for the next page.")


async def _selection(
    staff: Staff,
    class_id: Annotated[Id | None, Query(description=f"`{NO_CLASS}`: those in no class.")] = None,
    search: Annotated[str, Query(max_length=80, description="Parts of a name.")] = "",
    sort: Sort = "name",
    order: Literal["asc", "desc"] = "asc",
) -> Selection:
    return Selection(staff.teacher_id, class_id, search, sort, order == "desc")


Selected = Annotated[Selection, Depends(_selection)]


@router.get("/admin/stats")
async def get_stats(
    selection: Selected,
    staff: Staff,
    node: ThisNode,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    cursor: Annotated[str | None, Query(max_length=4000)] = None,
) -> Stats:
    """Every learner for the admin, and their own classes' pupils for a teacher."""
    results = node.stores.results
    rows, last = await results.page(selection, _place(cursor, selection.sort), limit)
    await node.stores.reads.note(staff, "results", "class_id", (row["class_id"] for row in rows))
    return Stats(
        totals=await results.totals(selection, clock.now() - QUIET_AFTER),
        users=[AdminUserOut(**row) for row in rows],
        next=base64.urlsafe_b64encode(to_json(last)).decode().rstrip("=") if last else None,
    )


def _place(cursor: str | None, sort: Sort) -> Place | None:
    try:
        return (
            _PLACES[sort].validate_json(base64.urlsafe_b64decode(f"{cursor}==")) if cursor else None
        )
    except ValueError:
        message = "cursor: send the `next` of the page before, with the same `sort`."
        raise Refusal(422, "invalid_request", message) from None


@router.get("/admin/stats.csv", response_class=StreamingResponse)
async def export_stats(selection: Selected, staff: Staff, node: ThisNode) -> StreamingResponse:
    """All who match, as a file for a spreadsheet."""

    async def pieces() -> AsyncIterator[str]:
        yield f"\ufeff{_CSV_HEADINGS}\r\n"  # Without the mark, Excel does not read it as UTF-8.
        place = None
        while True:
            rows, place = await node.stores.results.page(selection, place, _CSV_ROWS_AT_ONCE)
            class_ids = (row["class_id"] for row in rows)
            await node.stores.reads.note(staff, "results file", "class_id", class_ids)
            yield _as_csv(map(_cells, rows))
            if not place:
                return

    headers = {"Content-Disposition": 'attachment; filename="screening-results.csv"'}
    return StreamingResponse(pieces(), media_type="text/csv", headers=headers)


def _cells(row: dict[str, Any]) -> list[object]:
    facts, coaching = (row["persona_memory"][part] for part in PersonaMemory.model_fields)
    lists = [facts[kind] for kind in PersonalFactsOut.model_fields]
    lists += [coaching[kind] for kind in CoachingHistory.model_fields]
    return [
        _as_text(row["name"]),
        _as_text(row["class_name"] or ""),
        row["score"] and row["cefr"],
        row["score"],
        row["trend"],
        row["session_count"],
        round(row["minutes_spoken"], 1),
        row["last_session_at"] and f"{row['last_session_at']:%Y-%m-%d %H:%M}",
        *(_as_text(", ".join(values)) for values in lists),
    ]


def _as_text(cell: str) -> str:
    """Keeps a spreadsheet from running it, even one that splits cells at semicolons."""
    parts = " ".join(cell.split()).split(";")
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(_FORMULA_STARTS) else p for p in parts)


def _as_csv(rows: Iterable[list[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
