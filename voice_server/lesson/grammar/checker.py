"""Run every rule over a turn, and turn what they find into short quotes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from memory.tags import Tag
from voice_server.lesson.grammar import (
    agreement,
    articles,
    lexicon,
    missing_verb,
    plurals,
    prepositions,
    structure,
    tense,
    verbs,
    wording,
)
from voice_server.lesson.grammar.sentence import Finding, Fix, Sentence
from voice_server.lesson.grammar.tagger import tag
from voice_server.lesson.grammar.tokens import Token, tokenise

Rule = Callable[[Sentence], Iterator[Finding]]

_MOST_UNKNOWN = 0.4
_LONGEST_QUOTE = 80


@dataclass(frozen=True, slots=True)
class GrammarError:
    tag: Tag
    span: tuple[int, int]  # Where `said` lies in the text.
    said: str  # Only the few words around the error.
    better: str
    sure: bool  # Precise enough to show or say. The rest only count towards rates.
    sentence: tuple[int, int]  # Where the whole sentence lies in the text.


@dataclass(frozen=True, slots=True)
class Analysis:
    errors: list[GrammarError]
    correct: Counter[Tag]
    sentences: list[Sentence]


def rules(asked: str) -> tuple[Rule, ...]:
    """Where two would change the same word, the earlier wins."""
    return (
        structure.questions,
        structure.negation,
        structure.word_order,
        wording.word_choice,
        wording.comparatives,
        tense.past_forms,
        verbs.verb_forms,
        tense.Timeline(asked).past_tense,
        agreement.agreement,
        missing_verb.missing_verb,
        structure.pronouns,
        prepositions.prepositions,
        plurals.noun_forms,
        plurals.plurals,
        articles.articles,
    )


def analyse(text: str, *, asked: str = "") -> Analysis:
    """Check one turn. `asked` is the tutor's turn before it, which may set the tense."""
    analysis = Analysis([], Counter(), [])
    every_rule = rules(asked)
    for tokens in tokenise(text):
        if not any(token.word[-1].isalnum() for token in tokens) or not _is_english(tokens):
            continue
        tag(tokens)
        sentence = Sentence(tokens)
        analysis.sentences.append(sentence)
        findings = [finding for rule in every_rule for finding in rule(sentence)]
        fixes = _without_clashes([finding for finding in findings if isinstance(finding, Fix)])
        faulty = {fix.tag for fix in fixes.values()}
        analysis.correct.update(f for f in findings if isinstance(f, Tag) and f not in faulty)
        analysis.errors.extend(_quote(text, sentence, fixes[at], fixes) for at in sorted(fixes))
    return analysis


def find_errors(text: str, *, asked: str = "") -> list[GrammarError]:
    return analyse(text, asked=asked).errors


def _is_english(tokens: list[Token]) -> bool:
    """Names say nothing either way, and one unknown word may be a slip."""
    common = [token.word for token in tokens if token.word[0].isalpha() and not token.capital]
    unknown = sum(not lexicon.is_known(word) for word in common)
    return unknown <= max(1, _MOST_UNKNOWN * len(common))


def _without_clashes(fixes: list[Fix]) -> dict[int, Fix]:
    """The fixes by position. A sure one takes its words before any unsure one."""
    taken: set[int] = set()
    kept = {}
    for fix in sorted(fixes, key=lambda fix: not fix.sure):
        needed = range(fix.start, max(fix.stop, fix.start + 1))
        if taken.isdisjoint(needed):
            taken.update(needed)
            kept[fix.start] = fix
    return kept


def _quote(text: str, sentence: Sentence, fix: Fix, fixes: dict[int, Fix]) -> GrammarError:
    tokens = sentence.tokens
    first, stop = max(fix.start - fix.before, 0), min(fix.stop + fix.after, len(tokens))
    while first < fix.start and not tokens[first].word[-1].isalnum():
        first += 1
    while stop > max(fix.stop, fix.start + 1) and _dangles(tokens[stop - 1]):
        stop -= 1
    # Never quote half of a contraction.
    first -= _is_clitic(sentence, first)
    stop += _is_clitic(sentence, stop)
    start, end = tokens[first].start, tokens[stop - 1].end
    said = better = text[start:end]
    # A better version must not keep another error that we know of.
    inside = (fixes[at] for at in range(stop, first - 1, -1) if at in fixes)
    for other in inside:
        at_edge = other.start == other.stop and other.start in (first, stop)
        if other is fix or (other.sure and other.stop <= stop and not at_edge):
            better = _apply(better, start, sentence, other)
    better = re.sub(r"\bi\b", "I", " ".join(better.split()))
    if first == 0 and said[0].isupper():
        better = better[0].upper() + better[1:]
    sure = fix.sure and max(len(said), len(better)) <= _LONGEST_QUOTE
    return GrammarError(
        fix.tag, (start, end), said, better, sure, (tokens[0].start, tokens[-1].end)
    )


def _dangles(token: Token) -> bool:
    return token.pos in ("PUNCT", "DET", "POSS") or token.word in ("very", "so")


def _is_clitic(sentence: Sentence, at: int) -> bool:
    tokens = sentence.tokens
    joined = 0 < at < len(tokens) and tokens[at - 1].end == tokens[at].start
    return joined and tokens[at].word[-1].isalpha() and tokens[at - 1].word[-1].isalpha()


def _apply(quote: str, offset: int, sentence: Sentence, fix: Fix) -> str:
    tokens = sentence.tokens
    start = tokens[fix.start].start if fix.start < len(tokens) else tokens[-1].end
    end = tokens[fix.stop - 1].end if fix.stop > fix.start else start
    before, after = quote[: start - offset], quote[end - offset :]
    if _is_clitic(sentence, fix.stop) and sentence.word(fix.stop) == "not":
        rest = after[tokens[fix.stop].end - end :]
        negative = "am not" if fix.words == "am" else f"{fix.words}n't"
        return f"{before} {negative}{rest}"
    return f"{before} {fix.words} {after}"
