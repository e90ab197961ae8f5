"""What a learner can see and change outside a call."""

import json

import pytest
from playwright.async_api import expect

from tests.browser.learner import BRUNO, BRUNO_FACT, open_link, see, tap, visit

pytestmark = pytest.mark.browser
STORY = [
    BRUNO,
    *["Yesterday I go to the market with my sister because we wanted to cook for our friends."] * 6,
]


async def press(page, name):
    """Reaches a control with the Tab key alone, and presses Enter."""
    for _ in range(60):
        await page.keyboard.press("Tab")
        label = await page.evaluate(
            "document.activeElement.ariaLabel ?? document.activeElement.textContent"
        )
        if label == name:
            return await page.keyboard.press("Enter")
    return pytest.fail(f"The keyboard does not reach {name!r}.")


@pytest.fixture
async def ilka(server, engines):
    """A learner who has had one call."""
    engines.json_answer = BRUNO_FACT
    learner = await server.learner("Ilka <b>")
    await server.tell(learner, *STORY)
    return learner


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1280)])
async def test_every_screen_is_accessible_and_fits(
    new_page, server, ilka, check_accessible, scheme, width
):
    page = await new_page(color_scheme=scheme, viewport={"width": width, "height": 740})
    await open_link(page, server, ilka.token)
    for link, text in [
        ("Home", "Hi, Ilka <b>!"),
        ("About me", "My pets"),
        ("your call on", "To practise"),
        ("Progress", "My calls"),
        ("Settings", "My tutor"),
    ]:
        await page.get_by_role("link", name=link).first.click()
        await see(page, text)
        await check_accessible(page)
        assert await page.evaluate("document.documentElement.scrollWidth") <= width


async def test_memories_and_goals_are_changed_by_keyboard(page, server, ilka):
    await open_link(page, server, ilka.token)
    await press(page, "Travel")
    await see(page, "English for travel")
    await press(page, "About me")
    await see(page, "My pets")

    await press(page, "Fix: A dog named Bruno")
    await page.get_by_label("What is right?").fill("a dog named Rocky")
    await page.keyboard.press("Enter")
    await see(page, "A dog named Rocky")
    await press(page, "Add a goal")
    await page.get_by_role("textbox", name="My goal").fill("talk about my diabetes")
    await page.keyboard.press("Enter")
    await see(page, "That is private")
    await page.get_by_role("textbox", name="My goal").fill("IELTS")
    await page.get_by_label("By when?").fill("2040-05-31")
    await press(page, "Save")

    await see(page, "IELTS · 31 May 2040")
    assert await server.remembered(ilka, "pet") == ["a dog named Rocky"]


async def test_a_call_is_undone_and_the_data_exported_and_erased(page, server, ilka):
    await open_link(page, server, ilka.token)
    await visit(page, "Progress")
    await page.get_by_role("link", name="A talk").click()
    await tap(page, "Forget this whole call")
    await tap(page, "Forget it all")
    await see(page, "Nothing new from this call.")

    await visit(page, "Settings")
    await page.get_by_label("Slow", exact=True).check()
    await see(page, "Saved.")
    async with page.expect_download() as download:
        await tap(page, "Download my data")
    profile = json.loads((await (await download.value).path()).read_text())["profile"]
    assert profile["style_signals"]["preferred_pace"] == "slow"
    assert profile["personal_facts"]["pets"] == []

    await tap(page, "Erase everything")
    await tap(page.get_by_role("dialog"), "Erase everything")
    await see(page, "Everything is erased.")
    assert (await server.ask("GET", ilka.path))[0] == 404
    assert await page.evaluate("localStorage.length") == 0


async def test_a_failed_screen_can_be_retried(page, server, ilka):
    await open_link(page, server, ilka.token)
    await page.route("**/learners/*/memory", lambda route: route.abort(), times=1)

    await visit(page, "About me")
    await expect(page.get_by_role("alert")).to_contain_text("We cannot connect")
    await tap(page, "Try again")

    await see(page, "A dog named Bruno")
