"""The command line, as real processes."""

import asyncio
import json
import re
import socket
import ssl
import subprocess

import aiohttp
import pytest
from imageio_ffmpeg import get_ffmpeg_exe

from tests.server.commands import command, serving
from tests.server.harness import fact, facts
from voice_server.cli.recordings import SAMPLE


async def test_a_phone_recording_is_heard_answered_and_remembered(
    environment, engines, monkeypatch
):
    monkeypatch.delenv("TUTOR_ADMIN_TOKEN")
    convert = [get_ffmpeg_exe(), "-v", "error", "-i", SAMPLE, "-ar", "44100", "-ac", "2", "a b.m4a"]
    await asyncio.to_thread(subprocess.run, convert, check=True)
    engines.transcript = "I have a cat named Mimi."
    engines.json_answer = facts(fact("pet", "a cat named Mimi", engines.transcript))

    async with serving() as (url, _):
        status, output = await command("call", "a b.m4a", "--url", url)
        async with aiohttp.ClientSession(url, raise_for_status=True) as http, http.get("/") as page:
            script = re.search(r'<script[^>]* src="([^"]+)"', await page.text())[1]
            (await http.get(script)).close()

    assert status == 0
    assert re.search(
        r"You: +I have a cat named Mimi\.\nTutor: .*pet: a cat named Mimi", output, re.S
    )


async def test_load_reports_gaps_and_leaves_no_learners(server):
    arguments = ("--calls=3", "--turns=1", "--every=1", "--json", "--url", server.url)

    status, output = await command("load", *arguments)

    figures = json.loads(re.search(r"\{.*\}", output)[0])
    assert (status, figures["turns"], figures["lost_reviews"], figures["errors"]) == (0, 3, 0, {})
    assert figures["gap_p50_ms"] > 0
    assert (await server.get("/admin/stats"))["users"] == []


async def test_lan_serves_https_that_its_own_authority_vouches_for(environment):
    async with (
        serving("--lan", "--host=127.0.0.1") as (url, token),
        aiohttp.ClientSession() as http,
    ):
        async with http.get(f"{url}/voice-tutor.crt", ssl=False) as download:
            trusting = ssl.create_default_context(cadata=await download.read())
        trusting.verify_flags |= ssl.VERIFY_X509_STRICT
        headers = {"Authorization": f"Bearer {token}"}
        async with http.get(f"{url}/me", ssl=trusting, headers=headers) as me:
            assert (me.url.scheme, me.status) == ("https", 200)


async def test_doctor_tries_each_engine_and_names_the_fix(environment, engines, monkeypatch):
    engines.key = "right"
    engines.json_answer = facts(fact("pet", "a dog named Bruno", "I have a dog named Bruno"))
    for stage, key in {"STT": "right", "LLM": "right", "TTS": "not-this-one"}.items():
        monkeypatch.setenv(f"TUTOR_{stage}_KEY", key)

    status, output = await command("doctor")

    (failure,) = [line for line in output.splitlines() if not line.startswith("ok")]
    assert status == 1
    assert "TUTOR_TTS_KEY" in failure
    assert "not-this-one" not in output


async def test_a_taken_port_is_named(environment):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, output = await command("serve", "--port", str(taken.getsockname()[1]))

    assert status == 1
    assert "in use" in output
    assert "--port" in output


@pytest.mark.parametrize(
    ("args", "settings", "named"),
    [
        (["call", "missing.wav"], {}, "missing.wav: there is no such file"),
        (["call", __file__], {}, "no sound could be read"),
        (["serve"], {"TUTOR_LLM_URL": "localhost"}, "TUTOR_LLM_URL"),
        (["serve", "--port=0"], {"DATABASE_URL": "mysql://x"}, "postgres://user"),
    ],
)
async def test_a_mistake_gets_one_line_that_names_it(
    environment, monkeypatch, args, settings, named
):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)

    status, output = await command(*args)

    assert (status, output.count("\n")) == (1, 1)
    assert named in output
