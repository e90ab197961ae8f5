"""The keys of `Turn.notes`. A tutor turn carries a mark only if the learner heard that part."""

from memory import transcript

# On the tutor's turns.
ONBOARDING = transcript.ONBOARDING  # The id of the question that was asked.
CORRECTION = "correction"  # The tag of the error that was taken up.
EXPECTED = "expected"  # The better wording, when the learner was asked to find it.
REPEAT = "repeat"  # The sentence to say back.
SOUND = "sound"  # The tag that a drill sentence practises.
RETRY = "retry"  # The drill's second try. On a learner's turn: a try at a correction.
PLANTED = "planted"  # A word that was introduced, with its meaning.
REVIEWED = "reviewed"  # A word from an earlier call that was brought back.
BAND = "band"  # The result of a rehearsal.
TALK = "talk"  # The turn without its teaching, which a small model would start to copy.

# On the learner's turns.
REQUEST = transcript.REQUEST  # An `Ask`.
TERM = "term"  # The word or subject that the request names.
WITHHELD = "withheld"  # The stems of what is to be forgotten, which may include:
EVERYTHING = "*"
SLIP = "slip"  # The tag of the error most worth taking up, with:
SAID = "said"
BETTER = "better"
DOUBTFUL = "doubtful"  # The recogniser gave no confidence, so one sighting proves little.
USED = "used"  # One of the lesson's words, which the learner used.
