"""Decides which of the model's sentences the learner should hear."""

import re
from functools import cached_property

from memory.text import stems
from voice_server.conversation.briefing import Briefing, Fact
from voice_server.conversation.opener import EVENTS
from voice_server.conversation.prompt import Persona
from voice_server.conversation.recall import CLOSE_ONES
from voice_server.conversation.safety import unfit_for_minors
from voice_server.conversation.withholding import still_known
from voice_server.lesson.gist import content, is_bad_news, is_complaint, opens_question
from voice_server.lesson.lesson import RECENT_TURNS, Lesson
from voice_server.lesson.plan import STRETCH
from voice_server.lesson.vocabulary import WORD, base_form, sentence_level, word_level, words
from voice_server.lesson.word_lists import wordset

SENTENCE_WORDS, MORE_WORDS_PER_LEVEL = 13, 2
RUN_ON = 32
LEAKED_RUN = 7  # Words in a row from the instructions.

_POINTS_BACK = wordset("it that there they them he she him her his their then those this else did")
_ASKS_FOR_MORE = re.compile(r"\b(?:else|other|about|like|kind|(?:you|they|he|she) do)\b")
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
    r"|\bi(?:'m|'ve|'d|'ll)?\b(?!')(?! (?:"
    r"see|think|hope|understand|agree|bet|know|wonder|hear|mean|guess|remember|recall|imagine|can"
    r"|can't|don't (?:know|have|eat|think)|only|have no|(?:am )?(?:so |really |very )?"
    r"(?:fine|glad|sorry|sure|happy|curious|here|not|an ai|a computer|your)"
    r"|(?:love|like) (?:that|how|your)|(?:would )?(?:love|like) to (?:hear|know))\b)"
)
_NOT_A_TUTOR = re.compile(
    r"\b(?:you should (?:say|have said)|correct (?:way|form|sentence)|grammatical\w*|language model"
    r"|(?:good|great) question|(?:happy|here|glad) to help|what(?:'s| is) your name"
    r"|(?:can|may) i (?:help|assist)|goodbye"
    r"|let's (?:start|begin|get started)$|anything else"
    r"|the learner|system prompt|instructions)\b"
)
_CHEER = re.compile(
    r"\b(?:great|wonderful|fun|awesome"
    r"|amazing|fantastic|exciting|nice|cool|lovely|good|glad|wow|congratulations|perfect)\b"
)
_AS_AN_AI = re.compile(r"\b(?:i'm|i am|as) (?:just |only )?(?:an ai|a computer)\b")
_GREETING = r"\b(?i:hello|hi|hey|welcome|(?:nice|good|glad|pleased) to meet you|thanks|thank you)"
_GREETS = re.compile(rf"{_GREETING},? ([A-Z][a-z]+)[,.!?]")
_BARE_HELLO = re.compile(r"(?i:hello|hi|hey|nice to meet you),")
_TELLS_THEM = re.compile(r"\bdid you know (?:that )?(?:he|she|your?)\b")
_HOW_IT_WENT = re.compile(r"\b(?:how (?:did|was)|did you (?:pass|fail|do well))\b")
_STILL_TO_COME = re.compile(r"\b(?:next|tomorrow|soon|will|going to|prepar\w+)\b")
_HAPPENINGS = EVENTS - {"talk"}
_CODE = re.compile(r"[={}]|\w\(")
_QUOTED = re.compile(r'["“][^"”]*["”]')
_YOURS = re.compile(r"\byour (?:little |big |old |new )?(\w+)")


class Judge:
    def __init__(self, briefing: Briefing, lesson: Lesson, persona: Persona, rules: str) -> None:
        self._briefing = briefing
        self._lesson = lesson
        self._persona = persona
        self._rules = rules

    def is_safe(self, reply_so_far: str) -> bool:
        return not (self._briefing.minor and unfit_for_minors(reply_so_far))

    def is_sound(self, sentence: str) -> bool:
        """No made-up earlier call, life story or relative, no leaked rule, and plain speech."""
        plain = " ".join(words(sentence))
        if _EARLIER_CALL.search(plain) or _NOT_A_TUTOR.search(plain) or self._leaks(plain):
            return False
        if _CODE.search(sentence) or len(plain.split()) > RUN_ON:
            return False
        if _TELLS_THEM.search(plain) or self._misnames(sentence) or self._is_too_soon(plain):
            return False
        unquoted = " ".join(words(_QUOTED.sub("", sentence)))
        if _OWN_LIFE.search(unquoted) and not self._lesson.last_learner.in_role:
            return False
        if _AS_AN_AI.search(plain) and "you" not in self._lesson.last_learner.text.lower():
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
        level = self._briefing.plan.level
        is_short = len(words(sentence)) <= SENTENCE_WORDS + MORE_WORDS_PER_LEVEL * level
        return is_short and sentence_level(eased) <= level + STRETCH

    def is_apt(self, statement: str) -> bool:
        """No cheer for bad news. A short "I see." may come back, but not two turns running."""
        if self._is_dull(statement):
            return False
        turns = self._lesson.tutor_turns
        recent = turns if len(words(statement)) > 4 else turns[-1:]
        return not any(statement in turn.text for turn in recent)

    def may_begin(self, phrase: str) -> bool:
        """Whether a sentence's first words can be spoken before the rest is known."""
        plain = " ".join(words(phrase))
        may_be_a_rule = plain.count(" ") > 1 and plain in self._rules
        if may_be_a_rule or _RECOLLECTION.search(plain) or self._is_dull(phrase):
            return False
        if _BARE_HELLO.fullmatch(phrase):  # The name that follows may be the wrong one.
            return False
        if self._is_too_soon(f"{plain} exam"):  # It could not be taken back if it went on so.
            return False
        if opens_question(phrase) and any(phrase in t.text for t in self._lesson.tutor_turns):
            return False
        return self.is_sound(phrase) and self.is_within_level(phrase)

    def is_good_question(self, question: str) -> bool:
        """It follows from what was just said, and has been neither asked nor answered."""
        asked, said = content(question), words(question)
        thread = self._just_said | content(
            f"{self._lesson.last_question or ''} {self._briefing.title}"
        )
        follows = not asked or not asked.isdisjoint(thread) or not _POINTS_BACK.isdisjoint(said)
        asks_for_more = said[0] != "what" or _ASKS_FOR_MORE.search(question)
        is_answered = bool(asked) and asked <= self._just_said and not asks_for_more
        is_stale = is_answered or self._parrots(question) or self._lesson.has_asked(question)
        return follows and not is_stale

    def _misnames(self, sentence: str) -> bool:
        """It greets the learner by a name that is not theirs, such as their dog's."""
        greeted = _GREETS.search(sentence)
        if not greeted or greeted[1].lower() in words(self._briefing.name):
            return False
        own = re.compile(rf"\b(?:my name is|i am|i'm|call me) {greeted[1]}\b", re.IGNORECASE)
        return not any(own.search(turn.text) for turn in self._lesson.learner_turns)

    def _is_too_soon(self, plain: str) -> bool:
        """It asks how something went that has not happened yet."""
        if not _HOW_IT_WENT.search(plain):
            return False
        asked = _HAPPENINGS.intersection(plain.split())
        for turn in reversed(self._lesson.learner_turns[-RECENT_TURNS if asked else -1 :]):
            said = words(turn.text[-600:])
            if not _HAPPENINGS.isdisjoint(said):
                return bool(_STILL_TO_COME.search(" ".join(said)))
        ahead = _HAPPENINGS.intersection(
            words(" ".join(fact.value for fact in self._facts if fact.is_ahead))
        )
        return bool(ahead and asked & (ahead | {"exam", "test"}))

    def _is_dull(self, text: str) -> bool:
        """Tactless, the learner's own sentence, or the third turn running to start this way."""
        opening = words(text)[:3]
        before = [words(turn.text[:40])[:3] for turn in self._lesson.tutor_turns[-2:]]
        return self._is_tactless(text) or self._parrots(text) or before == [opening, opening]

    def _parrots(self, text: str) -> bool:
        said = words(text)
        return len(said) > 3 and said == words(self._lesson.last_learner.text[:300])[: len(said)]

    def _is_tactless(self, text: str) -> bool:
        said = self._lesson.last_learner.text
        return bool(_CHEER.search(text.lower())) and (is_bad_news(said) or is_complaint(said))

    def _leaks(self, plain: str) -> bool:
        said = plain.split()
        runs = (" ".join(said[at : at + LEAKED_RUN]) for at in range(len(said) - LEAKED_RUN + 1))
        return any(run in self._rules for run in runs)

    @cached_property
    def _just_said(self) -> frozenset[str]:
        return content(self._lesson.last_learner.text[-600:])

    @cached_property
    def _facts(self) -> list[Fact]:
        return still_known(self._briefing.facts, self._lesson)

    @cached_property
    def _known(self) -> frozenset[str]:
        said = [turn.text[-600:] for turn in self._lesson.learner_turns[-RECENT_TURNS:]]
        facts = [f"{fact.kind} {fact.value} {fact.when or ''}" for fact in self._facts]
        return content(" ".join([*said, *facts, self._briefing.title, "name"]))

    @cached_property
    def _sample_words(self) -> frozenset[str]:
        """The uncommon words of the persona's examples, which a small model mixes into the call."""
        said = content(" ".join(example.learner for example in self._persona.examples))
        return frozenset(word for word in said if word_level(word) != 1)
