"""A scriptable OpenAI-compatible service on loopback."""

import json

from aiohttp import web

from tests.standins.base import Fault, StandIn, event

DONE = b"data: [DONE]\n\n"


def delta(content=None, finish=None, **fields):
    return event({"choices": [{"delta": {"content": content, **fields}, "finish_reason": finish}]})


def completion(content, finish="stop"):
    return {"choices": [{"message": {"content": content}, "finish_reason": finish}]}


class OpenAIStandIn(StandIn):
    @property
    def url(self):
        return f"{self.origin}/v1"

    @property
    def environment(self):
        """Settings that point every stage of a server here, allowed for minors."""
        return {
            f"TUTOR_{stage}_{part}": value
            for stage in ("STT", "LLM", "TTS")
            for part, value in {"URL": self.url, "MODEL": "standin", "MINORS": "true"}.items()
        }

    def routes(self):
        return [
            web.post("/v1/audio/transcriptions", self._transcribe),
            web.post("/v1/chat/completions", self._chat),
            web.post("/v1/audio/speech", self._speak),
            web.get("/v1/models", self._models),
        ]

    async def _transcribe(self, request):
        form = dict(await request.post())
        with form["file"].file as upload:
            body = form | {"file": upload.read(), "filename": form["file"].filename}

        def transcript():
            return [json.dumps({"text": self.next_transcript()}).encode()]

        return await self._answer(request, "stt", body, "application/json", transcript)

    async def _chat(self, request):
        body = await request.json()

        def events():
            return [*map(delta, self.next_tokens(body)), delta(finish="stop"), DONE]

        def whole():
            return [json.dumps(completion(self.next_json(body))).encode()]

        if body.get("stream"):
            return await self._answer(request, "llm", body, "text/event-stream", events)
        return await self._answer(request, "json", body, "application/json", whole)

    async def _speak(self, request):
        body = await request.json()
        return await self._answer(
            request, "tts", body, "audio/pcm", lambda: self.speech(body["input"])
        )

    async def _models(self, request):
        listing = b'{"data": [{"id": "standin"}]}'
        return await self._answer(request, "models", {}, "application/json", lambda: [listing])

    async def _answer(self, request, *answer):
        given = request.headers.get("Authorization")
        refusal = Fault(401, {"error": {"message": f"Incorrect API key: {given}"}})
        wrong_key = self.key and given != f"Bearer {self.key}"
        return await self.answer(request, *answer, refusal=refusal if wrong_key else None)
