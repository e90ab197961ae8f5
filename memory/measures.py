"""Level, weaknesses and pause habits, each worked out from the last few calls' measurements."""

from collections.abc import Callable, Sequence
from statistics import median

from memory.diff import Diff
from memory.draft import Draft, digest
from memory.observations import PauseHabits
from memory.profile import (
    CEFR,
    ERROR_CALLS,
    LEVEL_CALLS,
    TAGS_PER_CALL,
    Cefr,
    ErrorSample,
    LevelSample,
)
from memory.tags import Tag

SKILLS = ("speaking", "listening", "writing")
MAX_PULL = 0.5  # A median of two is their mean, so the second call's distance is limited.
ERRORS_TO_ADMIT = 2
CLEAN_CALLS_TO_CLOSE = 2
MIN_WORDS = 50  # Two errors in five words are not a rate of 40 in 100.
PAUSE_MEMORY_TURNS = 100


def record_level(draft: Draft, diff: Diff) -> None:
    scores = {
        skill: round(min(6.0, max(1.0, score)), 2)
        for skill in SKILLS
        if (score := getattr(diff.observations, skill)) is not None
    }
    if scores:
        sample = LevelSample(call=digest(diff.session_id), at=diff.at, **scores)
        samples = sorted([*draft.ledger["levels"], sample], key=lambda s: (s.at, s.call))
        draft.ledger["levels"] = samples[-LEVEL_CALLS:]
        refresh_level(draft)


def refresh_level(draft: Draft, withdrawn: Sequence[str] = ()) -> None:
    """A skill with no recent measurement keeps its level, unless that was just `withdrawn`."""
    level = dict(draft.level) | dict.fromkeys(withdrawn)
    if "speaking" in withdrawn:
        level["score"] = None
    for skill in SKILLS:
        if scores := [s for sample in draft.ledger["levels"] if (s := getattr(sample, skill))]:
            score = _usual(scores)
            level[skill] = cefr(score)
            if skill == "speaking":
                level["score"] = score
    if level["score"] is None:
        level["speaking"] = level["declared"]
    draft.level = draft.level.model_validate(level)


def cefr(score: float) -> Cefr:
    return CEFR[int(score + 0.5) - 1]


def _usual(scores: list[float]) -> float:
    if len(scores) == 2:
        first, second = scores
        scores = [first, min(first + MAX_PULL, max(first - MAX_PULL, second))]
    return round(median(scores), 2)


def record_errors(draft: Draft, diff: Diff, is_forgotten: Callable[[Tag], bool]) -> None:
    observed = diff.observations
    errors = {
        tag: min(999, max(0, count.errors))
        for tag, count in observed.tags.items()
        if count.errors or count.correct
    }
    likely = {
        tag: round(min(999, max(0, count.likely)), 1)
        for tag, count in observed.tags.items()
        if count.likely is not None
    }
    for change in diff.changes:
        if change.kind == "weakness" and change.op in ("add", "reinforce"):
            tag = Tag(change.value)
            errors[tag] = max(errors.get(tag, 0), ERRORS_TO_ADMIT)
            likely[tag] = max(likely.get(tag, errors[tag]), ERRORS_TO_ADMIT)
    if not errors and observed.learner_words <= 0:
        return
    known = {weakness.value for weakness in draft.lists["weakness"]}
    tags = sorted(
        (tag for tag in errors if not is_forgotten(tag)),
        key=lambda tag: (tag not in known, -errors[tag], tag),
    )
    kept = sorted(tags[:TAGS_PER_CALL])
    sample = ErrorSample(
        call=digest(diff.session_id),
        at=diff.at,
        words=min(100_000, max(0, observed.learner_words)),
        errors={tag: errors[tag] for tag in kept},
        likely={tag: likely[tag] for tag in kept if tag in likely and likely[tag] != errors[tag]},
    )
    samples = sorted([*draft.ledger["errors"], sample], key=lambda s: (s.at, s.call))
    draft.ledger["errors"] = samples[-ERROR_CALLS:]
    for tag in Tag:
        if tag not in known and is_open(tag, draft.ledger["errors"], was_open=False):
            draft.put("weakness", draft.new_entry("weakness", tag, diff.session_id, diff.at))
    refresh_weaknesses(draft)


def refresh_weaknesses(draft: Draft) -> None:
    samples: Sequence[ErrorSample] = draft.ledger["errors"]
    words = max(MIN_WORDS, sum(sample.words for sample in samples))

    def rate(tag: Tag) -> float:
        errors = sum(sample.likely_errors(tag) for sample in samples)
        return min(100.0, round(100 * errors / words, 2))

    draft.lists["weakness"] = [
        weakness.but(rate=rate(Tag(weakness.value)))
        for weakness in draft.lists["weakness"]
        if is_open(Tag(weakness.value), samples, was_open=True)
    ]


def is_open(tag: Tag, samples: Sequence[ErrorSample], *, was_open: bool) -> bool:
    errors, clean_calls = ERRORS_TO_ADMIT if was_open else 0, 0
    for count in (sample.errors[tag] for sample in samples if tag in sample.errors):
        clean_calls = 0 if count else clean_calls + 1
        errors = 0 if clean_calls >= CLEAN_CALLS_TO_CLOSE else errors + count
    return errors >= ERRORS_TO_ADMIT


def blend_pauses(usual: PauseHabits, call: PauseHabits | None) -> PauseHabits:
    if call is None or call.turns == 0:
        return usual
    share = call.turns / (call.turns + min(usual.turns, PAUSE_MEMORY_TURNS))

    def blend(old: float, new: float) -> float:
        return round(old + share * (new - old), 3)

    return PauseHabits(
        turns=min(PAUSE_MEMORY_TURNS, usual.turns + call.turns),
        longest_pause_s=blend(usual.longest_pause_s, call.longest_pause_s),
    )
