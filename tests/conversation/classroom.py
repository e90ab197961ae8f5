"""A tutor with a scripted model, and a call that can be driven one turn at a time."""

from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count

from memory.profile import Profile
from memory.transcript import Speech, Turn
from voice_server.conversation.tutor import Tutor
from voice_server.prompt_files import PromptFiles

NOW = datetime(2027, 3, 1, 10, tzinfo=UTC)  # A Monday.
LAST_CALL = NOW - timedelta(days=2)
ANSWER = "We had a picnic near the lake with my sister."


class Model:
    def __init__(self):
        self.reset()

    def reset(self):
        self.script, self.requests, self.warmed, self.sent = [], [], [], ""
        self.is_running = False
        self._numbers = count(1)

    async def stream(self, messages, *, max_tokens, temperature=0.7):
        self.requests.append(list(messages))
        number = next(self._numbers)
        text = self.script.pop(0) if self.script else f"Fine {number}. Was it like day {number}?"
        self.is_running, self.sent = True, ""
        try:
            for at in range(0, len(text), 3):
                self.sent += text[at : at + 3]
                yield text[at : at + 3]
        finally:
            self.is_running = False

    async def warm(self, messages):
        self.warmed = list(messages)


@cache
def _shared():
    model = Model()
    return Tutor(model, PromptFiles()), model


def entry(value, at=LAST_CALL, **more):
    return {"id": "0" * 8, "value": value, "session_id": None, "learned_at": at, **more}


def returning(level="A2", *, weaknesses=(), pets=(), style=None, **fields):
    return Profile.model_validate(
        {
            "level": {"speaking": level},
            "weaknesses": [entry(tag) for tag in weaknesses],
            "personal_facts": {"pets": [entry(pet) for pet in pets]},
            "style_signals": style or {},
            "last_session_at": LAST_CALL,
            "session_count": 6,
            **fields,
        }
    )


class Call:
    def __init__(self, profile=None, *, topic="last-weekend", minor=False, **options):
        self.tutor, self.model = _shared()
        self.model.reset()
        self.profile = profile or returning()
        options = {"name": "Ana", "review_pending": False, "now": NOW, **options}
        self.briefing = self.tutor.brief(
            self.profile, minor=minor, timezone="UTC", topic=topic, **options
        )
        self.turns = []

    async def open(self):
        return await self.hear(self.tutor.opener(self.briefing))

    def begin_reply(self, text, *, model=None, **speech):
        self.model.script = [] if model is None else [model]
        said = Turn(
            role="learner", text=text, speech=Speech(seconds=3, **speech) if speech else None
        )
        self.turns.append(self.tutor.mark(self.briefing, self.turns, said))
        return self.tutor.reply(self.briefing, self.turns)

    async def say(self, text=ANSWER, **options):
        if not self.turns:
            await self.open()
        return await self.hear(self.begin_reply(text, **options))

    async def hear(self, reply):
        self.reply = reply
        text = await reply.text()
        self.turns.append(reply.turn(text, False))
        return text

    async def talk_until(self, note, text=ANSWER, **speech):
        for _ in range(20):
            await self.say(text, **speech)
            if note in self.notes:
                return self.notes[note]
        raise AssertionError(f"no turn was marked {note}")

    @property
    def notes(self):
        return self.turns[-1].notes

    @property
    def prompt(self):
        return "\n".join(message.content for message in self.model.requests[-1])
