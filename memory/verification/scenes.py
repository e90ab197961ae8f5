"""Works out what each learner turn replies to, and whether it is acting or an exercise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory.transcript import Turn
from memory.verification.text import cue, pattern, sentences
from memory.verification.words import share

MOST_TUTOR_SENTENCES = 12
SHARE_OF_A_REPETITION = 0.75

_BACKCHANNEL = pattern(r"(?:(?:i see|ok|okay|right|yes|yeah|sure|really|go on|and|[,.?!]) ?){0,8}")
_ACTING = cue(r"""
    (?<!not )pretend(ing)?(?! to (like|know|understand))|role ?-?play(ing)?(?! games?)|act (as|out)
    |((?<!\bi )(?<!\bi can )(imagine|suppose)|let us say)
      (that |, )?(i am|you are|we are|i have|i work|you have|you work)
    |let us (imagine|act|play a (scene|game))|(^|(?<=, )|(?<=and ))you (can |will )?be (the|my|a)
    |play the (role|part)|you play my|i will (be|play) (the \w+ (,|\.|and)|your)
    |i am playing (the|a) (role|part)|my character|in this scene|two truths
    |i am (the|an?) \w+ (, )?(and )?you are (the|an?|my)|you are (the|a|my) \w+ (, )?(and )?i am""")
_ONLY_TALK_OF_ACTING = cue(r"""
    (next|last) time|i (like|love|hate)|(we|i) (just )?did (\S+ ){0,3}role ?-?play
    |^(he|she|they|(his|her|their) \w+) (is|are|was|were) (\S+ ){0,2}
      (role ?-?play\w*|pretend\w*)""")
_TUTOR_TAKES_A_PART = cue(r"""
    i am (now )?(the|your) (waiter|waitress|interviewer|customer|receptionist|examiner|doctor|boss
      |manager|shop assistant|clerk|client|landlord|driver)""")
_BACK_TO_LIFE = cue(r"""
    in real life|in reality|for real|real (life|job|me)|out of (role|character)|seriously
    |(stop|end|finish|enough|done|over|finished|ends?) (\w+ ){0,3}
      (role ?-?play\w*|pretending|scene|game|acting)
    |(role ?-?play|scene|game) is (over|done|finished)|back to (you|our|the lesson|normal|reality)
    |(good|great|nice|fun|excellent) (role ?-?play|acting)|that was fun
    |change the (topic|subject)|talk about something else""")
_AGREES = pattern(r"(?:oh |, )*(?:yes|yeah|ok|okay|sure|let us|all ?right|good|great|why not)\b")
_PICTURE = cue(r"""
    (this|these|the) (\w+ )?pictures?|(describe|look at|show you|here (is|are)) (\w+ ){1,2}pictures?
    |(make|tell|create|start|begin) (\w+ ){0,2}(a|the|this) story""")
_PERSONAL_QUESTION = cue(r"(do|are|have|did) you (?!see|think).*|your .*\?")
_MAKE_UP = cue(r"""
    (make|give|say|write|try|build) (me )?(a|an|another|one|some) (\w+ )?(sentences?|examples?)
    |in a sentence|(?<!to )(?<!do you )translate
    |(complete|finish|correct|fix) (the|this|my) sentence|make (it|one) up
    |invent|tell (me )?a (story|lie)|what would you|if you (were|had|could|won)
    |^imagine|^suppose""")
_REPEAT = cue(r"""
    repeat|after me|copy|(?<!you )say|try (saying|this|it|:)|you (can|could) say|(can|could) you say
    |read (this|it|out|aloud|the sentence)""")


@dataclass(eq=False)
class Prompt:
    """What the tutor last said. It outlasts an "I see", as a learner's answer often does."""

    sentences: list[str]
    is_answered: bool = False

    @property
    def question(self) -> str:
        asked = [each for each in self.sentences if each.endswith("?")]
        return (asked or self.sentences or [""])[-1]

    def dictates(self, sentence: str) -> bool:
        """Whether the learner's sentence was made up to order, or repeated after the tutor."""
        said = " ".join(self.sentences)
        is_echo = (
            sentence.count(" ") > 3 and f" {sentence.rstrip('.!').casefold()}" in said.casefold()
        )
        is_drilled = _REPEAT.search(said) and share(sentence, said) >= SHARE_OF_A_REPETITION
        return bool(is_echo or is_drilled or any(map(_MAKE_UP.search, self.sentences[-2:])))


@dataclass(frozen=True)
class Line:
    """One sentence of the learner's. A private turn is one empty line."""

    text: str
    turn: int
    prompt: Prompt
    is_acted: bool


def learner_lines(turns: Sequence[Turn]) -> Iterator[Line]:
    stage = _Stage()
    for index, turn in enumerate(turns):
        said = [] if turn.private else sentences(turn.text)
        if turn.role == "tutor":
            stage.hear_tutor(said)
        elif turn.private:
            yield Line("", index, Prompt([]), is_acted=True)
        else:
            for sentence in said:
                is_acted = stage.hear_learner(sentence) or turn.in_role
                yield Line(sentence, index, stage.prompt, is_acted)
        if turn.in_role:
            stage.is_acting = False  # The lesson marks this scene, so its marks say when it ends.


class _Stage:
    def __init__(self) -> None:
        self.prompt = Prompt([])
        self.is_acting = False
        self._is_offered = False
        self._is_narrating = False
        self._has_learner_spoken = False

    def hear_tutor(self, said: list[str]) -> None:
        if _BACKCHANNEL.fullmatch(" ".join(said)):
            return
        earlier = [] if self._has_learner_spoken else self.prompt.sentences
        self.prompt = Prompt([*earlier, *said][-MOST_TUTOR_SENTENCES:])
        self._has_learner_spoken = False
        for sentence in said:
            goes_on = self._is_narrating and not _PERSONAL_QUESTION.search(sentence)
            self._is_narrating = goes_on or bool(_PICTURE.search(sentence))
            is_asking = sentence.endswith("?") and "let us" not in sentence.casefold()
            if is_asking and _ACTING.search(sentence):
                self._is_offered = True
            else:
                self._follow(sentence, starts=bool(_TUTOR_TAKES_A_PART.search(sentence)))

    def hear_learner(self, sentence: str) -> bool:
        """Whether the sentence is acted."""
        self._follow(sentence, starts=self._is_offered and bool(_AGREES.match(sentence)))
        self._is_offered, self._has_learner_spoken = False, True
        return self.is_acting or self._is_narrating or self.prompt.dictates(sentence)

    def _follow(self, sentence: str, *, starts: bool) -> None:
        starts |= bool(_ACTING.search(sentence)) and not _ONLY_TALK_OF_ACTING.search(sentence)
        self.is_acting = (self.is_acting or starts) and not _BACK_TO_LIFE.search(sentence)
