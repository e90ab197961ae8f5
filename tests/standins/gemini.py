"""A scriptable Gemini Developer API on loopback.

It follows the SDK's source and public reports, not Google's service. The status of a refused
trailing model turn and of an unknown model are guesses.
"""

import base64
import json

from aiohttp import web

from tests.standins.base import Fault, StandIn, event


def candidate(*parts, finish=None):
    content = {"content": {"role": "model", "parts": list(parts)}} if parts else {}
    return {"candidates": [content | ({"finishReason": finish} if finish else {})]}


def audio(data, mime_type="audio/L16;codec=pcm;rate=24000"):
    return {"inlineData": {"mimeType": mime_type, "data": base64.b64encode(data).decode()}}


def error(status, message, *details):
    return Fault(status, {"error": {"code": status, "message": message, "details": list(details)}})


class GeminiStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.key = "gemini-test-key"

    @property
    def url(self):
        return self.origin

    @property
    def environment(self):
        """Settings that point every stage of a server here."""
        return {
            "TUTOR_ENGINE": "gemini",
            "GEMINI_API_KEY": self.key,
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "NO_PROXY": "127.0.0.1",
        }

    def routes(self):
        return [web.post("/v1beta/models/{model}:{method}", self._generate)]

    async def _generate(self, request):
        body = await request.json()
        parts = [part for content in body.get("contents", []) for part in content["parts"]]
        streamed = request.match_info["method"] == "streamGenerateContent"
        if "responseModalities" in body.get("generationConfig", {}):
            stage = "tts"
        elif any("inlineData" in part for part in parts):
            stage = "stt"
        else:
            stage = "llm" if streamed else "json"

        def chunks():
            said = self._say(stage, body, parts)
            if streamed:
                return [*(event(candidate(part)) for part in said), event(candidate(finish="STOP"))]
            return [json.dumps(candidate(*said, finish="STOP")).encode()]

        content_type = "text/event-stream" if streamed else "application/json"
        refusal = self._refusal(request, body)
        return await self.answer(request, stage, body, content_type, chunks, refusal)

    def _say(self, stage, body, parts):
        if stage == "tts":
            return [audio(chunk) for chunk in self.speech(parts[0]["text"])]
        if stage == "llm":
            return [{"text": token} for token in self.next_tokens(body)]
        return [{"text": self.next_transcript() if stage == "stt" else self.next_json(body)}]

    def _refusal(self, request, body):
        model = request.match_info["model"]
        if request.headers.get("x-goog-api-key") != self.key:
            return error(400, "API key not valid. Please pass a valid API key.")
        if not model.startswith("gemini-"):
            return error(404, f"models/{model} is not found for API version v1beta")
        if int(request.headers.get("X-Server-Timeout", 10)) < 10:
            return error(400, "The deadline is too short.")
        if not body.get("contents") or body["contents"][-1]["role"] == "model":
            return error(400, "Requests must end with a user turn.")
        if model == "gemini-3.8-flash" and "MINIMAL" in json.dumps(body["generationConfig"]):
            return error(400, "Thinking level MINIMAL is not supported for this model.")
        return None
