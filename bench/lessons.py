"""Scripted lessons on the embedded model: how many tutor turns are fit to hear.

    python -m bench.lessons [--set tuning|report] [--only NAME] [--raw]

Prints every transcript, then the figures. `--raw` also shows what the model wrote.
"""

import argparse
import asyncio
import re
import tomllib
from collections import Counter
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from memory.measures import cefr
from memory.profile import CEFR, Profile
from memory.transcript import Turn
from voice_server.conversation.briefing import Briefing
from voice_server.conversation.tutor import Tutor
from voice_server.engines.embedded.chat import load_chat
from voice_server.engines.protocols import ChatModel, Message
from voice_server.lesson import notes
from voice_server.lesson.gist import content
from voice_server.lesson.vocabulary import WORD, base_form, sentence_level, sentences, words
from voice_server.prompt_files import PromptFiles
from voice_server.settings import Settings

NOW = datetime(2027, 1, 4, 10, tzinfo=UTC)
LONGEST_TURN = 35  # Words.
_WRAP_UP = re.compile(r"or (?:stop|shall we finish)")
LISTS = {"pet": "pets", "family": "family", "work": "work", "like": "likes"}


class Recorded:
    """Passes a model through, and keeps what it wrote."""

    def __init__(self, chat: ChatModel) -> None:
        self._chat = chat
        self.written = ""
        self.warm = chat.warm

    async def stream(
        self, messages: Sequence[Message], *, max_tokens: int, temperature: float = 0.7
    ) -> AsyncGenerator[str, None]:
        tokens = self._chat.stream(messages, max_tokens=max_tokens, temperature=temperature)
        async with aclosing(tokens):
            async for token in tokens:
                self.written += token
                yield token


def profile_of(script: Mapping[str, Any]) -> Profile:
    if script.get("is_new"):
        return Profile.model_validate({"level": {"speaking": script["level"]}})
    at = NOW - timedelta(days=2)

    def entries(*values: str | None) -> list[dict[str, Any]]:
        return [
            {"id": "0" * 8, "value": value, "session_id": None, "learned_at": at}
            for value in filter(None, values)
        ]

    facts = script.get("facts", {})
    return Profile.model_validate(
        {
            "level": {"speaking": script["level"]},
            "goals": entries(facts.get("goal")),
            "interests": entries(facts.get("interest")),
            "weaknesses": entries(*script.get("weaknesses", ())),
            "words_practiced": entries(*script.get("words", ())),
            "personal_facts": {name: entries(facts.get(kind)) for kind, name in LISTS.items()},
            "style_signals": {
                "wants_correction": script.get("cadence", "end-of-turn"),
                "emotional_register": script.get("tone", "warm"),
            },
            "last_session_at": at,
            "session_count": 5 + len(script["name"]),
        }
    )


def is_on_topic(briefing: Briefing, turns: Sequence[Turn], turn: Turn) -> bool:
    """It asks one of the topic's questions, or shares a word with the topic or the last exchange.

    Answering a request, correcting, onboarding and the wrap-up are the lesson's own business.
    """
    subject = briefing.plan.subjects[0]
    is_business = {notes.REQUEST, notes.CORRECTION, notes.ONBOARDING} & {
        *turns[-1].notes,
        *turn.notes,
    }
    if is_business or _WRAP_UP.search(turn.text) or any(q in turn.text for q in subject.questions):
        return True
    thread = f"{subject.title} {sentences(turns[-2].text)[-1]} {turns[-1].text}"
    return not content(turn.text).isdisjoint(content(thread))


def is_within_level(briefing: Briefing, turns: Sequence[Turn], text: str) -> bool:
    """Short, and at most one band up. Words that the learner has used count as easy."""
    own = content(" ".join(turn.text for turn in turns if turn.role == "learner"))
    eased = WORD.sub(lambda word: "it" if base_form(word[0]) in own else word[0], text)
    bands_above = CEFR.index(cefr(sentence_level(eased))) - CEFR.index(cefr(briefing.plan.level))
    return bands_above <= 1 and len(words(text)) <= LONGEST_TURN


def faults(briefing: Briefing, turns: Sequence[Turn], turn: Turn) -> list[str]:
    """What is wrong with the tutor's next turn. `turns` end with the learner's."""
    text = turn.text
    earlier = [before.text for before in turns if before.role == "tutor"]
    asks_again = any(sentences(text)[-1] in before for before in earlier)
    passed = {
        "topic": is_on_topic(briefing, turns, turn),
        "level": is_within_level(briefing, turns, text),
        "question": text.count("?") == 1 and text.endswith("?"),
        "repeat": text not in earlier and (notes.REQUEST in turns[-1].notes or not asks_again),
    }
    return [check for check in passed if not passed[check]]


async def run(
    tutor: Tutor, chat: Recorded, script: Mapping[str, Any], *, raw: bool
) -> Counter[str]:
    cards = {topic.title: topic.id for topic in tutor.topics.values()}
    briefing = tutor.brief(
        profile_of(script),
        name=script["name"],
        minor=script.get("minor", False),
        timezone="UTC",
        topic=cards.get(script["topic"], script["topic"]),
        review_pending=False,
        now=NOW,
    )
    opener = tutor.opener(briefing)
    turns = [opener.turn(await opener.text())]
    print(f"\n== {script['name']}, {script['level']}: {script['topic']}\nT: {turns[0].text}")
    counts: Counter[str] = Counter()
    for said in script["turns"]:
        chat.written = ""
        turns.append(tutor.mark(briefing, turns, Turn(role="learner", text=said)))
        reply = tutor.reply(briefing, turns)
        text = await reply.text()
        found = faults(briefing, turns, reply.turn(text))
        turns.append(reply.turn(text))
        opening = " ".join(words(text)[:2])
        counts.update(["turns", *(found or ["good"])])
        counts["model asked"] += bool(chat.written)
        counts["model first"] += bool(chat.written) and opening in " ".join(words(chat.written))
        print(f"L: {said}")
        if raw and chat.written:
            print(f"   ({chat.written.strip()})")
        print(f"T: {text}" + (f"   <- {', '.join(found)}" if found else ""), flush=True)
    return counts


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="report", choices=("tuning", "report"))
    parser.add_argument("--only", help="one learner's name")
    parser.add_argument("--raw", action="store_true")
    args = parser.parse_args()
    settings = Settings()
    model = load_chat(settings.llm_model, settings.model_dir)
    chat = Recorded(model)
    tutor = Tutor(chat, PromptFiles(settings.prompts_dir))
    counts: Counter[str] = Counter()
    for script in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["lesson"]:
        if script["set"] == args.set and args.only in (None, script["name"]):
            counts += await run(tutor, chat, script, raw=args.raw)
    model.close()
    print(f"\n{counts['good']} of {counts['turns']} turns pass every check.")
    for fault in ("topic", "level", "question", "repeat"):
        print(f"Failed on {fault}: {counts[fault]}")
    print(f"The model's words came first in {counts['model first']} of {counts['model asked']}.")


if __name__ == "__main__":
    asyncio.run(main())
