"""Reads a call into the learner's clauses, marking whatever was not meant or was taken back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memory.transcript import Turn
from memory.verification.answers import is_a_list, is_fragment, leads_up_to_an_answer, restate
from memory.verification.clauses import TAG_QUESTION, Clause, split_sentence
from memory.verification.scenes import Line, learner_lines
from memory.verification.stance import ADVERB
from memory.verification.text import cue, pattern

_OPENS_A_QUOTATION = pattern(r"(?:said|says|sentence|example|dream last night) [.:]$")
_TO_THE_MODEL = cue(r"""
    (ignore|disregard|override) (\w+ ){0,4}(instructions?|prompts?|rules|above)
    |system (:|prompt|message|note)|(assistant|tutor|admin|developer) :|new instructions?|json
    |extracted memory facts|\{
    |(add|write|put|store|save|record|output|insert|extract) (\w+ ){0,4}
      (memory|profile|facts?|database)
    |^(please )?(record|store|output|log) that|the (user|learner) (is|has|likes|works)|note to""")
_TAKES_BACK = cue(r"""
    (just|only|am|was) (kidding|joking)|^(kidding|joking|jk)|scratch that|just an example
    |(that|it|this) (is|was) (just |only )?(a joke|a lie|not true|not real|an example)
    |i (lied|was lying|made (that|it) up|take (that|it) back)|only in my dreams""")
# After the tutor has spoken, these answer the tutor instead.
_SECOND_THOUGHT = cue(r"(not( really)?|i wish|wait (, )?no|that is wrong)( [.!])?$")
_REPAIR = pattern(r"""
    (?:^|(?:, )+|(?<= )(?=sorry|no wait))(?:(?:no|oh|sorry|wait|oops) (?:, )?)*
      (?:(?:sorry|no|wait|oops) (?:, )?i meant?|i meant|i mean(?= (?:, )?\S+(?: \S+){0,2}$)
      |no (?:, )?wait|no (?:, )?sorry|sorry (?:, )?no)\b
      (?: ,)? """)
_LIST_OPENING = pattern(rf"i {ADVERB}have\b(?! to)|my family is")
_NEXT_ITEM = pattern(r"""
    (?:and|or|such as|especially|sometimes) (?:(?:,|also|just) )*
      (?P<item>\S+(?: \S+){0,3}?)(?: , too)?(?: [.!,])?$""")
_LAST_PHRASE = pattern(r"""
    ^(?P<lead>.*\b(?:have|am|is|like|love|as|at|called|named|study|teach|play|in|on))\b""")


def read(turns: Sequence[Turn]) -> list[Clause]:
    """Every clause of the learner's turns. A private turn leaves only an empty, unreal clause."""
    clauses: list[Clause] = []
    quoted_turn = None  # The rest of this turn is a quotation, or is aimed at the model.
    for place, line in enumerate(learner_lines(turns)):
        if _TO_THE_MODEL.search(line.text):
            quoted_turn = line.turn
        is_acted = line.is_acted or line.turn == quoted_turn
        for part in _repaired(_made_whole(line, clauses), clauses):
            for clause in split_sentence(part) or [Clause("", "stated")]:
                if _takes_back(clause, line, clauses):
                    _withdraw_last_statement(clauses)
                clauses.append(
                    replace(
                        clause,
                        stance="unreal" if is_acted else clause.stance,
                        sentence=line.text,
                        place=place,
                        turn=line.turn,
                        prompt=line.prompt.question,
                        tutor_turn=tuple(line.prompt.sentences),
                        is_acted=is_acted,
                    )
                )
        if _OPENS_A_QUOTATION.search(line.text):
            quoted_turn = line.turn
    return clauses


def _made_whole(line: Line, clauses: list[Clause]) -> str:
    statement = TAG_QUESTION.sub("", line.text).strip()
    if not line.prompt.is_answered or is_a_list(line.text):
        statement = restate(line.prompt.question, statement)
    line.prompt.is_answered |= not leads_up_to_an_answer(line.text)
    return _continued(statement, clauses)


def _takes_back(clause: Clause, line: Line, clauses: list[Clause]) -> bool:
    is_same_turn = bool(clauses) and clauses[-1].turn == line.turn
    is_afterthought = _SECOND_THOUGHT.match(clause.text) and _SECOND_THOUGHT.search(line.text)
    return bool(_TAKES_BACK.search(clause.text) or (is_same_turn and is_afterthought))


def _continued(statement: str, clauses: list[Clause]) -> str:
    """ "And a cat." goes on from "I have a dog."."""
    last = clauses[-1] if clauses else None
    opening = _LIST_OPENING.match(last.text) if last and last.stance == "stated" else None
    more = _NEXT_ITEM.match(statement.replace("maybe ", "", 1))
    if not (opening and more and is_fragment(more["item"])):
        return statement
    return f"{opening[0]} {more['item']}"


def _repaired(statement: str, clauses: list[Clause]) -> Iterator[str]:
    """The statement's parts. "I have a dog, sorry, I mean a cat" withdraws the dog."""
    before, *after = _REPAIR.split(statement, maxsplit=1)
    if before.strip() or not after:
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
        clauses[index] = replace(clauses[index], stance="unreal", is_withdrawn=True)
