"""Check the error finder against NICT JLE's tagged errors: python -m bench.grammar DATA."""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression

from bench import nict
from bench.nict import Record
from memory.diff import Diff
from memory.merge import merge
from memory.observations import Observations
from memory.profile import Profile
from memory.tags import Tag
from memory.transcript import Turn
from voice_server.lesson.grammar import GrammarError, find_errors
from voice_server.lesson.vocabulary import words
from voice_server.lesson.word_lists import wordmap
from voice_server.review.report.errors import Sighting, Tally, choose_corrections, tally
from voice_server.review.report.exchanges import exchanges
from voice_server.review.report.weaknesses import WEIGHTS, signals, tag_counts, top_weaknesses

FEWEST_TO_FIT = 30
OTHER_TYPES = 0.3  # What a tag's outlying types count for: our rules do not teach them.
OUR_TAGS = wordmap("""
    at:articles v_tns:past-tense n_num:plurals n_cnt:plurals n_inf:plurals prp_lxc1:prepositions
    prp_lxc2:prepositions v_agr:subject-verb-agreement v_fml:verb-forms v_fin:verb-forms
    v_inf:verb-forms v_vo:verb-forms v_asp:verb-forms v_cmp:verb-forms prp_cmp:verb-forms
    pn_lxc:pronouns pn_cs:pronouns pn_agr:pronouns pn_inf:pronouns aj_inf:comparatives
    aj_us:comparatives av_us:comparatives v_qst:questions v_ng:negation o_odr:word-order
    av_pst:word-order v_lxc:word-choice n_lxc:word-choice o_lxc:word-choice aj_lxc:word-choice
    av_lxc:word-choice o_je:word-choice
""")
CLOSEST_TYPE = {  # For comparing with the corpus's own, finer types.
    Tag.ARTICLES: "at",
    Tag.PAST_TENSE: "v_tns",
    Tag.PLURALS: "n_num",
    Tag.PREPOSITIONS: "prp_lxc1",
    Tag.AGREEMENT: "v_agr",
    Tag.VERB_FORMS: "v_fml",
    Tag.PRONOUNS: "pn_lxc",
    Tag.WORD_CHOICE: "v_lxc",
    Tag.MISSING_VERB: "v_lxc",
}


def our_tag(error: Record) -> str | None:
    if error["type"] == "v_lxc" and not error["wrong"]:
        return Tag.MISSING_VERB
    return OUR_TAGS.get(error["type"].replace("_", " "))


def review(interview: Record, *, bare: bool = False) -> Tally:
    turns = [
        Turn(
            role="learner" if turn["speaker"] == "learner" else "tutor",
            text=re.sub(r"[^\w\s']", " ", turn["text"].lower()) if bare else turn["text"],
            notes={"index": str(index)},
        )
        for index, turn in enumerate(interview["turns"])
    ]
    return tally([exchange for exchange in exchanges(turns) if not exchange.repeats_the_tutor])


def touched(sighting: Sighting, interview: Record) -> list[Record]:
    turn, (start, end) = int(sighting.exchange.answer.notes["index"]), sighting.error.span
    return [
        error
        for error in interview["errors"]
        if error["turn"] == turn and error["start"] <= end and start <= error["end"]
    ]


def precision(name: str, found: Sequence[tuple[Sighting, Record]]) -> None:
    hits = [(sighting.error.tag, touched(sighting, interview)) for sighting, interview in found]
    real = np.mean([bool(errors) for _, errors in hits])
    same = np.mean([tag in map(our_tag, errors) for tag, errors in hits])
    print(f"  {name:26} {len(hits):5}  touch an error {real:.1%}  of the same kind {same:.1%}")


def overlap(guess: Sequence[str], real: Counter[str]) -> int:
    """A tie for third place counts for whichever guess names it."""
    third = real.most_common(3)[-1][1]
    return sum(real[tag] >= third for tag in guess[:3])


def grammar_tag(error: Record) -> str | None:
    return None if our_tag(error) == Tag.WORD_CHOICE else our_tag(error)


def in_profile(counted: Tally) -> list[Tag]:
    """A new learner's weaknesses after this one call."""
    observed = Observations(learner_words=counted.words, tags=tag_counts(counted))
    diff = Diff(session_id="interview", at=datetime.now(UTC), observations=observed)
    return [weak.value for weak in merge(Profile(), diff, secret=b"").profile.weaknesses]


def weaknesses(reviewed: Sequence[tuple[Tally, Record]]) -> None:
    rankings = {
        "report": [top_weaknesses(counted) for counted, _ in reviewed],
        "profile": [in_profile(counted) for counted, _ in reviewed],
        "plain counts": [[tag for tag, _ in c.errors.most_common()] for c, _ in reviewed],
    }
    for name, kind, rename in (
        ("the corpus's types", lambda error: error["type"], CLOSEST_TYPE.get),
        ("our tags without word choice", grammar_tag, str),
        ("all our tags", our_tag, str),
    ):
        real = [Counter(filter(None, map(kind, interview["errors"]))) for _, interview in reviewed]
        commonest = [tag for tag, _ in sum(real, Counter()).most_common(3)]
        fixed = np.array([overlap(commonest, own) for own in real])
        print(f"  top three by {name}: always {', '.join(commonest)} gets {fixed.mean():.2f}")
        for ranking, guesses in rankings.items():
            pairs = zip(guesses, real, strict=True)
            ours = np.array([overlap([rename(tag) for tag in guess], own) for guess, own in pairs])
            spread = (ours - fixed).std(ddof=1) / len(ours) ** 0.5
            print(f"    {ranking}: {ours.mean():.2f} (standard error of the gap {spread:.2f})")


def fit_weights(interviews: Sequence[Record]) -> None:
    reviewed = [review(interview) for interview in interviews]
    weights = {}
    for tag, closest in CLOSEST_TYPE.items():
        real = [
            sum(
                1 if e["type"] == closest else OTHER_TYPES for e in i["errors"] if our_tag(e) == tag
            )
            for i in interviews
        ]
        found = [signals(counted, tag) for counted in reviewed]
        if sum(sure for sure, _, _ in found) >= FEWEST_TO_FIT:
            line = LinearRegression(fit_intercept=False, positive=True).fit(found, real)
            weights[tag] = line.coef_.round(2).tolist()
    WEIGHTS.write_text(json.dumps(weights) + "\n", encoding="utf-8")


def measure(interviews: Sequence[Record], *, bare: bool = False) -> None:
    reviewed = [(review(interview, bare=bare), interview) for interview in interviews]
    found = [(s, interview) for counted, interview in reviewed for s in counted.sightings]
    shown = [[(s, interview) for s in choose_corrections(c, ())] for c, interview in reviewed]
    precision("shown in reports", [pair for own in shown for pair in own])
    precision("sure", [pair for pair in found if pair[0].error.sure])
    precision("unsure", [pair for pair in found if not pair[0].error.sure])
    print(f"  interviews with a correction: {np.mean([bool(own) for own in shown]):.0%}")
    if bare:
        return
    weaknesses(reviewed)
    real = [error for interview in interviews for error in interview["errors"]]
    for name, pool in (("sure", [p for p in found if p[0].error.sure]), ("all", found)):
        caught = {id(e) for s, i in pool for e in touched(s, i) if our_tag(e) == s.error.tag}
        print(f"  recall of {len(real)} errors, by {name}: {len(caught) / len(real):.1%}")
    for tag, count in Counter(filter(None, map(our_tag, real))).most_common():
        recall = sum(id(error) in caught for error in real if our_tag(error) == tag) / count
        if sure := [pair for pair in found if pair[0].error.tag == tag and pair[0].error.sure]:
            precision(f"{tag[:12]}, recall {recall:.0%}", sure)


def false_alarms(name: str, texts: Sequence[str]) -> None:
    errors: list[GrammarError] = [error for text in texts for error in find_errors(text)]
    thousands = sum(len(words(text)) for text in texts) / 1000
    sure = sum(error.sure for error in errors)
    print(f"  {name:20} sure {sure / thousands:.1f}  all {len(errors) / thousands:.1f}")


def speed(texts: Sequence[str]) -> None:
    said = " ".join(texts).split()
    for length, repeats in ((25, 400), (2_500, 4), (25_000, 1)):
        turns = [" ".join(said[n * length : (n + 1) * length]) for n in range(repeats)]
        started = time.process_time()
        for turn in turns:
            find_errors(turn)
        print(f"  {length} words: {1000 * (time.process_time() - started) / repeats:.1f} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="use the half the rules were set on")
    parser.add_argument("--fit", action="store_true", help="rewrite the weights of the ranking")
    arguments = parser.parse_args()
    if arguments.fit:
        fit_weights(nict.tagged(arguments.data)[0])
    half = 0 if arguments.tuning else 1
    interviews = nict.tagged(arguments.data)[half]
    print(f"{len(interviews)} interviews")
    measure(interviews)
    print("In lower case, with no punctuation")
    measure(interviews, bare=True)

    print("Flags per 1,000 words")
    prose = nict.read_lines(arguments.data / "cefr-sp/sentences.jsonl")[half::2]
    chats = nict.read_lines(arguments.data / "personachat/dialogues.jsonl")[half::2]
    learners = [text for interview in interviews for text in nict.texts(interview)]
    false_alarms("learners", learners)
    false_alarms("interviewers", [t for i in interviews for t in nict.texts(i, "interviewer")])
    false_alarms("CEFR-SP", [row["text"] for row in prose])
    false_alarms("PersonaChat", [turn["text"] for chat in chats for turn in chat["turns"]])
    print("Speed")
    speed(learners)


if __name__ == "__main__":
    main()
