"""Access and bad input: each gets an error that names the cause, and other calls go on."""

import pytest

from tests.server.harness import ADMIN, SPEECH, fact, facts, learner_turns, quiet, running
from tests.standins.gemini import GeminiStandIn
from voice_server import limits
from voice_server.call import protocol
from voice_server.client import ClientError
from voice_server.errors import SetupError
from voice_server.identity import Identity


async def first_answer(server, frame, **options):
    async with server.socket(**options) as socket:
        send = {dict: socket.send_json, str: socket.send_str, bytes: socket.send_bytes}[type(frame)]
        await send(frame)
        return await socket.receive_json()


@pytest.mark.parametrize(
    ("frame", "code", "named"),
    [
        ("{nope", "bad_json", "JSON"),
        ("", "bad_json", "JSON"),
        (b"\0\0", "start_first", "Audio"),
        ({"type": "text", "text": "Hi"}, "start_first", "start"),
        ({"type": "dance"}, "unknown_type", "type"),
        ({"type": "start"}, "bad_message", "token"),
        ({"type": "start", "token": "wrong"}, "bad_token", "token"),
        ({"type": "start", "token": ADMIN}, "forbidden", "learner's token"),
        ({"type": "start", "token": "t", "sample_rate": 12345}, "bad_message", "48000"),
        (bytes(limits.FRAME_BYTES + 1), "frame_too_large", "smaller"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_first_frame_is_refused_by_name(server, frame, code, named):
    error = await first_answer(server, frame)

    assert (error["type"], error["code"]) == ("error", code)
    assert named in error["message"]


async def test_null_for_an_optional_field_and_a_bare_plus_in_a_time_are_understood(server):
    learner = await server.learner(timezone=None, external_id=None)
    start = {"type": "start", "token": learner.token, "audio": None, "sample_rate": None}

    assert (await first_answer(server, start))["type"] == "ready"
    assert (await server.ask("GET", f"{learner.path}/profile?at=2028-01-01T00:00:00+05:30"))[
        0
    ] == 200


async def test_a_call_goes_on_after_a_bad_message(server):
    async with server.client.call((await server.learner()).token, audio="none") as call:
        await call.next_reply()
        await call._socket.send_str("{nope")
        await call._socket.send_json({"type": "text", "text": "x" * (limits.TURN_CHARS + 1)})

        assert (await call.type("I like tea.")).text
        assert [error.code for error in call.errors] == ["bad_json", "bad_message"]


async def test_an_oversized_frame_ends_the_call_and_loses_nothing(server):
    async with server.client.call((await server.learner()).token) as call:
        await call.next_reply()
        await call.type("I like tea.")
        await call.send(bytes(limits.FRAME_BYTES + 1))
        await call.until(lambda: call.ended)

    assert call.errors[0].code == "frame_too_large"
    assert (await server.review(call.session_id))["report"]["words"] == 3


async def test_only_our_own_and_listed_origins_may_call(environment):
    async with running(allowed_origins="https://app.example") as server:
        start = {"type": "start", "token": (await server.learner()).token}
        answers = [
            await first_answer(server, start, origin=origin)
            for origin in (server.url, "https://app.example", "https://other.example", "null")
        ]

    assert [answer.get("code") for answer in answers] == [None, None, *["origin_not_allowed"] * 2]


async def test_tokens_are_stored_hashed_and_can_expire_or_be_revoked(server):
    learner = await server.learner()
    app_key = (await server.client.request("POST", "/admin/app-keys"))["token"]
    _, second = await server.ask("POST", f"{learner.path}/tokens", token=app_key)
    expired = await server.node.stores.tokens.issue("learner", learner.id, lifetime_s=-1)

    await server.ask("DELETE", f"{learner.path}/tokens/{second['id']}", token=app_key)

    statuses = [
        (await server.ask("GET", f"{learner.path}/profile", token=token))[0]
        for token in (learner.token, second["token"], expired.token, app_key, None)
    ]
    assert statuses == [200, 401, 401, 403, 401]
    async with server.node.stores.database.read() as connection:
        stored = str((await connection.exec_driver_sql("SELECT * FROM tokens")).all())
    assert learner.token not in stored


async def test_an_app_key_erases_its_learners_but_cannot_claim_the_operators(server):
    issued = await server.client.request("POST", "/admin/app-keys")
    claim = {"name": "A", "age_group": "adult", "external_id": "voice-tutor:welcome"}
    learner = await server.learner()

    assert (await server.ask("POST", "/learners", claim, token=issued["token"]))[0] == 403
    assert (await server.ask("DELETE", learner.path, token=issued["token"]))[0] == 204
    assert [key["id"] for key in (await server.get("/admin/app-keys"))["keys"]] == [issued["id"]]


async def test_the_printed_link_is_the_same_learners_after_each_start(server):
    identity = Identity(server.node.settings, server.node.stores)
    links = [await identity.welcome_token() for _ in range(2)]
    assert (await server.get("/admin/stats"))["users"] == []

    first, second = [(await server.ask("GET", "/me", token=link))[1] for link in links]

    assert first["id"] == second["id"]
    assert (await server.ask("GET", "/admin/stats", token=links[0]))[0] == 403


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/learners", {"name": "A"}, "age_group"),
        ("/learners", {"name": " ", "age_group": "adult"}, "name"),
        ("/learners", {"name": "A", "age_group": "adult", "timezone": "Mars"}, "timezone"),
        ("/llm/judge", {"turns": learner_turns("Hi")}, "learner_id"),
        (
            "/llm/judge",
            {"learner_id": "x", "turns": learner_turns("Hi"), "ended_at": "2199-01-01T00:00Z"},
            "ended_at",
        ),
        (
            "/llm/judge",
            {"learner_id": "x", "turns": learner_turns("secret " * 999)},
            "turns.0.text",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_an_invalid_request_names_the_field_and_echoes_nothing(server, path, body, field):
    status, refused = await server.ask("POST", path, body)

    assert status == 422
    assert refused["error"]["message"].startswith(f"{field}:")
    assert "secret" not in str(refused)


async def test_an_oversized_body_is_refused_with_or_without_a_stated_length(server):
    async def endless():
        for _ in range(5):
            yield b" " * (limits.REQUEST_BYTES // 4)

    headers = {"Authorization": f"Bearer {ADMIN}", "Content-Type": "application/json"}
    async with server.http.post(f"{server.url}/learners", data=endless(), headers=headers) as reply:
        assert reply.status == 413
    assert (await server.ask("POST", "/learners", {"name": "x" * limits.REQUEST_BYTES}))[0] == 413


async def test_a_minors_words_go_to_no_unmarked_service(environment, engines):
    async with running(tts_minors=False) as server:
        child = await server.learner(age_group="minor")
        body = {"learner_id": child.id, "turns": learner_turns("Hi")}
        paths = ("/session", "/llm/conversation-turn", "/llm/session-analysis")
        statuses = {(await server.ask("POST", path, body))[0] for path in paths}
        with pytest.raises(ClientError, match="TUTOR_TTS_MINORS"):
            async with server.client.call(child.token):
                pass

    assert statuses == {403}
    assert engines.requests == []


@pytest.fixture
async def gemini(environment, monkeypatch):
    async with GeminiStandIn() as google:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", google.url)
        monkeypatch.setenv("GEMINI_API_KEY", google.key)
        google.settings = {"engine": "gemini"} | {
            f"{stage}_{part}": None for stage in ("stt", "llm", "tts") for part in ("url", "model")
        }
        yield google


async def test_a_gemini_install_holds_a_call_and_refuses_minors(gemini):
    gemini.json_answer = facts(fact("like", "tea", "I like tea"))
    gemini.transcript = "I like tea."
    async with running(**gemini.settings) as server:
        learner = await server.learner()
        async with server.client.call(learner.token, push_to_talk=True) as call:
            await call.next_reply()
            await call.send(quiet(2) + SPEECH)
            await call.send(protocol.Commit())
            reply = await call.next_reply()
            await call.hang_up()
        await server.review(call.session_id)

        assert (reply.heard, bool(reply.audio)) == ("I like tea.", True)
        assert await server.remembered(learner, "like") == ["tea"]
        with pytest.raises(ClientError, match="terms"):
            await server.learner(age_group="minor")


async def test_an_install_with_minors_refuses_gemini_and_a_mere_key_sends_nothing(gemini):
    async with running() as server:
        await server.tell(await server.learner(age_group="minor"), "I like tea.")

    with pytest.raises(SetupError, match="minors"):
        async with running(**gemini.settings):
            pass
    assert gemini.requests == []
