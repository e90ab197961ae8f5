"""What the tutor remembers of a learner, and the learner's control of it."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from memory import edits, onboarding
from memory.decay import as_of
from memory.diff import QuestionId
from memory.profile import Cadence, Pace, Profile, Register
from memory.ranking import Card, rank
from voice_server.api.access import TheLearner, TheSession, ThisNode
from voice_server.api.fields import Time
from voice_server.errors import Refusal
from voice_server.limits import Id
from voice_server.node import Node
from voice_server.school.assignments import with_assigned
from voice_server.store.learners import Learner

router = APIRouter(tags=["Memory"])
At = Annotated[Time | None, Query(description="Shows it as it reads at this time. Default: now.")]
Value = Annotated[str, Field(max_length=500)]
Deadline = Annotated[date, Field(ge=date(1990, 1, 1), le=date(2200, 1, 1))]


class Rehearsal(BaseModel):
    id: str
    title: str


class Cards(BaseModel):
    cards: list[Card]
    rehearsals: list[Rehearsal] = Field(description="Every test and role play that suits them.")


class Items(BaseModel):
    items: list[edits.Item]


class ItemFix(BaseModel):
    value: Value | None = None
    deadline: Deadline | None = Field(None, description="A goal's date. `null` removes it.")


class GoalIn(BaseModel):
    value: Value
    deadline: Deadline | None = None


class Preferences(BaseModel):
    wants_correction: Cadence | None = None
    preferred_pace: Pace | None = None
    emotional_register: Register | None = None
    more_time: bool | None = Field(None, description="Wait longer in the learner's pauses.")


class OptionOut(BaseModel):
    id: str
    label: str


class QuestionOut(BaseModel):
    id: QuestionId
    text: str
    options: list[OptionOut]


class Onboarding(BaseModel):
    question: QuestionOut | None = Field(description="`null` when there is nothing left to ask.")


class AnswerIn(BaseModel):
    question: QuestionId
    option: str = Field(max_length=40, description="An option's id, or `skip`.")


async def _edit(node: Node, learner: Learner, change: Callable[..., Profile]) -> Profile:
    """`change` is given the profile, and the time and the secret by name."""
    profiles = node.stores.profiles
    edited = await profiles.edit(
        learner.id, lambda profile, at: change(profile, at=at, secret=profiles.secret)
    )
    node.stores.journal.check_soon()
    return edited


@router.get("/learners/{learner_id}/profile")
async def get_profile(learner: TheLearner, at: At = None) -> dict[str, Any]:
    return as_of(learner.profile, learner.local(at)).public()


@router.get("/learners/{learner_id}/topics")
async def get_topics(learner: TheLearner, node: ThisNode, at: At = None) -> Cards:
    """The five best cards. Pass a card's id as a call's `topic`."""
    ranked = rank(learner.profile, node.tutor.topics, learner.local(at), learner.minor)
    rehearsals = [
        Rehearsal(id=topic.id, title=topic.title)
        for topic in node.tutor.topics.values()
        if topic.rehearsal and topic.suits(minor=learner.minor)
    ]
    return Cards(cards=with_assigned(ranked, learner, node.tutor.topics), rehearsals=rehearsals)


@router.get("/learners/{learner_id}/memory")
async def list_memory(learner: TheLearner) -> Items:
    return Items(items=edits.items(learner.profile))


@router.patch("/learners/{learner_id}/memory/{item_id}")
async def fix_item(item_id: Id, body: ItemFix, learner: TheLearner, node: ThisNode) -> edits.Item:
    if not (changes := body.model_dump(exclude_unset=True)):
        raise Refusal(422, "invalid_request", "body: give `value`, `deadline` or both.")
    fixed = await _edit(node, learner, lambda p, **now: edits.fix(p, item_id, **changes, **now))
    return next(item for item in edits.items(fixed) if item.id == item_id)


@router.delete("/learners/{learner_id}/memory/{item_id}", status_code=204)
async def forget_item(item_id: Id, learner: TheLearner, node: ThisNode) -> None:
    await _edit(node, learner, lambda profile, **now: edits.forget(profile, item_id, **now))


@router.post("/learners/{learner_id}/goals", status_code=201)
async def add_goal(body: GoalIn, learner: TheLearner, node: ThisNode) -> edits.Item:
    added: list[edits.Item] = []

    def add(profile: Profile, **now: Any) -> Profile:
        profile, goal = edits.add_goal(profile, body.value, deadline=body.deadline, **now)
        added.append(goal)
        return profile

    await _edit(node, learner, add)
    return added[0]


@router.patch("/learners/{learner_id}/preferences")
async def set_preferences(body: Preferences, learner: TheLearner, node: ThisNode) -> Preferences:
    chosen = body.model_dump()
    edited = await _edit(
        node, learner, lambda p, at, **_: edits.set_preferences(p, at=at, **chosen)
    )
    return Preferences.model_validate(edited.style_signals, from_attributes=True)


@router.get("/learners/{learner_id}/onboarding")
async def next_question(learner: TheLearner) -> Onboarding:
    return _onboarding(learner.profile, learner)


@router.post("/learners/{learner_id}/onboarding")
async def answer_question(body: AnswerIn, learner: TheLearner, node: ThisNode) -> Onboarding:
    """Takes a tapped answer, and gives the next question."""
    asked = next(q for q in onboarding.questions(minor=learner.minor) if q.id == body.question)
    edited = await _edit(
        node, learner, lambda profile, **now: onboarding.answer(profile, asked, body.option, **now)
    )
    return _onboarding(edited, learner)


def _onboarding(profile: Profile, learner: Learner) -> Onboarding:
    question = onboarding.next_question(profile, minor=learner.minor)
    return Onboarding.model_validate({"question": question}, from_attributes=True)


@router.post("/session/{session_id}/undo", status_code=204)
async def undo_call(session: TheSession, node: ThisNode) -> None:
    """Takes back all that this call added to the memory, and restores what it replaced."""
    await node.stores.profiles.undo(session.user_id, session.id)
    node.stores.journal.check_soon()
