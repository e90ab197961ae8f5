import asyncio

import pytest

from tests.school.world import (
    BRUNO,
    BRUNO_FACT,
    DISCLOSURE,
    ok,
    refusal,
    rows_left,
    start_call,
    travel,
)
from tests.server.harness import Pupil, running
from voice_server.store.upkeep import erase_expired


@pytest.fixture
async def server(environment):
    async with running(guests=True, max_guests=3) as started:
        yield started


async def arrive(server, **body):
    guest = await ok(server, "POST", "/guests", body, None)
    return Pupil(guest["id"], guest["token"])


async def collect(server, guest):
    return (await ok(server, "POST", "/guests/collect", token=guest.token))["profile"]


def entry(value, **more):
    learned = {"session_id": None, "learned_at": "2026-01-01T00:00:00Z"}
    return {"id": f"{len(value):08x}", "value": value} | learned | more


async def test_guests_are_off_unless_turned_on(environment):
    async with running() as server:
        assert await refusal(server, "POST", "/guests", {}, None) == (403, "no_guests")
        config = await ok(server, "GET", "/config", token=None)
        assert config == {"guests": False, "classes": False, "adults_only": False}


async def test_a_guest_takes_their_memory_away_and_brings_it_back(server, engines):
    guest, engines.json_answer = await arrive(server), BRUNO_FACT
    me = await ok(server, "GET", "/me", token=guest.token)
    assert (me["guest"], me["age_group"], me["class"]) == (True, "minor", None)
    call = await start_call(server, guest)
    assert await refusal(server, "POST", "/guests/collect", token=guest.token) == (
        409,
        "review_pending",
    )
    await ok(server, "POST", f"{call}/turn", {"text": BRUNO, "final": True})
    await server.review(call.rpartition("/")[2])
    assert (await server.get("/admin/stats"))["totals"]["users"] == 0

    profile = await collect(server, guest)

    assert guest.id not in (left := await rows_left(server)) and "Bruno" not in left
    again = await arrive(server, profile=profile)
    assert await server.remembered(again, "pet") == ["a dog named Bruno"]
    assert await collect(server, again) == profile


async def test_what_is_never_kept_is_left_out_of_a_guests_profile(server):
    likes = [entry("chess"), entry("my insulin pump"), entry("going to church on Sundays")]
    loops = [entry("jobs", context="call 0161 496 0123")]

    guest = await arrive(server, profile={"personal_facts": {"likes": likes}, "open_loops": loops})

    items = (await server.get(f"{guest.path}/memory"))["items"]
    assert [item["value"] for item in items] == ["chess"]


async def test_a_broken_profile_is_refused_by_field(server):
    for profile, named in [
        ({"goals": [entry("x" * 500)]}, "profile.goals.0.value"),
        ({"interests": [entry("chess")] * 50}, "profile.interests"),
        ({"version": 9}, "profile.version"),
        ({"last_session_at": "0001-01-01T00:00:00+10:00"}, "profile"),
        ({"goals": [entry("IELTS", deadline="9999-12-31")]}, "profile"),
    ]:
        status, reply = await server.ask("POST", "/guests", {"profile": profile}, token=None)
        assert status == 422 and reply["error"]["message"].startswith(named)


async def test_guests_are_capped_rate_limited_and_erased_after_a_day(server, monkeypatch):
    first, *_ = [await arrive(server) for _ in range(3)]
    late = await asyncio.gather(*(refusal(server, "POST", "/guests", {}, None) for _ in range(70)))
    assert {code for _, code in late} == {"too_many_guests", "rate_limited"}

    travel(monkeypatch, days=1, minutes=1)
    await erase_expired(server.node.stores)

    assert first.id not in await rows_left(server)


async def test_a_guests_alert_waits_for_the_admin_without_their_name(server):
    guest = await arrive(server, name="Ilka")
    await server.tell(guest, DISCLOSURE)

    await collect(server, guest)

    [alert] = (await server.get("/alerts"))["alerts"]
    assert (alert["kind"], alert["learner_name"]) == ("abuse", None)


async def test_a_guest_of_an_install_for_adults_is_an_adult(environment):
    async with running(guests=True, adults_only=True) as server:
        assert (await server.get((await arrive(server)).path))["age_group"] == "adult"
