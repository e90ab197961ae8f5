"""The programs in `examples/`, run against a real server."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.clients.relay import Relay
from tests.server.harness import SPEECH, fact, facts, quiet, running
from voice_server.call.live import LiveCall
from voice_server.engines.wire_audio import wav_file

HERE = Path(__file__).parent
EXAMPLES = HERE.parent.parent / "examples"
DART = ("dart", "--suppress-analytics")
SAID = "I have a dog named Bruno."
REMEMBERED = "Remembered (pet): a dog named Bruno"


@pytest.fixture
def recording(tmp_path, engines):
    engines.transcript = SAID
    engines.json_answer = facts(fact("pet", "a dog named Bruno", SAID))
    path = tmp_path / "turn.wav"
    path.write_bytes(wav_file(quiet(0.3) + SPEECH, 16_000))
    return path


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """A copy, since Dart writes into the package's folder."""
    if not shutil.which("dart"):
        pytest.skip("dart is not on PATH")
    folder = tmp_path_factory.mktemp("dart") / "voice_tutor"
    shutil.copytree(EXAMPLES / "dart", folder, ignore=shutil.ignore_patterns(".dart_tool"))
    shutil.copy(HERE / "interrupt.dart", folder / "bin")
    subprocess.run([*DART, "pub", "get", "--offline"], cwd=folder, check=True)
    return folder


@pytest.fixture
def dart(launch, package):
    return lambda *arguments, **variables: launch(*DART, *arguments, cwd=package, **variables)


async def access(server, url=None):
    key = await server.client.request("POST", "/admin/app-keys")
    return {"TUTOR_URL": url or server.url, "TUTOR_APP_KEY": key["token"]}


async def test_the_python_example_holds_a_call(server, launch, recording):
    script = EXAMPLES / "python" / "call.py"
    program = await launch(sys.executable, script, recording, **await access(server))

    assert await program.finish() == 0, program.output
    assert {f"You: {SAID}", REMEMBERED} <= set(program.lines)


def test_the_dart_package_passes_analysis(package):
    sdk = Path(shutil.which("dart")).resolve().parent.parent
    if (sdk / "conda-meta").exists() and not (sdk / "version").exists():
        pytest.skip("this conda build of Dart lacks the `version` file that its analyser reads")

    subprocess.run([*DART, "analyze"], cwd=package, check=True)


async def test_the_dart_program_in_the_guide_holds_a_call(server, dart, package, recording):
    guide = (EXAMPLES.parent / "docs/clients.md").read_text()
    (package / "bin/guide.dart").write_text(guide.split("```dart")[1].split("```")[0])
    program = await dart("run", "bin/guide.dart", server.url, (await server.learner()).token)

    assert await program.finish() == 0, program.output
    assert "a dog named Bruno" in program.lines[-1]


@pytest.mark.parametrize("options", [[], ["--push-to-talk"]], ids=["open", "push-to-talk"])
async def test_the_dart_program_calls_from_a_wav_file(server, dart, recording, options):
    program = await dart("run", "bin/call.dart", *options, recording, **await access(server))

    assert await program.finish() == 0, program.output
    assert {f"You: {SAID}", REMEMBERED} <= set(program.lines)
    assert sum(line.startswith("Tutor (") for line in program.lines) == 2
    assert "(0 ms of audio)" not in program.output


@pytest.mark.parametrize("trouble", ["cut", "silence", "redeploy"])
async def test_the_dart_program_resumes_the_same_call(server, engines, dart, recording, trouble):
    engines.speech_s_per_character = 0.03
    async with running(reviews=False) as first, Relay(first.url) as relay:
        variables = await access(server, relay.url)
        unheard = ["This goes into a dead line."] if trouble == "silence" else []
        turns = ["I like tea.", *unheard, recording]
        program = await dart("run", "bin/call.dart", *turns, **variables)
        await program.until("You: I like tea.")
        await program.until("Tutor")
        if trouble == "cut":
            relay.cut()
        elif trouble == "silence":
            relay.go_silent()
        else:
            relay.target_url = server.url
            await first.node.gateway.drain(lambda: 0)

        assert await program.finish() == 0, program.output

    assert {"Reconnecting", "Resumed", REMEMBERED} <= set(program.lines)
    (review,) = engines.seen("json")
    assert "I like tea." in str(review.body) and SAID in str(review.body)


async def test_a_line_that_drops_during_the_hang_up_still_ends_the_call(server, dart, monkeypatch):
    async with Relay(server.url) as relay:

        async def cut(call):
            await call.record.settled.wait()
            relay.cut()

        monkeypatch.setattr(LiveCall, "part", cut)
        program = await dart("run", "bin/call.dart", "Hi.", **await access(server, relay.url))

        assert await program.finish() == 0, program.output

    assert "Reconnecting" in program.lines and "Resumed" not in program.lines


async def test_the_dart_client_queues_reports_playback_and_interrupts(environment, engines, dart):
    engines.speech_s_per_character = 0.2
    engines.reply = "Good try. The past of go is went. Can you spell it?"
    async with running(reviews=False) as server:
        server.node.gateway._places._at_once = 1  # Only embedded engines have a queue.
        learner = await server.learner()
        command = ("run", "bin/interrupt.dart", learner.token)
        async with server.client.call((await server.learner()).token):
            leaver = await dart(*command, "--give-up", TUTOR_URL=server.url)
            await leaver.finish()
            program = await dart(*command, TUTOR_URL=server.url)
            await program.until("Queued")
        await program.finish()
        (session,) = (await server.get(f"{learner.path}/sessions"))["sessions"]
        turns = await server.transcript(session["session_id"])

    reply = ["ReplyStart", "ReplyEnd"]
    assert leaver.lines == ["Queued", "Problem", "Failed", "left_queue"]
    assert program.lines == ["Queued", "Ready", *reply, *["Flush", "Heard", *reply] * 2, "Ended"]
    assert ("tutor", "Good try.") in turns


async def test_the_dart_program_names_what_is_wrong(server, dart, tmp_path):
    (tmp_path / "song.wav").write_bytes(b"ID3 and so on, which is no WAV file")
    for turn, named in (("Hello.", "bad_token"), (tmp_path / "song.wav", "mono 16-bit")):
        program = await dart("run", "bin/call.dart", turn, TUTOR_URL=server.url, TUTOR_APP_KEY="x")

        assert await program.finish() == 1
        assert named in program.output
