"""Schemathesis on the REST schema of a live server. FUZZ_ROUNDS=100 makes it a long run."""

import asyncio
import os
from uuid import uuid4

import hypothesis
import schemathesis
from schemathesis import GenerationMode, checks

from tests.server.harness import ADMIN, fact, facts, running

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "2"))
DEADLINE_S = 30
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
NOT_THE_ADMINS = {
    "/me": "learner",
    "/me/link": "learner",
    "/sign-out": "learner",
    "/guests/collect": "guest",
}
NEED_A_PASSWORD = {"/join", "/staff/sign-in", "/staff/password"}
NEED_A_LIVE_CALL = ("/turn", "/end")
NEED_A_RETENTION_PERIOD = {"/session/{session_id}/transcript"}


async def populate(server):
    """One of everything: its id under the name that requests use, and tokens by role."""
    request, learner = server.client.request, await server.learner()
    session = await server.tell(learner, "I have a dog named Bruno.")
    await server.tell(await server.learner(age_group="minor"), "My dad hits me every night.")
    teacher = await server.node.stores.teachers.create("Ana", uuid4().hex, "no password")
    ids = {
        "learner_id": learner.id,
        "session_id": session["session_id"],
        "item_id": session["report"]["remembered"][0]["id"],
        "token_id": (await request("POST", f"{learner.path}/tokens"))["id"],
        "key_id": (await request("POST", "/admin/app-keys"))["id"],
        "teacher_id": teacher.id,
        "class_id": (await request("POST", "/classes", {"name": "5B"}))["id"],
        "alert_id": (await request("GET", "/alerts"))["alerts"][0]["id"],
    }
    headers = {"Authorization": f"Bearer {ADMIN}"}
    roster = f"{server.url}/classes/{ids['class_id']}/roster"
    async with server.http.post(roster, data="Name\nIlka Roth\n", headers=headers) as enrolled:
        ids["learner_ids"] = [card["id"] for card in (await enrolled.json())["cards"]]
    return ids, {"learner": learner.token, "guest": (await request("POST", "/guests"))["token"]}


def fuzz(operation, ids, token):
    """Sends valid requests, then invalid ones. Returns the statuses of the valid ones."""
    statuses = set()

    def attempt(case):
        for part in (case.path_parameters, case.query, case.body):
            if isinstance(part, dict):
                part.update({k: real for k, real in ids.items() if type(part.get(k)) is type(real)})
        response = case.call(
            headers={"Authorization": f"Bearer {token}"}, timeout=DEADLINE_S, allow_redirects=False
        )
        case.validate_response(response, checks=CHECKS)
        statuses.add(response.status_code)

    def run(mode):
        cases = operation.as_strategy(generation_mode=mode)
        hypothesis.settings(
            max_examples=ROUNDS, suppress_health_check=list(hypothesis.HealthCheck)
        )(hypothesis.given(cases)(attempt))()

    run(GenerationMode.POSITIVE)
    of_valid_requests = set(statuses)
    if operation.body or operation.query:
        run(GenerationMode.NEGATIVE)
    return of_valid_requests


async def test_no_request_crashes_hangs_or_breaks_the_schema(environment, engines, crashes):
    engines.json_answer = facts(fact("pet", "a dog named Bruno", "I have a dog named Bruno"))
    async with running(guests=True) as server:
        schema = schemathesis.openapi.from_dict(await server.get("/openapi.json"))
        schema.config.update(base_url=server.url)
        schema.config.generation.update(with_security_parameters=False)
        ids, tokens = await populate(server)
        turned_away = set()
        for operation in (found.ok() for found in schema.get_all_operations()):
            path, own = operation.path, {}
            if path.endswith(NEED_A_LIVE_CALL):
                live = await server.client.request("POST", "/session", ids)
                own = {"session_id": live["session_id"]}
            token = tokens.get(NOT_THE_ADMINS.get(path), ADMIN)
            statuses = await asyncio.to_thread(fuzz, operation, ids | own, token)
            if statuses <= {401, 403, 404, 429}:
                turned_away.add(path)
            if operation.method == "delete" or path in ("/sign-out", "/guests/collect"):
                ids, tokens = await populate(server)

    assert crashes() == []
    assert turned_away <= NEED_A_PASSWORD | NEED_A_RETENTION_PERIOD
