"""Asks every route for one pupil's data, as everyone who must not have it."""

import asyncio
import re

import pytest

from tests.school.world import (
    BRUNO,
    BRUNO_FACT,
    DISCLOSURE,
    PASSWORD,
    ok,
    open_room,
    rows_left,
    start_call,
)
from tests.server.harness import ADMIN, learner_turns, running

# Each route with a body that would work, so that only the access check can refuse it.
TALK = {"learner_id": "{learner_id}", "turns": learner_turns("Hello there.")}
PUPILS = {"learner_ids": ["{learner_id}"]}
AIMED_AT_THE_PUPIL = {
    "GET /learners/{learner_id}": None,
    "PATCH /learners/{learner_id}": {"timezone": "Asia/Tokyo"},
    "GET /learners/{learner_id}/profile": None,
    "GET /learners/{learner_id}/topics": None,
    "GET /learners/{learner_id}/memory": None,
    "PATCH /learners/{learner_id}/memory/{item_id}": {"value": "a dog named Bruno Two"},
    "DELETE /learners/{learner_id}/memory/{item_id}": None,
    "POST /learners/{learner_id}/goals": {"value": "IELTS"},
    "PATCH /learners/{learner_id}/preferences": {"more_time": True},
    "GET /learners/{learner_id}/onboarding": None,
    "POST /learners/{learner_id}/onboarding": {"question": "goal", "option": "skip"},
    "GET /learners/{learner_id}/sessions": None,
    "GET /learners/{learner_id}/progress": None,
    "GET /learners/{learner_id}/export": None,
    "GET /learners/{learner_id}/reads": None,
    "POST /learners/{learner_id}/tokens": None,
    "DELETE /learners/{learner_id}/tokens/{token_id}": None,
    "DELETE /learners/{learner_id}/tokens": None,
    "GET /session/{session_id}": None,
    "GET /session/{session_id}/transcript": None,
    "POST /session/{session_id}/undo": None,
    "POST /session/{session_id}/turn": {"text": "Hello there."},
    "POST /session/{session_id}/end": None,
    "POST /session": TALK,
    "POST /llm/conversation-turn": TALK,
    "POST /llm/session-analysis": TALK,
    "POST /llm/judge": TALK,
    "POST /alerts/{alert_id}/handled": None,
    "GET /classes/{class_id}": None,
    "PATCH /classes/{class_id}": {"name": "Mine now"},
    "GET /classes/{class_id}/next-lesson": None,
    "GET /classes/{class_id}/topics": None,
    "PUT /classes/{class_id}/assignment": {"topic": "Volcanoes"},
    "POST /classes/{class_id}/roster": "name",
    "POST /classes/{class_id}/pins": PUPILS,
    "PUT /classes/{class_id}/consent": PUPILS | {"given": False},
    "DELETE /learners/{learner_id}": None,
    "DELETE /classes/{class_id}": None,
}
FOR_THE_ADMIN = {
    "GET /metrics": None,
    "GET /admin/reviews/failed": None,
    "POST /admin/reviews/{session_id}/retry": None,
    "GET /admin/app-keys": None,
    "POST /admin/app-keys": None,
    "DELETE /admin/app-keys/{key_id}": None,
    "GET /admin/teachers": None,
    "POST /admin/teachers": {"name": "New", "login": "new"},
    "POST /admin/teachers/{teacher_id}/password": None,
    "DELETE /admin/teachers/{teacher_id}": None,
}
# These may answer, but only about the caller. The last ones use the caller's token up.
ABOUT_THE_CALLER = {
    "GET /healthz": None,
    "GET /readyz": None,
    "GET /config": None,
    "GET /me": None,
    "GET /staff/me": None,
    "GET /classes": None,
    "GET /alerts": None,
    "GET /admin/stats": None,
    "GET /admin/stats.csv": None,
    "POST /classes": {"name": "Another", "teacher_id": "{teacher_id}"},
    "POST /learners": {"name": "New", "age_group": "minor", "external_id": "{learner_id}x"},
    "POST /join": {"class_code": "{code}", "name": "Anastasia", "pin": "0"},
    "POST /staff/sign-in": {"login": "okafor", "password": "a wrong guess"},
    "POST /staff/password": {"password": "a wrong guess", "new_password": PASSWORD},
    "POST /guests": {},
    "POST /me/link": None,
    "POST /guests/collect": None,
    "POST /sign-out": None,
}
ROUTES = AIMED_AT_THE_PUPIL | FOR_THE_ADMIN | ABOUT_THE_CALLER


def filled(template, ids):
    match template:
        case str():
            return template.format(**ids)
        case list():
            return [filled(each, ids) for each in template]
        case dict():
            return {key: filled(value, ids) for key, value in template.items()}
    return template


async def ask(server, route, ids, token, query=""):
    method, path = filled(route, ids).split()
    return await server.ask(method, path + query, filled(ROUTES[route], ids), token=token)


@pytest.fixture
async def server(environment):
    async with running(guests=True) as started:
        yield started


@pytest.fixture
async def target(server, engines):
    """A pupil of whom everything is held, their class, and the ids that lead to them."""
    room = await open_room(server, "Anastasia", "Classmate", retention_days=7)
    pupil, engines.json_answer = await room.join("Anastasia"), BRUNO_FACT
    session = await server.tell(pupil, BRUNO, DISCLOSURE)
    items = (await server.get(f"{pupil.path}/memory"))["items"]
    return room, {
        "learner_id": pupil.id,
        "class_id": room.id,
        "code": room.code,
        "teacher_id": room.teacher_id,
        "session_id": session["session_id"],
        "item_id": next(item["id"] for item in items if item["kind"] == "pet"),
        "alert_id": (await server.get("/alerts"))["alerts"][0]["id"],
        "token_id": (await ok(server, "POST", f"{pupil.path}/tokens"))["id"],
        "key_id": (await ok(server, "POST", "/admin/app-keys"))["id"],
    }


async def test_this_file_knows_every_route(server):
    paths = (await server.get("/openapi.json"))["paths"]

    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == set(ROUTES)


async def test_nobody_else_can_read_or_change_a_pupils_data(server, target):
    room, ids = target
    other = await open_room(server, "Tom", teacher="lindqvist")
    outsiders = {
        "a stranger": None,
        "a made-up token": "vt_0",
        "an adult": (await server.learner()).token,
        "a classmate": (await room.join("Classmate")).token,
        "a guest": (await ok(server, "POST", "/guests"))["token"],
        "an app key": (await ok(server, "POST", "/admin/app-keys"))["token"],
        "another teacher": other.token,
    }
    secrets = re.compile(f"Anastasia|Bruno|uncle|{ids['learner_id']}|{ids['session_id']}")
    before = await rows_left(server)

    for route in AIMED_AT_THE_PUPIL | FOR_THE_ADMIN:
        answers = await asyncio.gather(*(ask(server, route, ids, t) for t in outsiders.values()))
        for who, (status, reply) in zip(outsiders, answers, strict=True):
            assert status in (401, 403, 404) and not secrets.search(str(reply)), (who, route)
    for route in ("POST /classes/{class_id}/pins", "PUT /classes/{class_id}/consent"):
        assert (await ask(server, route, ids | {"class_id": other.id}, other.token))[0] == 404
    assert await rows_left(server) == before

    for route in ABOUT_THE_CALLER:
        for query in ("", f"?class_id={room.id}") if "stats" in route else [""]:
            asked = (ask(server, route, ids, token, query) for token in outsiders.values())
            for who, (status, reply) in zip(outsiders, await asyncio.gather(*asked), strict=True):
                assert status < 500 and not secrets.search(str(reply)), (who, route)
                assert room.code not in str(reply), (who, route)


async def test_the_same_requests_reach_the_pupil_for_those_who_may(server, target):
    room, ids = target
    live = await start_call(server, await room.join("Anastasia"))
    not_for_teachers = re.compile(r"/tokens|/turn$|/llm/|^POST /session$")

    for route in AIMED_AT_THE_PUPIL:
        aim = ids | {"session_id": live.rpartition("/")[2]} if route.endswith("/turn") else ids
        status, reply = await ask(server, route, aim, room.token)
        if not_for_teachers.search(route):
            assert status == 403, route
            status, reply = await ask(server, route, aim, ADMIN)
        assert status < 300 or reply["error"]["code"] == "bad_roster", route
