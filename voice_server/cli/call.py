"""`voice-tutor call`: a real call, with audio files for the learner's turns."""

import asyncio
from argparse import Namespace
from pathlib import Path
from time import monotonic
from typing import Any

from voice_server.call import protocol
from voice_server.cli.access import connect
from voice_server.cli.recordings import read_turn
from voice_server.client import Call, Client, ClientError, Reply
from voice_server.engines.protocols import SPEAKING_RATE
from voice_server.engines.wire_audio import wav_file
from voice_server.errors import SetupError
from voice_server.settings import Settings

_ANSWER_WAIT_S = 60
_REVIEW_WAIT_S = 90


def run(args: Namespace, settings: Settings) -> None:
    asyncio.run(_call(args, settings))


async def _call(args: Namespace, settings: Settings) -> None:
    turns = [(path, await read_turn(path)) for path in args.files]
    async with connect(args, settings, "welcome") as client:
        token = await _learner_token(client)
        options = {"push_to_talk": True, "topic": args.topic}
        async with client.call(token, on_message=_show_notice, **options) as call:
            speech = await _hear_out(call)
            for path, pcm in turns:
                if not call.ended and await _say(call, path, pcm):
                    speech += await _hear_out(call)
            await call.hang_up()
        if args.save:
            _save(args.save, speech)
        try:
            async with asyncio.timeout(_REVIEW_WAIT_S):
                _show_review(await client.review(call.session_id))
        except TimeoutError:
            print("The call is stored, but not yet reviewed. Is a worker running?")


async def _learner_token(client: Client) -> str | None:
    """With the admin's token, every call is the same learner's, so that it is remembered."""
    try:
        return (await client.create_learner("Friend", external_id="voice-tutor:call"))[1]
    except ClientError as error:
        if error.code != "forbidden":
            raise
        return None  # The client's own token is a learner's.


async def _say(call: Call, path: Path, pcm: bytes) -> bool:
    call.errors.clear()
    await call.stream(pcm)
    await call.send(protocol.Commit())
    await call.until(lambda: bool(call.replies or call.replying or call.errors))
    if silent := any(error.code == "no_speech" for error in call.errors):
        print(f"       (No speech was heard in {path}.)")
    return not silent


async def _hear_out(call: Call) -> bytes:
    try:
        reply: Reply = await asyncio.wait_for(call.next_reply(), _ANSWER_WAIT_S)
    except TimeoutError:
        raise SetupError("The tutor did not answer. Run `voice-tutor doctor`.") from None
    print(f"Tutor: {reply.text}", flush=True)
    await asyncio.sleep(call.playback_ends_at - monotonic())
    return bytes(reply.audio)


def _show_notice(message: protocol.ServerMessage) -> None:
    match message:
        case protocol.Heard(text=text):
            print(f"You:   {text}", flush=True)
        case protocol.Queued(position=position):
            print(f"       (The tutor is busy. You are number {position} in the queue.)")
        case protocol.Error(code="engine_failed", message=cause):
            print(f"       ({cause})")


def _save(path: Path, speech: bytes) -> None:
    try:
        path.write_bytes(wav_file(speech, SPEAKING_RATE))
    except OSError as error:
        raise SetupError(f"Cannot write {path} ({error.strerror}). Check --save.") from None


def _show_review(session: dict[str, Any]) -> None:
    if session["status"] == "failed":
        raise SetupError(f"The review failed: {session['failure']}")
    changes = session["report"]["remembered"]
    print("\nRemembered:" if changes else "\nRemembered: nothing new.")
    for change in changes:
        by = f", by {change['deadline']}" if change["deadline"] else ""
        how = "" if change["op"] == "add" else f" ({change['op']})"
        print(f"  {change['kind']}: {change['value']}{by}{how}")
