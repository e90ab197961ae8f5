"""The teacher's dashboard in real Chromium."""

from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.browser.learner import see, tap, visit
from tests.school.world import BRUNO, DISCLOSURE, PASSWORD, add_teacher, ok, open_room
from tests.server.harness import ADMIN, Pupil, fact, facts

pytestmark = pytest.mark.browser
DESKTOP = {"width": 1200, "height": 800}
CRICKET = "I like cricket."
ROSTER = "Year 5;;\r\nSurname;First name;Consent\r\nGarcía;Inés;yes\r\nLee;<b>Tom;\r\n"


async def tell_of_bruno(server, engines, pupil):
    engines.json_answer = facts(
        fact("pet", "a dog named Bruno", BRUNO), fact("like", "cricket", CRICKET)
    )
    await server.tell(pupil, BRUNO, CRICKET)


async def open_dashboard(page, server, token):
    await page.goto(f"{server.url}/teacher#token={token}")
    await expect(page.get_by_role("heading", name="Classes")).to_be_visible()


async def test_a_teacher_goes_from_a_roster_to_that_pupils_pill(
    server, engines, new_page, check_accessible
):
    await add_teacher(server, "okafor")
    page = await new_page(viewport=DESKTOP)
    await page.goto(f"{server.url}/teacher")
    await page.get_by_label("Login").fill("okafor")
    await page.get_by_label("Password").fill(PASSWORD)
    await check_accessible(page)
    await tap(page, "Sign in")
    await tap(page, "New class")
    await page.get_by_label("Class name").fill("Year 5 Maple")
    await tap(page, "Make the class")

    saved = {"name": "year5.csv", "mimeType": "text/csv", "buffer": ROSTER.encode("cp1252")}
    await page.get_by_label("From a spreadsheet").set_input_files(saved)
    await tap(page, "Preview")
    await see(page, "2 new pupils")
    await check_accessible(page)
    await tap(page, "Import")
    card = page.locator(".sign-in-card", has_text="Inés García")
    await expect(card).to_be_visible()
    _, code, name, pin = await card.locator("dd").all_inner_texts()
    joined = await ok(server, "POST", "/join", {"class_code": code, "name": name, "pin": pin}, None)
    await tell_of_bruno(server, engines, Pupil(joined["id"], joined["token"]))

    await visit(page, "Results")
    await see(page, "1 pupil cannot call")
    await see(page, "<b>Tom Lee")
    pill = page.get_by_role("button", name="has a dog named Bruno, likes cricket")
    panel = page.get_by_role("tooltip")
    await pill.hover()
    await expect(panel).to_contain_text("a dog named Bruno")
    await check_accessible(page)
    await page.mouse.move(0, 0)
    await expect(panel).to_be_hidden()
    await page.get_by_role("link", name="Inés García").focus()
    await page.keyboard.press("Tab")
    await expect(panel).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(panel).to_be_hidden()

    await page.get_by_label("Search by name").fill("ines")
    await see(page, "1–1 of 1")
    async with page.expect_download() as started:
        await tap(page, "Export CSV")
    exported = Path(await (await started.value).path()).read_text("utf-8-sig")  # noqa: ASYNC240
    assert "Inés García" in exported and "Tom" not in exported


async def test_a_teacher_runs_the_class_from_a_phone(server, engines, new_page, check_accessible):
    room = await open_room(server, "Ana", consent="no", retention_days=7)
    ana, page = await room.join("Ana"), await new_page(has_touch=True, color_scheme="dark")
    await open_dashboard(page, server, room.token)
    await page.get_by_role("link", name="Class of okafor").click()

    await visit(page, "Pupils")
    await page.get_by_label("consent for Ana").check()
    await see(page, "Consent recorded")
    await tell_of_bruno(server, engines, ana)
    await server.tell(ana, DISCLOSURE)

    await visit(page, "Tomorrow")
    await tap(page, "Assign a topic or words")
    await page.get_by_role("combobox", name="Topic").fill("Volcanoes")
    await tap(page, "Assign")
    await see(page, "On their cards since")
    await check_accessible(page)
    assert (await server.get(f"{ana.path}/topics"))["cards"][0]["title"] == "Volcanoes"

    await visit(page, "Settings")
    await page.get_by_label("Minutes a day").fill("15")
    await tap(page, "Save")
    await see(page, "Saved.")
    rules = await server.get(room.path)
    assert (rules["daily_minutes"], rules["retention_days"], rules["push_to_talk"]) == (15, 7, True)

    await visit(page, "Results")
    await page.get_by_role("button", name="has a dog").tap()
    await expect(page.get_by_role("tooltip")).to_contain_text("cricket")
    await page.get_by_role("heading", level=1).tap()
    await expect(page.get_by_role("tooltip")).to_be_hidden()

    await visit(page, "Ana")
    await tap(page, "Forget cricket")
    await tap(page, "Forget")
    await expect(page.get_by_role("button", name="Forget cricket")).to_be_hidden()
    await page.locator(".shared > summary").last.click()
    await page.get_by_text("Transcript, kept until").click()
    await see(page, BRUNO)
    await expect(page.get_by_text(CRICKET)).to_have_count(0)
    await check_accessible(page)

    await page.get_by_role("link", name="Alerts").click()
    await see(page, "uncle hits me")
    await check_accessible(page)
    await tap(page, "Mark as handled")
    await tap(page, "It is handled")
    await see(page, "Handled by Okafor")

    await tap(page, "Sign out")
    await see(page, "Teacher sign-in")
    assert (await server.ask("GET", "/classes", token=room.token))[0] == 401


async def test_the_admin_pages_through_everyone_and_hands_out_links_and_passwords(server, new_page):
    await open_room(server, *(f"Pupil {number:02}" for number in range(41)))
    page = await new_page(viewport=DESKTOP)
    await open_dashboard(page, server, ADMIN)
    assert ADMIN not in page.url

    await visit(page, "Learners")
    await tap(page, "Next")
    await see(page, "41–41 of 41")
    await tap(page, "Name")
    await expect(page.locator("tbody a").first).to_have_text("Pupil 40")

    await tap(page, "Invite an adult")
    await page.get_by_role("dialog").get_by_label("Name").fill("Zora")
    await page.keyboard.press("Enter")
    token = (await page.get_by_label("Link", exact=True).input_value()).partition("#token=")[2]
    assert (await ok(server, "GET", "/me", token=token))["name"] == "Zora"
    await tap(page, "Done")

    await visit(page, "Teachers")
    await page.get_by_role("button", name="New password").click()
    await tap(page, "Make a new password")
    password = await page.get_by_label("Password", exact=True).input_value()
    assert await ok(server, "POST", "/staff/sign-in", {"login": "okafor", "password": password})


async def test_a_page_that_fails_can_be_tried_again(server, page):
    await open_dashboard(page, server, ADMIN)
    await page.route("**/alerts", lambda route: route.abort(), times=1)

    await visit(page, "Alerts")
    await tap(page, "Try again")

    await see(page, "No alerts")
    await page.goto(f"{server.url}/teacher#token=not-a-token")
    await see(page, "no longer valid")
