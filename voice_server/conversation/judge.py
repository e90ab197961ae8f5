"""Decides which of the model's sentences the learner should hear."""

import re
from functools import cached_property

from memory.text import stems
from voice_server.conversation.briefing import Briefing
from voice_server.conversation.prompt import Persona
from voice_server.conversation.recall import CLOSE_ONES
from voice_server.conversation.safety import unfit_for_minors
from voice_server.lesson.inflection import wordset
from voice_server.lesson.lesson import Lesson, question_in
from voice_server.lesson.plan import STRETCH
from voice_server.lesson.vocabulary import WORD, base_form, sentence_level, word_level, words

LONGEST_SENTENCE = 20  # Words.
RECENT_TURNS = 12
SAME_QUESTION = 0.75  # The share of their words that two questions have in common.
LEAKED_RUN = 7  # Words in a row from the instructions.

_SMALL = wordset("""
    a an the i you he she it we they me him her them my your his its our their this that these those
    be do have can could will would should may might not no yes oh wow and or but so if of in on at
    to for with from by about as than then there here what which who when where why how very really
    too also just some any more most much many one like thing kind usually ever else other
""")
_POINTS_BACK = wordset("it that there they them he she him her his their then those this else")
_QUESTION_START = re.compile(
    r"(?:(?:and|so|but|now|well|oh|okay) )*(?:(?:what|how)(?! an? | (?:nice|fun|\w+ing|\w+ful)\b)"
    r"|where|why|who|which|when (?:do|did|is|was|will|are)"
    r"|(?:do|does|did|are|is|was|were|can|could|will|would|have|has|shall)"
    r" (?:you|your|it|he|she|they|there|that|the|we))\b"
)
_EARLIER_CALL = re.compile(
    r"(?<!the )(?<!the very )\blast (?:time|call|lesson|session|chat)\b|\bwelcome back\b"
    r"|\b(?:we|you and i)(?:'ve)? (?:\w+ )?(?:talked|spoke|discussed|practi[sc]ed|met|covered)\b"
    r"|\b(?:our|the|your) (?:last|previous|earlier) (?:call|lesson|session|chat|conversation)"
    r"|\b(?:see|hear from|talk to|talk with) you again\b|\bthe other day\b|\bas (?:always|usual)\b"
)
_RECOLLECTION = re.compile(
    r"\byou(?:'ve| have| had)? (?:\w+ )?(?:told me|said|mentioned)\b|\bi (?:remember|recall)\b"
)
_OWN_LIFE = re.compile(
    r"\b(?:my(?! name\b| goodness)|mine|me too)\b|^we (?!can|say|use)"
    r"|\bi(?:'m|'ve|'d|'ll)?\b(?! (?:"
    r"see|think|hope|understand|agree|bet|know|wonder|hear|mean|guess|remember|recall|imagine|can"
    r"|can't|do$|don't (?:know|have|eat|think)|only|have no|(?:am )?(?:so |really |very )?"
    r"(?:glad|sorry|sure|happy|curious|here|not|an ai|a computer|your)"
    r"|(?:love|like) (?:that|how|your)|(?:would )?(?:love|like) to (?:hear|know))\b)"
)
_NOT_A_TUTOR = re.compile(
    r"\b(?:you should (?:say|have said)|correct (?:way|form|sentence)|grammatical\w*|language model"
    r"|(?:can|may) i (?:help|assist)|anything else i|the learner|system prompt|instructions)\b"
)
_YOURS = re.compile(r"\byour (?:little |big |old |new )?(\w+)")


def content(text: str) -> frozenset[str]:
    return frozenset(map(base_form, words(text))) - _SMALL


def opens_question(text: str) -> bool:
    return any(_QUESTION_START.match(" ".join(words(part))) for part in text.split(","))


class Judge:
    def __init__(self, briefing: Briefing, lesson: Lesson, persona: Persona, rules: str) -> None:
        self._briefing = briefing
        self._lesson = lesson
        self._persona = persona
        self._rules = rules

    def is_safe(self, reply_so_far: str) -> bool:
        return not (self._briefing.minor and unfit_for_minors(reply_so_far))

    def is_truthful(self, sentence: str) -> bool:
        """No earlier call, life story or relative that the model made up, and no leaked rule."""
        plain = " ".join(words(sentence))
        if _EARLIER_CALL.search(plain) or _NOT_A_TUTOR.search(plain) or self._leaks(plain):
            return False
        if _OWN_LIFE.search(plain) and not self._lesson.last_learner.in_role:
            return False
        if _RECOLLECTION.search(plain):
            claimed = content(_RECOLLECTION.split(plain)[-1])
            if not claimed or not claimed <= self._known:
                return False
        close_ones = {w for w in _YOURS.findall(plain) if not CLOSE_ONES.isdisjoint(stems(w))}
        invented = content(" ".join(close_ones)) | (content(plain) & self._sample_words)
        return not invented or invented <= self._known

    def is_within_level(self, sentence: str) -> bool:
        """A word that the learner has just used is not too hard for them."""
        own = self._just_said
        eased = WORD.sub(lambda word: "it" if base_form(word[0]) in own else word[0], sentence)
        is_short = len(words(sentence)) <= LONGEST_SENTENCE
        return is_short and sentence_level(eased) <= self._briefing.plan.level + STRETCH

    def is_fresh(self, statement: str) -> bool:
        """A short "That's great!" may come back, but not two turns running."""
        turns = self._lesson.tutor_turns
        recent = turns if len(words(statement)) > 4 else turns[-1:]
        return not any(statement in turn.text for turn in recent)

    def may_begin(self, phrase: str) -> bool:
        """Whether a sentence's first words can be spoken before the rest is known."""
        plain = " ".join(words(phrase))
        if _RECOLLECTION.search(plain):
            return False
        if opens_question(phrase) and self._lesson.has_said(phrase + " " * (len(phrase) // 4)):
            return False
        return self.is_truthful(phrase) and self.is_within_level(phrase)

    def is_good_question(self, question: str) -> bool:
        asked = content(question)
        said = words(question)
        follows = not asked.isdisjoint(self._just_said) or not _POINTS_BACK.isdisjoint(said)
        is_answered = (
            said[0] == "what" and "else" not in said and asked and asked <= self._just_said
        )
        return (follows or not asked) and not is_answered and not self._was_asked(question, asked)

    def _was_asked(self, question: str, asked: frozenset[str]) -> bool:
        turns = self._lesson.tutor_turns
        if any(question in turn.text for turn in turns):
            return True
        opening = words(question)[0]
        for earlier in filter(None, map(question_in, turns[-RECENT_TURNS:])):
            before = content(earlier)
            is_alike = asked and len(asked & before) >= SAME_QUESTION * len(asked | before)
            if is_alike and (len(asked) > 1 or opening in words(earlier)):
                return True
        return False

    def _leaks(self, plain: str) -> bool:
        said = plain.split()
        runs = (" ".join(said[at : at + LEAKED_RUN]) for at in range(len(said) - LEAKED_RUN + 1))
        return any(run in self._rules for run in runs)

    @cached_property
    def _just_said(self) -> frozenset[str]:
        return content(self._lesson.last_learner.text[-600:])

    @cached_property
    def _known(self) -> frozenset[str]:
        said = [turn.text[-600:] for turn in self._lesson.learner_turns[-RECENT_TURNS:]]
        facts = [f"{fact.kind} {fact.value} {fact.when or ''}" for fact in self._briefing.facts]
        return content(" ".join([*said, *facts, self._briefing.title, "name"]))

    @cached_property
    def _sample_words(self) -> frozenset[str]:
        """The uncommon words of the persona's examples, which a small model mixes into the call."""
        said = content(" ".join(example.learner for example in self._persona.examples))
        return frozenset(word for word in said if word_level(word) != 1)
