"""Short runs of the Chit-Chat dataset in which people talk about their lives.

Myers, Etchart and Fulda (2020), MIT. It comes from the `chitchat-dataset` package.
"""

import re
from collections.abc import Iterator

import chitchat_dataset

from bench.facts.labels import HERE, Labelled, labelled_calls

TURNS = 12
MOST_WORDS = 260
LEAST_CUES = 3

_ABOUT_A_LIFE = re.compile(
    r"""\b(?:i(?:\ really|\ also|\ just)?\ (?:like|love|enjoy|work|play|teach|used\ to|want\ to\ be)
    |favou?rite|hobb|major|stud(?:y|ying)|job|married|interview|exam|graduat|dogs?\b|cats?\b|pets?\b
    |my\ (?:\w+\ )?(?:wife|husband|mom|dad|sis|bro|son|daughter|kid|parent|grand|famil
    |\w+friend))""",
    re.IGNORECASE | re.VERBOSE,
)


def chats() -> Iterator[Labelled]:
    return labelled_calls(dict(runs()), (HERE / "labels" / "chitchat.txt").read_text("utf-8"))


def runs() -> Iterator[tuple[str, list[dict]]]:
    """Each run's name, and its turns in the form of the other sources."""
    for name, chat in chitchat_dataset.Dataset().items():
        senders = list(dict.fromkeys(turn[0]["sender"] for turn in chat["messages"]))
        turns = [
            {
                "speaker": "AB"[senders.index(turn[0]["sender"]) % 2],
                "text": " ".join(_ended(message["text"]) for message in turn),
            }
            for turn in chat["messages"]
        ]
        for start in range(0, len(turns) * (len(senders) == 2), TURNS):
            run = turns[start : start + TURNS]
            said = " ".join(turn["text"] for turn in run)
            cues = {cue.casefold() for cue in _ABOUT_A_LIFE.findall(said)}
            if len(cues) >= LEAST_CUES and len(said.split()) <= MOST_WORDS and "http" not in said:
                yield f"{name[:8]}-{start}", run


def _ended(message: str) -> str:
    text = " ".join(message.replace("\u2019", "'").encode("ascii", "ignore").decode().split())
    return text + "." * text[-1:].isalnum()
