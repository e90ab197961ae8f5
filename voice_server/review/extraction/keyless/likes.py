"""Words what the learner likes, one thing to a value."""

from collections.abc import Iterator

from memory.diff import Proposal
from memory.verification.call import Call
from memory.verification.lexicon import PASTIMES
from memory.verification.mentions import mentions
from memory.verification.tastes import Taste, is_leisure
from memory.verification.text import cue, pattern, word_set
from memory.verification.words import FUNCTION_WORDS, stems
from voice_server.lesson.inflection import gerund
from voice_server.lesson.vocabulary import headwords
from voice_server.review.extraction.keyless.phrases import addition, trimmed

LONGEST = 5  # Words.

_LIST = pattern(r" (?:(?:,|and|or|especially|such as|like|for example|including|mostly|mainly) )+")
_NEEDLESS = pattern(r"""
    (?:(?:very much|so much|a lot(?: of)?|lots of|all (?:kinds?|sorts|types?) of|any (?:kind|type) of|all|any|both|some|also|just
    |really|probably|definitely|actually|maybe|the colou?r|a good|a nice|a|an|best|most|,|:) )*""")
_BARE_VERBS = word_set("""
    play watch listen read go eat drink cook bake swim run jog walk hike ski surf dance sing draw
    paint write travel ride take make collect knit sew drive see meet talk do spend visit climb""")
_POINTS_ELSEWHERE = cue(r"""
    it|its|that|this|these|those|them|you|your|yours|him|her|his|their|me|us|here|there|how|what|when
    |where|why|ones?|mine|something|anything|everything|nothing|is|are|am|was|be|have|has|not|same|other
    |i|we|they|will|can|would|too""")
_NO_TASTE = stems("""
    idea way thing stuff sound lot kind type sort bit life time day people place job work name
    answer question question lesson talk conversation much many good great nice know think say
    get go do make take see try keep help use spend play watch listen eat drink hear ask well
    thanks thank please etc favourite hobby own little course fun yes ok example like love""")
_ACTIVITY = cue(r"""
    play\w*|watch\w*|listen\w*|read\w*|collect\w*|rid\w+|mak(e|ing)|go|going|do|doing|practi[sc]\w+""")


def likes(call: Call) -> Iterator[Proposal]:
    for taste in call.tastes:
        for item in _items(taste):
            is_pastime = not PASTIMES.isdisjoint(item.casefold().split()) or item.split()[
                0
            ].endswith("ing")
            yield addition("interest" if is_pastime else "like", item, taste.clause)


def _items(taste: Taste) -> Iterator[str]:
    what = _pointed_at(taste) if taste.points_back else taste.what
    is_answer = is_leisure(taste.clause)
    if taste.how == "praised":
        what = (
            pattern(r"^(?:i|we) (?:\w+ly |often |also |just )?").sub("", what) if is_answer else ""
        )
    is_infinitive = what.casefold().startswith("to ")
    for position, part in enumerate(_LIST.split(what)[:6]):
        item = _item(part, is_verb=is_infinitive and not position)
        is_listed = not PASTIMES.isdisjoint(item.casefold().split())
        is_doing = taste.how == "does" and (
            is_answer and _ACTIVITY.match(item) or item.startswith(("collect", "playing the"))
        )
        if item and (taste.how == "said" or is_listed or is_doing):
            yield item
        if trimmed(part) != part and position:
            break


def _pointed_at(taste: Taste) -> str:
    """What "it" is in "I love it", where only one thing can be meant."""
    asked = pattern(r"(?:do you (?:like|enjoy|love|play)|you like) ([^,?]+?) [?.]$").search(
        taste.what
    )
    is_topic = len(taste.what.split()) <= 3 and taste.what == taste.clause.lead
    listed = [word for word in taste.what.split() if word.casefold() in PASTIMES]
    if asked and " or " not in asked[1] and not pattern(r"\b(?:why|how|what)\b").search(taste.what):
        return asked[1]
    if (
        is_topic
        and stems(taste.what)
        and not cue("me|too|same|good|nice|cool|great").search(taste.what)
    ):
        return taste.what
    return listed[0] if len(listed) == 1 and not taste.what.endswith("?") else ""


def _item(part: str, *, is_verb: bool) -> str:
    text = trimmed(_NEEDLESS.sub("", part, count=1))
    if text.casefold().startswith("to "):
        text, is_verb = text[3:], True
    text = pattern(
        r"(?<=\w) (?:with|for|near|after|before|while|from|by|as|about|(?:at|in|on) (?:my|the|a|home))\b.*"
    ).sub(lambda cut: "" if stems(text[: cut.start()]) - _NO_TASTE else cut[0], text)
    words = text.split()
    if not words or len(words) > LONGEST or _POINTS_ELSEWHERE.search(text):
        return ""
    first = words[0].casefold()
    if not stems(text) - _NO_TASTE or first in FUNCTION_WORDS - {"the", "do", "doing", "being"}:
        return ""
    if any(mention.tie for mention in mentions(text)) and not is_verb and not first.endswith("ing"):
        return ""
    is_adjective = len(words) == 1 and set(headwords().get(first, {"n": 0})) <= {"j", "r", "x"}
    if is_adjective:
        return ""
    if (
        (first in _BARE_VERBS or (is_verb and first.isalpha()))
        and not first.endswith("ing")
        or first == "sing"
    ):
        words[0] = gerund(first)
    text = " ".join(words)
    text = pattern(r"^(?:go|going|doing) (?=\w+ing\b|yoga|karate|judo)|^doing ").sub("", text)
    return pattern(r"^listening (?!to\b)").sub("listening to ", text)
