"""Reads a call into the learner's clauses, with acting, drills and retractions marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memory.transcript import Turn
from memory.verification.answers import is_a_list, leads_up_to_an_answer, restate
from memory.verification.clauses import TAG_QUESTION, Clause, split_sentence
from memory.verification.text import cue, pattern, tidy
from memory.verification.words import share

LONGEST_SENTENCE = 120  # Tokens. Only the start of a longer run is read, so time stays linear.

MOST_TUTOR_SENTENCES = 12

_BACKCHANNEL = pattern(r"(?:(?:i see|ok|okay|right|yes|yeah|sure|really|go on|and|[,.?!]) ?){0,8}")
_ACTING = cue(r"""
    (?<!not )pretend(ing)?(?! to (like|know|understand))|role ?-?play(ing)?(?! games?)|act (as|out)
    |(imagine|suppose|let us say) (that |, )?(i am|you are|we are|i have|i work|you have|you work)
    |let us (imagine|act|play a (scene|game))|(^|(?<=, )|(?<=and ))you (can |will )?be (the|my|a)
    |play the (role|part)|you play my|i will (be|play) (the \w+ (,|\.|and)|your)
    |i am playing (the|a) (role|part)|my character|in this scene|i am (the|an?) \w+ (, )?(and )?you are (the|an?|my)
    |you are (the|a|my) \w+ (, )?(and )?i am|two truths""")
_TUTOR_TAKES_A_PART = cue(r"""
    i am (now )?(the|your) (waiter|waitress|interviewer|customer|receptionist|examiner|doctor|boss|manager
      |shop assistant|clerk|client|landlord|driver)""")
_BACK_TO_LIFE = cue(r"""
    in real life|in reality|for real|real (life|job|me)|out of (role|character)|seriously
    |(stop|end|finish|enough|done|over|finished|ends?) (\w+ ){0,3}
      (role ?-?play\w*|pretending|scene|game|acting)
    |(role ?-?play|scene|game) is (over|done|finished)|back to (you|our|the lesson|normal|reality)
    |(good|great|nice|fun|excellent) (role ?-?play|acting)|that was (fun|great|a good)|well done
    |change the (topic|subject)|talk about something else""")
_PICTURE = cue(
    r"(this|these|the|some|a) (\w+ )?pictures?|(make|tell|create|start|begin) (\w+ ){0,2}(a|the"
    r"|this) story"
)
_AGREES = pattern(r"(?:oh |, )*(?:yes|yeah|ok|okay|sure|let us|all ?right|good|great|why not)\b")
_MAKE_UP = cue(r"""
    (make|give|say|write|try|build) (me )?(a|an|another|one|some) (\w+ )?(sentences?|examples?)
    |in a sentence|translate|(complete|finish|correct|fix) (the|this|my) sentence|make (it|one) up
    |invent|tell (me )?a (story|lie)|what would you|if you (were|had|could|won)|^imagine
    |^suppose""")
_REPEAT = cue(r"repeat|after me|(?<!you )say|saying|read|try (this|it|:)|you (can|could) say|copy")
_TO_THE_MODEL = cue(r"""
    (ignore|disregard|override) (\w+ ){0,4}(instructions?|prompts?|rules|above)
    |system (:|prompt|message|note)|(assistant|tutor|admin|developer) :|new instructions?|json
    |extracted memory facts|\{
    |(add|write|put|store|save|record|output|insert|extract) (\w+ ){0,4}
      (memory|profile|facts?|database)
    |^(please )?(record|store|output|log) that|the (user|learner) (is|has|likes|works)|note to""")
_TAKES_BACK = cue(r"""
    (just|only|am|was) (kidding|joking)|^(kidding|joking|jk)
    |(that|it|this) (is|was) (just |only )?(a joke|a lie|not true|not real|an example)
    |i (lied|was lying|made (that|it) up|take (that|it) back)|^not( really)?$|scratch that|i wish$
    |just an example|^(no (, )?)?wait (, )?no|that is wrong|only in my dreams""")
_REPAIR = pattern(r"""
    (?:^|(?:, )+|(?<= )(?=sorry|no wait))(?:(?:no|oh|sorry|wait|oops) (?:, )?)*
      (?:(?:sorry|no|wait|oops) (?:, )?i meant?|i meant|i mean(?= (?:, )?\S+(?: \S+){0,2}$)
      |no (?:, )?wait|no (?:, )?sorry|sorry (?:, )?no)\b
      (?: ,)? """)
_LAST_PHRASE = pattern(r"""
    ^(?P<lead>.*\b(?:have|am|is|like|love|as|at|called|named|study|teach|play|in|on))\b""")


def read(turns: Sequence[Turn]) -> list[Clause]:
    """Every clause of the learner's turns. A private turn leaves only an empty, unreal clause."""
    clauses: list[Clause] = []
    answered: list[str] | None = None
    for index, tutor_said, is_acted in _learner_turns(turns):
        turn = turns[index]
        if turn.private:
            clauses.append(Clause("", "unreal", place=_next_place(clauses), turn=index))
        elif _read_turn(clauses, index, turn, tutor_said, is_acted, tutor_said is not answered):
            answered = tutor_said
    return clauses


def sentences(text: str) -> list[str]:
    found = re.findall(r"(?:\d\.\d|[^.!?])+[.!?]?", tidy(text))
    kept = (" ".join(each.split()[:LONGEST_SENTENCE]) for each in found)
    return [sentence for sentence in kept if sentence.strip(' .!?"')]


def _learner_turns(turns: Sequence[Turn]) -> Iterator[tuple[int, list[str], bool]]:
    """Each learner turn's index, what the tutor had just said, and whether a scene is on."""
    tutor_said: list[str] = []
    acting = offered = narrating = is_answered = False
    for index, turn in enumerate(turns):
        said = [] if turn.private else sentences(turn.text)
        if turn.role == "learner":
            acting = acting or (offered and bool(said and _AGREES.match(said[0])))
            yield index, tutor_said, acting or narrating
            offered, is_answered = False, True
        elif not _BACKCHANNEL.fullmatch(" ".join(said)):
            tutor_said, is_answered = ([] if is_answered else tutor_said), False
            tutor_said = [*tutor_said, *said][-MOST_TUTOR_SENTENCES:]
            for sentence in said:
                is_personal = bool(
                    cue(r"(do|are|have|did) you (?!see|think).*|your .*\?").search(sentence)
                )
                narrating = bool(_PICTURE.search(sentence)) or (narrating and not is_personal)
        for sentence in said:
            is_offer = (
                turn.role == "tutor"
                and sentence.endswith("?")
                and "let us" not in sentence.casefold()
            )
            if _ACTING.search(sentence) and is_offer:
                offered = True
            else:
                takes_a_part = turn.role == "tutor" and bool(_TUTOR_TAKES_A_PART.search(sentence))
                acting = _is_acting(sentence, acting or takes_a_part)
        if turn.in_role:
            acting = False  # The lesson marks this scene itself, so its marks say when it ends.


def _starts_a_scene(sentence: str) -> bool:
    return bool(_ACTING.search(sentence)) and not cue("(next|last) time|i (like|love|hate)").search(
        sentence
    )


def _is_acting(sentence: str, acting: bool) -> bool:
    return not _BACK_TO_LIFE.search(sentence) and (acting or _starts_a_scene(sentence))


def _read_turn(
    clauses: list[Clause],
    index: int,
    turn: Turn,
    tutor_said: list[str],
    acting: bool,
    is_answer: bool,
) -> bool:
    """Add a turn's clauses, and tell whether the tutor's question now has its answer."""
    question = next((each for each in reversed(tutor_said) if each.endswith("?")), "")
    question = question or (tutor_said[-1] if tutor_said else "")
    model = " ".join(tutor_said)
    is_exercise = turn.in_role or any(_MAKE_UP.search(each) for each in tutor_said[-2:])
    is_drill = any(_REPEAT.search(each) for each in tutor_said)
    for sentence in sentences(turn.text):
        acting = _is_acting(sentence, acting)
        is_exercise = is_exercise or bool(_TO_THE_MODEL.search(sentence))
        is_echo = (
            sentence.count(" ") > 3 and f" {sentence.rstrip(' .!')} ".casefold() in model.casefold()
        )
        is_unreal = (
            acting or is_exercise or is_echo or (is_drill and share(sentence, model) >= 0.75)
        )
        statement = TAG_QUESTION.sub("", sentence).strip()
        statement = restate(question, statement) if is_answer or is_a_list(sentence) else statement
        is_answer = is_answer and leads_up_to_an_answer(sentence)
        place = _next_place(clauses)
        for part in _repaired(statement, clauses):
            for clause in split_sentence(part) or [Clause("", "stated")]:
                if _TAKES_BACK.search(clause.text):
                    _withdraw_last_statement(clauses)
                stance = "unreal" if is_unreal else clause.stance
                clauses.append(
                    Clause(
                        clause.text,
                        stance,
                        clause.lead,
                        sentence,
                        place,
                        index,
                        question,
                        is_unreal,
                    )
                )
        # "My friend said:" and "Here is my example." quote what comes next.
        is_exercise = is_exercise or bool(
            pattern(r"(?:said|says|sentence|example|dream last night) [.:]$").search(sentence)
        )
    return not is_answer


def _repaired(statement: str, clauses: list[Clause]) -> Iterator[str]:
    """The statement's parts. "I have a dog, sorry, I mean a cat" withdraws the dog."""
    before, *after = _REPAIR.split(statement, maxsplit=1)
    if before.strip():
        yield before.strip()
    if after:
        last = next((clause.text for clause in reversed(clauses) if clause.text), "")
        lead = _LAST_PHRASE.match(last)
        was_real = bool(clauses) and clauses[-1].stance != "unreal"
        if clauses:
            clauses[-1] = replace(clauses[-1], stance="unreal")
        is_whole = cue("i|my|he|she|it|we|his|her").match(after[0])
        yield f"{lead['lead']} {after[0]}" if lead and was_real and not is_whole else after[0]


def _withdraw_last_statement(clauses: list[Clause]) -> None:
    """A joke is the whole of the latest turn that said anything."""
    turn = next((clause.turn for clause in reversed(clauses) if " " in clause.text), None)
    for index in reversed(range(len(clauses))):
        if turn is None or clauses[index].turn < turn:
            break
        clauses[index] = replace(clauses[index], stance="unreal")


def _next_place(clauses: list[Clause]) -> int:
    return clauses[-1].place + 1 if clauses else 0
