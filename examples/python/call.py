"""Links a learner, speaks one turn from an audio file, and prints what was remembered.

TUTOR_APP_KEY=vt_… python examples/python/call.py turn.wav
"""

import asyncio
import os
import sys
from pathlib import Path

from voice_server.audio_files import read_audio
from voice_server.call.protocol import Commit, Played
from voice_server.client import Call, Client, ClientError
from voice_server.errors import Refusal

BYTES_PER_MS = 48  # Of the tutor's 24 kHz, 16-bit audio.


async def listen(call: Call) -> None:
    reply = await call.next_reply()
    if reply.heard:
        print("You:", reply.heard)
    print("Tutor:", reply.text)
    # An app would play `reply.audio` first.
    await call.send(Played(reply=reply.id, ms=len(reply.audio) / BYTES_PER_MS))


async def main(url: str, app_key: str, recording: Path) -> None:
    pcm = await read_audio(recording)
    async with Client(url, app_key) as client:
        _, token = await client.create_learner("Sam", external_id="python-example", expires_in=3600)
        async with client.call(token, push_to_talk=True) as call:
            await listen(call)
            await call.stream(pcm)
            await call.send(Commit())
            await asyncio.wait_for(listen(call), 60)  # A recording with no words gets no reply.
            await call.hang_up()
        session = await client.review(call.session_id, token=token)
    if session["failure"]:
        sys.exit(session["failure"])
    for change in session["report"]["remembered"]:
        print(f"Remembered ({change['kind']}): {change['value']}")


if __name__ == "__main__":
    if len(sys.argv) != 2 or "TUTOR_APP_KEY" not in os.environ:
        sys.exit(__doc__)
    url = os.environ.get("TUTOR_URL", "http://127.0.0.1:8000")
    try:
        asyncio.run(main(url, os.environ["TUTOR_APP_KEY"], Path(sys.argv[1])))
    except (ClientError, Refusal) as error:
        sys.exit(f"{error.code}: {error}")
