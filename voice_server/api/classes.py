"""Classes: their rules, and their next lesson."""

from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field, StringConstraints

from memory.entries import VALUE_BYTES
from memory.text import clean, fits
from memory.verification.sensitive import is_sensitive
from voice_server import clock
from voice_server.api.access import Staff, TheClass, ThisNode
from voice_server.api.fields import AgeGroup, Name, Timezone
from voice_server.conversation.safety import unfit_as_subject, unfit_for_minors
from voice_server.errors import Refusal
from voice_server.limits import Id, TopicName
from voice_server.school.next_lesson import NextLesson, plan_next_lesson
from voice_server.store.classes import SchoolClass
from voice_server.store.tokens import Bearer

router = APIRouter(prefix="/classes", tags=["Classes"])
AssignedWord = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_lower=True, max_length=40),
    Field(pattern=r"^ *[A-Za-z][A-Za-z' -]*$"),
]
_MOST_WORDS = 20
_THE_ADMINS = ("teacher_id", "retention_days")


class Rules(BaseModel):
    timezone: Timezone = Field("UTC", description="Its days begin at midnight here.")
    push_to_talk: bool = True
    daily_minutes: int | None = Field(None, ge=1, le=1440, description="`null`: no limit.")
    retention_days: int = Field(0, ge=0, le=365, description="Transcripts' life. Admin only.")
    teacher_id: Id | None = Field(None, description="Admin only.")


class ClassIn(Rules):
    name: Name
    age_group: AgeGroup = "minor"


class ClassChange(Rules):
    """Only the fields that are sent change."""

    name: Name | None = None


class Assignment(BaseModel):
    topic: TopicName | None = Field(None, description="A topic's id, or any subject.")
    words: list[AssignedWord] = Field([], max_length=_MOST_WORDS)


class ClassOut(BaseModel):
    id: str
    name: str
    code: str
    age_group: AgeGroup
    teacher_id: str | None
    timezone: str
    push_to_talk: bool
    daily_minutes: int | None
    retention_days: int
    assigned_topic: str | None
    assigned_words: list[str]
    assigned_at: datetime | None

    @classmethod
    def of(cls, school_class: SchoolClass, **more: int) -> Self:
        age_group = "minor" if school_class.minor else "adult"
        return cls.model_validate(vars(school_class) | {"age_group": age_group, **more})


class ListedClass(ClassOut):
    pupils: int


class ClassList(BaseModel):
    classes: list[ListedClass]


class TopicOut(BaseModel):
    id: str
    title: str
    tags: list[str]
    levels: list[str]


class TopicList(BaseModel):
    topics: list[TopicOut]


def _check_rules(staff: Bearer, wanted: dict[str, object], standing: dict[str, object]) -> None:
    for rule in _THE_ADMINS:
        if staff.teacher_id and wanted.get(rule, standing[rule]) != standing[rule]:
            raise Refusal(403, "forbidden", f"{rule}: only the admin can change it.")


@router.get("")
async def list_classes(staff: Staff, node: ThisNode) -> ClassList:
    found = await node.stores.classes.with_sizes(staff.teacher_id)
    return ClassList(classes=[ListedClass.of(each, pupils=size) for each, size in found])


@router.post("", status_code=201)
async def create_class(body: ClassIn, staff: Staff, node: ThisNode) -> ClassOut:
    minor = body.age_group == "minor"
    node.admission.check_may_enrol(minor=minor)
    rules = body.model_dump(exclude={"age_group"})
    rules["teacher_id"] = body.teacher_id or staff.teacher_id
    _check_rules(staff, rules, {"teacher_id": staff.teacher_id, "retention_days": 0})
    class_id = await node.stores.classes.create(**rules, minor=minor)
    return ClassOut.of(await node.stores.classes.get(class_id))


@router.get("/{class_id}")
async def get_class(school_class: TheClass) -> ClassOut:
    return ClassOut.of(school_class)


@router.patch("/{class_id}")
async def change_class(
    body: ClassChange, school_class: TheClass, staff: Staff, node: ThisNode
) -> ClassOut:
    rules = body.model_dump(exclude_unset=True) | {"name": body.name or school_class.name}
    _check_rules(staff, rules, vars(school_class))
    await node.stores.classes.change(school_class.id, **rules)
    return ClassOut.of(await node.stores.classes.get(school_class.id))


@router.delete("/{class_id}", status_code=204)
async def erase_class(school_class: TheClass, node: ThisNode) -> None:
    """Erases the class, and everything about each of its pupils."""
    await node.stores.classes.erase(school_class.id)
    node.stores.journal.check_soon()


@router.get("/{class_id}/next-lesson")
async def get_next_lesson(school_class: TheClass, staff: Staff, node: ThisNode) -> NextLesson:
    """The commonest weaknesses, the words due by tomorrow, and who has not called for a week."""
    await node.stores.reads.note(staff, "lesson plan", "class_id", [school_class.id])
    return plan_next_lesson(await node.stores.results.needs(school_class.id), clock.now())


@router.get("/{class_id}/topics")
async def list_assignable_topics(school_class: TheClass, node: ThisNode) -> TopicList:
    suitable = [t for t in node.tutor.topics.values() if t.suits(minor=school_class.minor)]
    return TopicList.model_validate({"topics": suitable}, from_attributes=True)


@router.put("/{class_id}/assignment")
async def assign(body: Assignment, school_class: TheClass, node: ThisNode) -> ClassOut:
    """Replaces what was assigned. An empty body clears it."""
    topic, minor = clean(body.topic or ""), school_class.minor
    if listed := node.tutor.topics.get(topic):
        is_unfit = not listed.suits(minor=minor)
    else:
        is_unfit = unfit_as_subject(topic, minor=minor)
        if not fits(topic, VALUE_BYTES) or is_sensitive(topic):
            message = (
                f"topic: use at most {VALUE_BYTES} bytes, and no subject that is never "
                "remembered, such as health, religion or politics."
            )
            raise Refusal(422, "invalid_request", message)
    if is_unfit:
        raise Refusal(422, "invalid_request", "topic: it does not suit this class's age group.")
    for place, word in enumerate(body.words):
        if minor and unfit_for_minors(word):
            raise Refusal(422, "invalid_request", f"words.{place}: it does not suit children.")
    words = list(dict.fromkeys(map(clean, body.words)))
    await node.stores.classes.assign(school_class.id, topic or None, words)
    return ClassOut.of(await node.stores.classes.get(school_class.id))
