"""The teaching material in `prompts/`, checked when it is read."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, RootModel, ValidationError, model_validator

from memory.base import Frozen
from memory.tags import Tag
from memory.text import stem, words
from voice_server.lesson.vocabulary import word_level

UNLISTED_WORD_LEVEL = 5
MAIN_CUES = 2
_PLACEHOLDER = re.compile(r"\{\w*\}|[{}]")

Text = Annotated[str, Field(min_length=1, max_length=400)]
Texts = Annotated[tuple[Text, ...], Field(min_length=1, max_length=40)]
Model = TypeVar("Model", bound=BaseModel)


class BadMaterial(ValueError):
    """A file in `prompts/` cannot be used. The message names the file and the field."""


class Table(Frozen):
    model_config = ConfigDict(extra="forbid")


class WordEntry(Table):
    meaning: Text
    question: Text
    cues: Text
    adults_only: bool = False

    @cached_property
    def cue_weights(self) -> dict[str, int]:
        """The first cues are what the word is mainly about."""
        return {stem(cue): 3 if at < MAIN_CUES else 1 for at, cue in enumerate(words(self.cues))}


class Sound(Table):
    hint: Text
    sentences: Texts


class Practice(Table):
    follow_ups: Texts
    chances: dict[Tag, Texts]
    sounds: dict[Tag, Sound] = Field(min_length=1)


class Part(Table):
    intro: Text
    sets: tuple[Texts, ...] = Field(min_length=1)
    think_s: float = Field(default=0, ge=0, le=120)
    speak_s: float | None = Field(default=None, gt=0, le=120)
    repeat: bool = False

    @model_validator(mode="after")
    def _thinking_leads_to_speaking(self) -> Self:
        if self.think_s and self.speak_s is None:
            raise ValueError("think_s needs speak_s")
        return self


class Script(Table):
    scale: Literal["ielts", "toefl", "cefr"]
    role: Text | None = None  # With a role the model reacts in it. An examiner does not react.
    parts: tuple[Part, ...] = Field(min_length=1, max_length=5)


@dataclass(frozen=True)
class Material:
    lines: Mapping[str, tuple[str, ...]]
    glossary: Mapping[str, WordEntry]
    practice: Practice
    scripts: Mapping[str, Script]

    @classmethod
    def parse(
        cls,
        *,
        shipped_lines: Mapping[str, str],
        lines: Mapping[str, str],
        words: Mapping[str, str],
        practice: str,
        rehearsals: Mapping[str, str],
    ) -> Self:
        """Each mapping holds the text of a folder's files, by name. A later file's entry wins."""
        word_files = read_folder(RootModel[dict[str, WordEntry]], "words", words)
        return cls(
            lines=_lines(shipped_lines, lines),
            glossary={w: entry for file in word_files.values() for w, entry in file.root.items()},
            practice=read_file(Practice, "practice.toml", practice),
            scripts=read_folder(Script, "rehearsals", rehearsals),
        )


def _lines(shipped: Mapping[str, str], own: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """The shipped lines with an operator's over them. A wrong {name} would fail in mid-call."""
    lines: dict[str, tuple[str, ...]] = {}
    for file in read_folder(RootModel[dict[str, Texts]], "lines", shipped).values():
        lines |= file.root
    allowed = {key: _placeholders(variants) for key, variants in lines.items()}
    changed = {name: text for name, text in own.items() if text != shipped.get(name)}
    for name, file in read_folder(RootModel[dict[str, Texts]], "lines", changed).items():
        for key, variants in file.root.items():
            if key not in allowed:
                raise BadMaterial(f"lines/{name}.toml: {key}: the tutor has no such line")
            if not _placeholders(variants) <= allowed[key]:
                choices = ", ".join(sorted(allowed[key])) or "none"
                raise BadMaterial(f"lines/{name}.toml: {key}: placeholders allowed: {choices}")
        lines |= file.root
    return lines


def _placeholders(variants: Iterable[str]) -> set[str]:
    return {found for variant in variants for found in _PLACEHOLDER.findall(variant)}


def level_of(word: str) -> int:
    return word_level(word) or UNLISTED_WORD_LEVEL


def read_folder(model: type[Model], folder: str, files: Mapping[str, str]) -> dict[str, Model]:
    return {
        name.removesuffix(".toml"): read_file(model, f"{folder}/{name}", text)
        for name, text in files.items()
    }


def read_file(model: type[Model], name: str, text: str) -> Model:
    try:
        return model.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise BadMaterial(f"{name}: {error}") from None
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        raise BadMaterial(f"{name}: {field}: {problem['msg']}") from None
