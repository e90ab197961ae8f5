"""Real Chromium, whose microphone is a WAV file that says something every few seconds."""

import shutil
import wave

import pytest
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import async_playwright, expect

from tests.server.harness import SPEECH, quiet

PHONE = {"width": 360, "height": 740}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--use-fake-device-for-media-stream",
]
# Axe would preload style sheets by inlining them, which the CSP refuses.
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": 0}
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def microphone(tmp_path_factory):
    path = tmp_path_factory.mktemp("browser") / "microphone.wav"
    with wave.open(str(path), "wb") as wav:
        wav.setparams((1, 2, 16_000, 0, "NONE", ""))
        wav.writeframes(quiet(1.5) + SPEECH + quiet(2.5))
    return path


@pytest.fixture
async def browser(microphone):
    if not (chromium := shutil.which("chromium")):
        pytest.fail("The browser tests need `chromium` on PATH.")
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(
            executable_path=chromium,
            args=[*FLAGS, f"--use-file-for-fake-audio-capture={microphone}"],
        )
        yield launched
        await launched.close()


@pytest.fixture
async def new_page(browser):
    """Opens a page on a fresh phone. A script error or a breach of the CSP fails the test."""
    faults = []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))

    async def open_page(**options):
        defaults = {"viewport": PHONE, "permissions": ["microphone"], "reduced_motion": "reduce"}
        context = await browser.new_context(**defaults | options)
        context.set_default_timeout(20_000)
        context.on("page", watch)
        return await context.new_page()

    yield open_page
    assert faults == []


@pytest.fixture
async def page(new_page):
    return await new_page()


@pytest.fixture
def check_accessible():
    """`await check_accessible(page)` fails on any serious or critical fault that axe finds."""

    async def check(page):
        found = (await Axe().run(page, options=AXE_OPTIONS)).response["violations"]
        assert [
            (fault["id"], [node["html"] for node in fault["nodes"]])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ] == []

    return check
