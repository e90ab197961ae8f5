"""A class's pupils: the roster, PINs and guardians' consent."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from voice_server.api.access import Staff, TheClass, ThisNode
from voice_server.errors import NotFound
from voice_server.limits import Id
from voice_server.node import Node
from voice_server.school.accounts import SignInCard
from voice_server.school.roster import MOST_PUPILS, Line, read_roster
from voice_server.school.roster_changes import Comparison, compare, corrected
from voice_server.store.pupils import Pupil

router = APIRouter(prefix="/classes/{class_id}", tags=["Classes"])
LearnerIds = Annotated[list[Id], Field(max_length=MOST_PUPILS)]
Encoding = Annotated[
    Literal[
        "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258",
        "cp874", "cp932", "cp949", "cp950", "gb18030", "mac-roman", "utf-16le", "utf-8",
    ]
    | None,
    Query(description="For a file that is not Unicode or Windows-1252."),
]  # fmt: skip
_CSV_BODY = {"requestBody": {"content": {"text/csv": {"schema": {"type": "string"}}}}}


class RosterRow(BaseModel):
    row: int
    name: str
    status: Literal["new", "known", "renamed"]
    was: str | None = Field(None, description="The name that it replaces.")
    consent: bool | None = Field(None, description="Recorded for new pupils only.")


class RosterOut(BaseModel):
    encoding: str
    rows: list[RosterRow]
    absent: list[str] = Field(description="In the class but not in the file. They stay.")
    cards: list[SignInCard] = Field(description="The new pupils' PINs, shown only now.")


class PinReset(BaseModel):
    learner_ids: LearnerIds | None = Field(description="`null`: the whole class.")


class SignInCards(BaseModel):
    cards: list[SignInCard]


class Consent(BaseModel):
    learner_ids: LearnerIds
    given: bool


@router.post("/roster", openapi_extra=_CSV_BODY)
async def import_roster(
    request: Request,
    school_class: TheClass,
    staff: Staff,
    node: ThisNode,
    preview: Annotated[bool, Query(description="Change nothing.")] = False,
    encoding: Encoding = None,
) -> RosterOut:
    """The body is the CSV file. Pupils who are in the class already keep their PINs."""
    node.admission.check_may_enrol(minor=school_class.minor)
    roster = await asyncio.to_thread(read_roster, await request.body(), encoding)
    found = compare(roster.lines, await node.stores.pupils.of_class(school_class.id))
    cards = []
    if not preview:
        cards = await node.accounts.enrol(school_class, found.new, found.changed(), by=staff.name)
    return RosterOut(
        encoding=roster.encoding,
        rows=[_row(line, found) for line in roster.lines],
        absent=[pupil.name for pupil in found.absent],
        cards=cards,
    )


def _row(line: Line, found: Comparison) -> RosterRow:
    if not (pupil := found.known.get(line)):
        return RosterRow(row=line.row, name=line.name, status="new", consent=line.consent)
    if corrected(pupil, line).name == pupil.name:
        return RosterRow(row=line.row, name=line.name, status="known")
    return RosterRow(row=line.row, name=line.name, status="renamed", was=pupil.name)


@router.post("/pins")
async def reset_pins(body: PinReset, school_class: TheClass, node: ThisNode) -> SignInCards:
    """Gives new PINs, signs those pupils out, and lifts any wait after wrong tries."""
    pupils = await _chosen(node, school_class.id, body.learner_ids)
    return SignInCards(cards=await node.accounts.reset_pins(school_class.id, pupils))


@router.put("/consent", status_code=204)
async def set_consent(body: Consent, school_class: TheClass, staff: Staff, node: ThisNode) -> None:
    """Records that guardians have agreed, with who recorded it and when; or withdraws that."""
    await _chosen(node, school_class.id, body.learner_ids)
    if body.given:
        await node.stores.pupils.record_consent(body.learner_ids, staff.name)
    else:
        await node.stores.pupils.withdraw_consent(body.learner_ids)
        node.stores.journal.check_soon()


async def _chosen(node: Node, class_id: str, learner_ids: list[str] | None) -> list[Pupil]:
    pupils = await node.stores.pupils.of_class(class_id)
    if learner_ids is None:
        return pupils
    if not {pupil.id for pupil in pupils}.issuperset(learner_ids):
        raise NotFound("pupil in this class")
    return [pupil for pupil in pupils if pupil.id in learner_ids]
