"""The fixed list that weaknesses come from."""

from enum import StrEnum


class Tag(StrEnum):
    ARTICLES = "articles"
    PAST_TENSE = "past-tense"
    PLURALS = "plurals"
    PREPOSITIONS = "prepositions"
    AGREEMENT = "subject-verb-agreement"
    VERB_FORMS = "verb-forms"
    MISSING_VERB = "missing-verb"
    PRONOUNS = "pronouns"
    COMPARATIVES = "comparatives"
    QUESTIONS = "questions"
    NEGATION = "negation"
    WORD_ORDER = "word-order"
    WORD_CHOICE = "word-choice"
    SOUND_TH = "sound-th"
    SOUND_R_L = "sound-r-l"
    SOUND_V_W = "sound-v-w"
    SOUND_SH_CH = "sound-sh-ch"
    SOUND_LONG_VOWELS = "sound-long-vowels"
    SOUND_WORD_ENDINGS = "sound-word-endings"

    @property
    def is_sound(self) -> bool:
        return self.startswith("sound-")
