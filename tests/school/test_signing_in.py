import asyncio
from collections import Counter

from tests.school.world import PASSWORD, ok, open_room, refusal, rows_left, travel
from tests.server.harness import running


async def test_a_pupil_signs_in_however_they_type_and_can_sign_out(server):
    room = await open_room(server, "Inés García", "Łukasz Nowak", "Łukasz Wójcik")
    pin, room.code = room.cards["Inés García"]["pin"], f" {room.code[:3]}-{room.code[3:]}".lower()

    for typed in ("ines garcia", " INÉSGARCÍA ", "ines"):
        status, joined = await room.try_pin(typed, f"{pin[:3]} {pin[3:]}")
        assert (status, joined["id"]) == (200, room.cards["Inés García"]["id"])
    assert (await room.try_pin("lukasz nowak", room.cards["Łukasz Nowak"]["pin"]))[0] == 200
    assert (await room.try_pin("lukasz", room.cards["Łukasz Nowak"]["pin"]))[0] == 401
    token = joined["token"]
    assert (await ok(server, "GET", "/me", token=token))["class"] == {
        "name": "Class of okafor",
        "push_to_talk": True,
        "retention_days": 0,
        "minutes_left_today": None,
        "consent": True,
    }
    assert await refusal(server, "POST", "/me/link", token=token) == (403, "forbidden")
    await ok(server, "POST", "/sign-out", token=token)
    assert await refusal(server, "GET", "/me", token=token) == (401, "bad_token")
    assert f"'{pin}'" not in (stored := await rows_left(server)) and PASSWORD not in stored


async def test_guessing_stops_on_every_node_for_that_name_alone_and_reveals_nothing(server):
    room = await open_room(server, "Ana", "Tom")

    async with running() as other:
        answers = {
            name: await asyncio.gather(
                *(room.try_pin(name, "x", node) for node in (server, other) * 4)
            )
            for name in ("Ana", "Nobody")
        }

    known, unknown = (Counter(str(answer) for answer in each) for each in answers.values())
    assert known == unknown
    assert Counter(status for status, _ in answers["Ana"]) == {401: 5, 429: 3}
    assert (await room.try_pin("Ana", room.cards["Ana"]["pin"]))[0] == 429
    assert (await room.try_pin("Tom", room.cards["Tom"]["pin"]))[0] == 200


async def test_the_wait_ends_by_itself_or_with_a_new_pin(server, monkeypatch):
    room = await open_room(server, "Ana", "Tom")
    tom, old_pin = await room.join("Tom"), room.cards["Tom"]["pin"]
    await asyncio.gather(*(room.try_pin(name, "x") for name in ["Ana", "Tom"] * 5))

    reset = await ok(server, "POST", f"{room.path}/pins", {"learner_ids": [tom.id]}, room.token)

    assert (await room.try_pin("Tom", old_pin))[0] == 401
    assert (await room.try_pin("Tom", reset["cards"][0]["pin"]))[0] == 200
    assert await refusal(server, "GET", "/me", token=tom.token) == (401, "bad_token")
    travel(monkeypatch, seconds=31)
    assert (await room.try_pin("Ana", room.cards["Ana"]["pin"]))[0] == 200


async def test_tokens_of_pupils_and_teachers_expire(server, monkeypatch):
    room = await open_room(server, "Ana")
    ana = await room.join("Ana")

    travel(monkeypatch, hours=3)
    assert await refusal(server, "GET", "/me", token=ana.token) == (401, "bad_token")
    assert await room.names() == ["Ana"]
    travel(monkeypatch, hours=10)
    assert await refusal(server, "GET", "/classes", token=room.token) == (401, "bad_token")


async def test_a_teacher_is_signed_out_by_a_reset_and_their_class_outlives_them(server):
    room = await open_room(server, "Ana")
    theirs = f"/admin/teachers/{room.teacher_id}"

    password = (await ok(server, "POST", f"{theirs}/password"))["password"]
    assert await refusal(server, "GET", "/classes", token=room.token) == (401, "bad_token")
    token = (
        await ok(server, "POST", "/staff/sign-in", {"login": " OKAFOR", "password": password})
    )["token"]
    change = {"password": password, "new_password": "one of my very own"}
    token = (await ok(server, "POST", "/staff/password", change, token))["token"]
    assert (await ok(server, "GET", "/staff/me", token=token))["name"] == "Okafor"

    await ok(server, "DELETE", theirs)
    assert await refusal(server, "GET", "/classes", token=token) == (401, "bad_token")
    assert (await server.get(room.path))["teacher_id"] is None


async def test_a_link_for_a_new_phone_lasts_no_longer_than_the_old_one(server, monkeypatch):
    adult = await server.learner()
    brief = await ok(server, "POST", f"{adult.path}/tokens", {"expires_in": 60})
    links = [await ok(server, "POST", "/me/link", token=t) for t in (adult.token, brief["token"])]

    travel(monkeypatch, minutes=2)

    assert [(await server.ask("GET", "/me", token=new["token"]))[0] for new in links] == [200, 401]
