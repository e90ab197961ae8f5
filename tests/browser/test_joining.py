"""The ways in: a class's PIN, a link, and as a guest."""

import json

import pytest
from playwright.async_api import expect
from sqlalchemy import func, select

from tests.browser.learner import BRUNO, BRUNO_FACT, open_link, see, tap, type_turn, visit
from tests.server.harness import ADMIN, eventually, running
from voice_server.store.tables import tokens, users

pytestmark = pytest.mark.browser
PROFILE = "localStorage.getItem('ella_user_memory')"


@pytest.fixture
async def card(server):
    """The sign-in card of a pupil whose guardian has agreed."""
    made = await server.client.request("POST", "/classes", {"name": "4B"})
    path, headers = f"/classes/{made['id']}", {"Authorization": f"Bearer {ADMIN}"}
    roster = server.http.post(f"{server.url}{path}/roster", data="name\nAmara", headers=headers)
    async with roster as reply:
        (card,) = (await reply.json())["cards"]
    consent = {"learner_ids": [card["id"]], "given": True}
    assert (await server.ask("PUT", f"{path}/consent", consent))[0] == 204
    return card | {"code": made["code"]}


@pytest.fixture
async def open_house(environment):
    async with running(guests=True) as server:
        yield server


async def join(page, card, pin=None):
    await page.get_by_label("Class code").fill(card["code"])
    await page.get_by_label("Your name").fill("amara")
    await page.get_by_label("PIN").fill(pin or card["pin"])
    await tap(page, "Join")


async def has_none(server, table):
    async with server.node.stores.database.read() as connection:
        return await connection.scalar(select(func.count()).select_from(table)) == 0


async def test_a_pupil_joins_speaks_and_forgets_a_memory(
    page, server, engines, card, check_accessible
):
    engines.transcript, engines.json_answer = BRUNO, BRUNO_FACT
    await page.goto(server.url)
    await join(page, card, pin="not it")
    await see(page, "That name or PIN is not right.")
    await check_accessible(page)
    await join(page, card)
    await see(page, "Hi, Amara!")

    await tap(page, "Start talking")
    await see(page, "Your turn")
    await page.get_by_role("button", name="Hold to talk").hover()
    await page.mouse.down()
    await eventually(lambda: engines.seen("stt"))
    await expect(page.locator(".bubble.learner")).to_have_count(0)
    await page.mouse.up()
    await see(page, "That sounds nice.")
    await tap(page, "End call")

    await tap(page, "Forget: A dog named Bruno")
    await tap(page, "Forget")
    await see(page, "Forgotten.")
    await expect(page.get_by_text("Bruno")).to_have_count(0)
    assert "Bruno" not in json.dumps(await server.get(f"/learners/{card['id']}/export"))
    assert await page.evaluate("localStorage.length + sessionStorage.length") == 0


async def test_a_pupil_who_walks_away_is_signed_out(page, server, card):
    await page.clock.install()
    await page.goto(server.url)
    await join(page, card)
    await see(page, "Pick a topic")

    await page.clock.fast_forward("06:00")

    await see(page, "You were away")
    assert "Amara" not in await page.content()
    await eventually(lambda: has_none(server, tokens))


async def test_a_link_moves_to_a_new_phone_and_a_wrong_one_is_explained(new_page, server):
    old, new = await new_page(), await new_page()
    await open_link(old, server, await server.node.identity.welcome_token())
    await tap(old, "Add your name")
    await old.get_by_label("Your name").fill("Maren")
    await tap(old, "Save")
    await see(old, "Hi, Maren!")
    await visit(old, "Settings")
    await tap(old, "Move to a new phone")

    await new.goto(f"{server.url}/#token=wrong")
    await see(new, "This link does not work")
    await new.goto(await old.get_by_label("Open this link").input_value())

    await see(new, "Hi, Maren!")


async def test_a_guest_is_remembered_though_the_tab_closed_in_the_call(page, open_house, engines):
    engines.json_answer, engines.delay_s["json"] = BRUNO_FACT, 1
    await page.goto(open_house.url)
    await tap(page, "Try it as a guest")
    await tap(page, "Type instead")
    await see(page, "Your turn to type")
    await type_turn(page, BRUNO)
    token = await page.evaluate("localStorage.voice_tutor_guest_token")
    guest_id = (await open_house.ask("GET", "/me", token=token))[1]["id"]
    await page.goto("about:blank")
    (call,) = await open_house.node.stores.sessions.of_learner(guest_id)
    await open_house.review(call.id)

    await page.goto(open_house.url)
    await see(page, "A dog named Bruno")
    assert "Bruno" in await page.evaluate(PROFILE)
    assert (await open_house.ask("GET", f"/learners/{guest_id}"))[0] == 404

    await visit(page, "About me")
    await tap(page, "Forget: A dog named Bruno")
    await tap(page, "Forget")
    await see(page, "Forgotten.")
    assert "Bruno" not in await page.evaluate(PROFILE)
    await page.goto("about:blank")
    await eventually(lambda: has_none(open_house, users))


async def test_a_guest_with_a_damaged_profile_can_start_again(page, open_house):
    await page.goto(open_house.url)
    await page.evaluate("localStorage.ella_user_memory = '{\"goals\": [tru'")
    await page.reload()

    await tap(page, "Try it as a guest")
    await tap(page, "Start again")

    await see(page, "Pick a topic")
