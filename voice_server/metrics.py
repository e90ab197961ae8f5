"""What `/metrics` shows."""

from prometheus_client import Counter, Gauge, Histogram

_DELAYS = (0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10, 30, 60)

DELAY = Histogram("tutor_stage_seconds", "Each stage's delay.", ["stage"], buckets=_DELAYS)
LIVE_CALLS = Gauge("tutor_live_calls", "Socket calls on this node.")
QUEUED_CALLS = Gauge("tutor_queued_calls", "Callers who wait for the embedded engines.")
REFUSED_CALLS = Counter("tutor_refused_calls", "Calls that were turned away.", ["code"])
INTERRUPTIONS = Counter("tutor_interruptions", "Replies that the learner cut short.")
DROPPED_STARTS = Counter("tutor_dropped_starts", "Replies that were started early, in vain.")
ENGINE_FAILURES = Counter("tutor_engine_failures", "Turns that ended in an apology.")
REVIEWS = Counter("tutor_reviews", "Attempts at a review.", ["outcome"])
REVIEW_BACKLOG = Gauge("tutor_review_backlog", "Ended calls that await their review, on all nodes.")
LESSONS = Counter("tutor_lessons", "Lessons begun, over the socket or REST.")
USAGE = Counter("tutor_engine_usage", "Seconds, estimated tokens or characters.", ["stage", "unit"])
COST = Counter("tutor_engine_dollars", "Estimated cost, at the prices that are set.", ["stage"])
