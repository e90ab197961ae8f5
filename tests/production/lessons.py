"""Short lessons whose every turn holds a word of its own, so that it can be traced."""

import json
import re

from tests.server.harness import SPEECH, fact, facts, quiet
from tests.standins.openai import OpenAIStandIn
from voice_server.call import protocol

WORD = re.compile(r"zo[a-z]{8}ik", re.IGNORECASE)


def new_word(random):
    syllables = (random.choice("bdfgklmnprtv") + random.choice("aeiou") for _ in range(4))
    return f"zo{''.join(syllables)}ik"


def words_in(value):
    return {word.lower() for word in WORD.findall(json.dumps(value, default=str))}


def sentence(word):
    return f"I really like {word} very much."


class TracingEngines(OpenAIStandIn):
    """Hears the word that is hidden in the audio, and proposes each word as a liking."""

    def __init__(self):
        super().__init__()
        self.json_answer = self._likings
        self.speech_s_per_character = 0.002

    async def answer(self, request, stage, body, content_type, make_chunks, refusal=None):
        def heard():
            hidden = WORD.search(body["file"].decode("latin-1"))
            return [json.dumps({"text": sentence(hidden[0]) if hidden else ""}).encode()]

        chunks = heard if stage == "stt" else make_chunks
        return await super().answer(request, stage, body, content_type, chunks, refusal)

    @staticmethod
    def _likings(body):
        said = [line for line in body["messages"][-1]["content"].splitlines() if line[:2] == "L:"]
        return facts(*(fact("like", word, sentence(word)) for word in sorted(words_in(said))))


async def say(call, word, *, spoken):
    """One turn of a push-to-talk call, and its answer."""
    if spoken:
        middle = len(SPEECH) // 4 * 2
        await call.send(quiet(0.1) + SPEECH[:middle] + word.encode() + SPEECH[middle:] + quiet(0.1))
        await call.send(protocol.Commit())
    else:
        await call.send(protocol.Text(text=sentence(word)))
    while (reply := await call.next_reply()).heard is None and not call.errors:
        pass  # The opener, or the answer that a resumed call still owed.
    return reply
