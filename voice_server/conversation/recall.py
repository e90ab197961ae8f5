"""Answers "What's my dog's name?" from what is known, and admits it when nothing is."""

import re
from dataclasses import replace

from memory.diff import Kind
from memory.text import stems
from voice_server.conversation.briefing import Briefing, Fact
from voice_server.lesson import course, notes
from voice_server.lesson.gist import as_yours
from voice_server.lesson.lesson import Lesson
from voice_server.lesson.moves import Line, ModelMayAsk, Move, Reaction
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
_KIND_CUES: dict[Kind, frozenset[str]] = {
    "pet": stems("pet animal"),
    "family": stems("family"),
    "work": stems("job work profession"),
    "school": stems("study major"),
    "like": stems("like love favourite favorite"),
    "interest": stems("like love hobby hobbies interest"),
    "goal": stems("goal exam test preparing taking"),
}
_MEMORABLE = CLOSE_ONES.union(*_KIND_CUES.values())


def recall(briefing: Briefing, lesson: Lesson) -> Move | None:
    if _LAST_CALL.search(lesson.last_learner.text[-300:].lower()):
        return Move(remarks=(_last_topic(briefing, lesson),), closing=course.next_question(lesson))
    question = _question(lesson.last_learner.text)
    if question is None:
        return None
    asked = stems(question)
    subject = asked - _FRAME
    wants_name = not asked.isdisjoint(stems("name call called"))
    if not subject and wants_name:
        plain = lesson.line("recall-own-name", name=briefing.name)
        return _answer(lesson, plain, stems(briefing.name))
    if said := _said_in_this_call(lesson, subject, wants_name=wants_name):
        return Move(
            remarks=(lesson.line("recall-said", fact=said.rstrip(".!")),),
            closing=course.next_question(lesson),
        )
    facts = _matching(briefing, lesson, subject)[:MOST_FACTS]
    if facts:
        told = _telling(lesson, facts)
        answer = stems(facts[0].when or "") if "when" in asked else stems(facts[0].value)
        return _answer(lesson, told, answer - asked - _FRAME if len(facts) == 1 else frozenset())
    if wants_name or "remember" in asked or not subject.isdisjoint(_MEMORABLE):
        return Move(remarks=(lesson.line("no-recall"),), closing=(lesson.line("tell-me"),))
    return None


def _last_topic(briefing: Briefing, lesson: Lesson) -> Line:
    if briefing.last_topic is None or lesson.was_asked_to_forget:
        return lesson.line("no-last-topic")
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


def _answer(lesson: Lesson, plain: Line, must_say: frozenset[str]) -> Move:
    """The model may phrase it, but only an answer that holds the fact is spoken."""
    move = Move(closing=course.next_question(lesson))
    if not must_say:
        return move.after(plain)
    return replace(move, reaction=Reaction(plain.as_talk(), ModelMayAsk.ALWAYS, must_say=must_say))


def _matching(briefing: Briefing, lesson: Lesson, subject: frozenset[str]) -> list[Fact]:
    if lesson.was_asked_to_forget:
        return []
    if not subject:
        return list({fact.kind: fact for fact in reversed(briefing.facts)}.values())[::-1]
    named = [fact for fact in briefing.facts if not subject.isdisjoint(stems(fact.value))]
    if named or not subject.isdisjoint(CLOSE_ONES - _KIND_CUES["pet"]):
        return named
    return [fact for fact in briefing.facts if subject & _KIND_CUES.get(fact.kind, frozenset())]


def _said_in_this_call(lesson: Lesson, subject: frozenset[str], *, wants_name: bool) -> str | None:
    """What was said today is newer than the profile."""
    for turn in reversed(lesson.learner_turns[-SEARCHED_TURNS:-1]):
        if turn.notes.get(notes.REQUEST) == Ask.FORGET:
            break
        text = turn.text.lower()
        if turn.in_role or not subject or not all(stem[:3] in text for stem in subject):
            continue
        has_name = "name" in text or "call" in text
        is_plain = "?" not in text and not _question(text) and len(text) <= LONGEST_QUOTE
        if is_plain and subject <= stems(text) and wants_name and has_name:
            return turn.text
    return None
