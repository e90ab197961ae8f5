import hmac
import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from sqlalchemy import select

from tests.school.world import DISCLOSURE, ok, open_room, rows_left, start_call, travel
from tests.server.harness import eventually, learner_turns, running
from voice_server.store import transcripts
from voice_server.store.tables import alerts
from voice_server.store.upkeep import erase_expired

SECRET = "the webhook's signing secret"
ASIDE = "We had pancakes for breakfast and then we all went down to the river to look at the boats."
SAID = f"{ASIDE} {DISCLOSURE}"


async def by_socket(server, pupil):
    async with server.socket() as socket:
        await socket.send_json({"type": "start", "token": pupil.token, "audio": "none"})
        await socket.send_json({"type": "text", "text": SAID})
        await eventually(lambda: server.node.stores.alerts.count_open(None))


async def by_rest(server, pupil):
    await ok(server, "POST", f"{await start_call(server, pupil)}/turn", {"text": SAID})


async def by_own_history(server, pupil):
    for texts in ([SAID], [SAID, "Can we talk about football?"]):
        body = {"learner_id": pupil.id, "turns": learner_turns(*texts)}
        await ok(server, "POST", "/llm/conversation-turn", body)


async def by_analysis(server, pupil):
    await server.tell(pupil, SAID)


async def by_own_history_then_analysis(server, pupil):
    await by_own_history(server, pupil)
    await by_analysis(server, pupil)


@pytest.mark.parametrize(
    "disclose", [by_socket, by_rest, by_own_history, by_analysis, by_own_history_then_analysis]
)
async def test_a_disclosure_raises_one_alert_with_just_the_excerpt(server, disclose):
    room = await open_room(server, "Ana")

    await disclose(server, await room.join("Ana"))

    [alert] = (await room.get("/alerts"))["alerts"]
    assert (alert["kind"], alert["learner_name"]) == ("abuse", "Ana")
    assert "uncle hits me" in alert["excerpt"] and "pancakes" not in alert["excerpt"]


async def test_a_turn_that_is_rewritten_keeps_its_one_alert(server):
    learner, stores = await server.learner(), server.node.stores
    await by_rest(server, learner)
    [session] = await stores.sessions.of_learner(learner.id)
    said = (await stores.sessions.transcript(session.id))[1]
    longer = said.model_copy(update={"notes": said.notes | {"excerpt": "and more"}})

    async with stores.database.write() as connection:
        await transcripts.write(connection, [(session.id, 1, longer)])

    assert [alert["excerpt"] for alert in (await server.get("/alerts"))["alerts"]] == ["and more"]


async def test_an_alert_is_handled_exported_and_erased_after_thirty_days(server, monkeypatch):
    room = await open_room(server, "Ana")
    ana = await room.join("Ana")
    await by_analysis(server, ana)
    await by_analysis(server, await server.learner())
    assert (await server.get("/staff/me"))["open_alerts"] == 2
    [alert] = (await room.get("/alerts"))["alerts"]

    await ok(server, "POST", f"/alerts/{alert['id']}/handled", token=room.token)

    assert (await room.get("/staff/me"))["open_alerts"] == 0
    assert (await server.get(f"{ana.path}/export"))["alerts"][0]["handled_by"] == "Okafor"
    travel(monkeypatch, days=30, minutes=1)
    await erase_expired(server.node.stores)
    assert "uncle" not in await rows_left(server)


async def test_the_webhook_is_signed_retried_and_accepted_once_across_nodes(environment):
    posts, statuses = [], [500, 307]

    async def receive(request):
        posts.append((request.path, request.headers, await request.read()))
        return web.Response(status=statuses.pop(0) if statuses else 204, headers={"Location": "/x"})

    app = web.Application()
    app.router.add_post("/{any}", receive)
    async with TestServer(app) as receiver:
        hook = {
            "alert_webhook_url": str(receiver.make_url("/hook")),
            "alert_webhook_secret": SECRET,
        }
        async with running(**hook) as server, running(**hook):
            await by_analysis(server, await server.learner("Ilka"))
            await eventually(lambda: len(posts) == 3)
            await by_analysis(server, await server.learner("Omar"))
            await eventually(lambda: len(posts) == 4)
            await eventually(lambda: nothing_to_send(server))

    sent = [json.loads(body) for _, _, body in posts]
    assert [alert["learner_name"] for alert in sent] == ["Ilka", "Ilka", "Ilka", "Omar"]
    for path, headers, body in posts:
        signed = f"{headers['X-Tutor-Timestamp']}.".encode() + body
        assert headers["X-Tutor-Signature"] == hmac.digest(SECRET.encode(), signed, "sha256").hex()
        assert path == "/hook"


async def nothing_to_send(server):
    async with server.node.stores.database.read() as connection:
        return not any(await connection.scalars(select(alerts.c.send_at)))


async def test_reads_by_anyone_but_the_pupil_are_logged_and_shown_to_them(server):
    room = await open_room(server, "Ana")
    ana = await room.join("Ana")

    await ok(server, "GET", f"{ana.path}/profile", token=ana.token)
    for path in ("/admin/stats", "/admin/stats?sort=level", f"{ana.path}/memory"):
        await room.get(path)
    await ok(server, "GET", "/admin/stats.csv")

    for path in ("reads", "export"):
        reads = (await ok(server, "GET", f"{ana.path}/{path}", token=ana.token))["reads"]
        assert [(read["reader"], read["what"]) for read in reads] == [
            ("Admin", "results file"),
            ("Okafor", "memory"),
            ("Okafor", "results"),
        ]
