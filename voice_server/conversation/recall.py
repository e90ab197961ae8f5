"""Answers "What's my dog's name?" from what is known, and admits it when nothing is."""

import re
from collections.abc import Iterator
from itertools import pairwise

from memory.text import stems
from voice_server.conversation.briefing import Briefing, Fact
from voice_server.conversation.withholding import KIND_CUES, still_known
from voice_server.lesson import course, notes
from voice_server.lesson.gist import as_yours
from voice_server.lesson.lesson import Lesson
from voice_server.lesson.moves import Line, Move
from voice_server.lesson.requests import Ask
from voice_server.lesson.vocabulary import sentences, words

MOST_FACTS = 3
LONGEST_QUOTE = 100
SEARCHED_TURNS = 40
_QUESTION = re.compile(
    r"(?:\w+ ){0,3}(?:"
    r"(?:what|who|when|where|how old)(?:'s| is| are| was)? (?:the name of )?my\b"
    r"|(?:(?:do|did|can) you (?:still )?(?:remember|know|recall)|you remember|tell me|remind me)"
    r" (?:\w+ ){0,4}(?:my|me|i)\b"
    r"|(?:what|where|which)(?: \w+){0,2} (?:do|am) i (?:like|love|work|study|have|do|prepar|tak)"
    r"|what (?:do )?you (?:remember|know) about (?:me|my)\b)"
)
_LAST_CALL = re.compile(
    r"\b(?:what|remember) (?:\w+ ){0,2}we (?:\w+ ){1,3}(?:last (?:time|lesson|call|week)|before)\b"
)
_NAMED = re.compile(r"an? (?P<who>[\w ]+) (?:named|called) (?P<name>.+)")
_FRAME = stems("""
    what who when where which how old is are was the a an of my me i do does did can you still
    remember know recall tell remind name named call called about am have and so ok okay hey hi
    hello please again now that it to for with told said anything kind eli zoe by way sorry from
""")
CLOSE_ONES = stems("""
    dog cat bird fish rabbit hamster parrot turtle horse puppy kitten pet brother sister mother
    father mom mum dad son daughter wife husband baby grandmother grandfather cousin uncle aunt
    child kid boyfriend girlfriend
""")
_MEMORABLE = CLOSE_ONES.union(*KIND_CUES.values())


def recall(briefing: Briefing, lesson: Lesson) -> Move | None:
    if _LAST_CALL.search(lesson.last_learner.text[-300:].lower()):
        return _answer(lesson, _last_topic(briefing, lesson))
    question = _question(lesson.last_learner.text)
    if question is None:
        return None
    asked = stems(question)
    subject = asked - _FRAME
    wants_name = not asked.isdisjoint(stems("name call called"))
    if not subject and wants_name:
        return _answer(lesson, lesson.line("recall-own-name", name=briefing.name))
    said = list(_said_in_this_call(lesson, subject))
    naming = [text for text in said if wants_name and re.search("name|call", text.lower())]
    facts = _matching(still_known(briefing.facts, lesson), subject)[:MOST_FACTS]
    if facts and not naming:  # What was said today is newer than the profile.
        return _answer(lesson, _telling(lesson, facts))
    if not (wants_name or "remember" in asked or not subject.isdisjoint(_MEMORABLE) or said):
        return None
    if quotes := naming or ([] if wants_name else said):
        return _answer(lesson, lesson.line("recall-said", fact=quotes[0].rstrip(".!")))
    if lesson.was_asked_to_forget:
        return _answer(lesson, lesson.line("no-notes"))
    return Move(remarks=(lesson.line("no-recall"),), closing=(lesson.line("tell-me"),))


def _last_topic(briefing: Briefing, lesson: Lesson) -> Line:
    if briefing.last_topic is None or not lesson.may_recall(briefing.last_topic):
        return lesson.line("no-notes")
    return lesson.line("last-topic", title=briefing.last_topic.rstrip("?"))


def _question(text: str) -> str | None:
    asked = (" ".join(words(sentence)) for sentence in sentences(text[-300:]))
    return next((sentence for sentence in asked if _QUESTION.match(sentence)), None)


def _telling(lesson: Lesson, facts: list[Fact]) -> Line:
    if len(facts) == 1 and (named := _NAMED.fullmatch(facts[0].value)):
        return lesson.line("recall-name", **named.groupdict())
    values = (f"{as_yours(fact.value)} {fact.when or ''}".strip() for fact in facts)
    told = (
        lesson.line(f"recall-{f.kind}", fact=v).text for f, v in zip(facts, values, strict=True)
    )
    return Line(" ".join(told))


def _answer(lesson: Lesson, told: Line) -> Move:
    """Code words it, since a model adds details of its own."""
    return Move(remarks=(told,), closing=course.next_question(lesson))


def _matching(facts: list[Fact], subject: frozenset[str]) -> list[Fact]:
    if not subject:
        return list({fact.kind: fact for fact in reversed(facts)}.values())[::-1]
    named = [fact for fact in facts if not subject.isdisjoint(stems(fact.value))]
    if named or not subject.isdisjoint(CLOSE_ONES - KIND_CUES["pet"]):
        return named
    return [fact for fact in facts if subject & KIND_CUES[fact.kind]]


def _said_in_this_call(lesson: Lesson, subject: frozenset[str]) -> Iterator[str]:
    """The learner's statements about a subject, the latest first, unless they were taken back."""
    for later, turn in pairwise(reversed(lesson.learner_turns[-SEARCHED_TURNS:])):
        text = turn.text.lower()
        if later.notes.get(notes.REQUEST) == Ask.FORGET or notes.REQUEST in turn.notes:
            continue
        if turn.in_role or not subject or not all(stem[:3] in text for stem in subject):
            continue
        is_plain = "?" not in text and not _question(text) and len(text) <= LONGEST_QUOTE
        if is_plain and subject <= stems(text) and lesson.may_recall(text):
            yield turn.text
