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

LONGEST = 6  # Words.

_LIST = pattern(r"""
    (?<!\brock(?= and roll))(?<!\bfish(?= and chips))
      (?<!\br(?= and b\b)) (?:
        (?:,|and|or|especially|esp|such as|like|for example|including|mostly|mainly) )+""")
_NEEDLESS = pattern(r"""
    (?:
        (?:very much|so much|a lot|particularly|all|any|both|some|also|just|really|probably
        |definitely|actually|maybe|well|the colou?r(?: of)?|a good|a nice|a|an|best|most|,|:) )*""")
_PLENTY = pattern(
    r"(?:a lot|lots|(?:all|any|many) (?:kinds?|sorts"
    r"|types?)) of |^start(?:ed)? |(?<=^do )some |^better |^an? \w+ (?:called|named) "
)
_BARE_VERBS = word_set("""
    breathe tend help put     play watch listen read go eat drink cook bake swim run jog walk
    hike ski surf dance sing draw
    paint write travel ride take make collect knit sew drive see meet talk do spend visit climb
    enjoy""")
_POINTS_ELSEWHERE = cue(r"""
    it|its|em|\w+days?|that|this|these|those|them|you|your|yours|him|her|his|their|me|us|here|there
    |how|what|when|where|why|ones?$|one of|mine|someone|kind of|something|anything|everything
    |nothing|is|are|am|was|be|have|has|not|same|other|i|we|they|will|can|would|too|(wo)?men$|guys$
    |girls$|boys$|(watch|play|read|listen|cook|go)in""")
_NO_TASTE = stems("""
    idea way thing stuff sound lot kind type sort bit life time day people place job work name
    answer question question lesson talk conversation much many good great nice know think say
    get go do make take see try keep help use spend play watch listen hear ask well
    thanks thank please etc favourite hobby own little course fun yes ok example like love
    enjoy look live atmosphere dude man bro buddy mean put first""")
_HERE = stems(
    "atmosphere money phone city town area weather view color taste smell feeling show song "
    "book movie film series"
)
_LOOSE_STARTS = (
    FUNCTION_WORDS | word_set("each more less besides then so every get getting care such right")
) - word_set("the doing being")
_TASTY = r"classical|spicy|\w+(ese|ian|ish|can)|thai|french|greek|purple|orange|pink|outdoors"
_DOER = pattern(r"^(?:i|we) (?:(?:\w+ly|often|also|just|sometimes|always|,) )*")
_ASIDE = pattern(r"""
    [ ]
      (?:with|without|for|near|after|before|during|while|from|as|about|around
      |to (?:get|keep|stay|make|cope|help|pass|kill)|(?:at|in|on) (?:my|the|a|home))\b""")
# What follows these belongs to them, not to the list of likes.
_LEADS_AWAY = cue(r"(?<!^)(with|about|that|for(?! fun| example)|from)")
_FOR_DUTY = cue(r"""
    for (work|a living|my job|school|class)|to (work|school)|at work|e-?mails?|reports?
    |am (?!learning)\w+ing""")
_ONE_OCCASION = cue(
    r"last|yesterday|ago|today|tonight|tomorrow|one day|in the (sea|river)|went|was"
)
_LEISURE_ACTIVITY = pattern(r"(?:playing|collecting) (?!with\b).+")
_DOING = word_set("watching listening going riding taking making")
_GENRES = word_set("jazz rock pop rap metal blues reggae classical country k-pop hop techno")
_CONSUMING = word_set("watching listening reading")
_EVERYDAY = _CONSUMING | word_set(
    "walking traveling travelling cooking writing shopping taking doing going tv books"
)
_ANY_MEDIA = stems(
    "watch listen read tv book news newspaper program radio email textbook tape english"
)


def likes(call: Call) -> Iterator[Proposal]:
    for taste in call.tastes:
        for item in _items(taste):
            is_pastime = not PASTIMES.isdisjoint(item.casefold().split()) or item.split()[
                0
            ].endswith("ing")
            yield addition("interest" if is_pastime else "like", item, taste.clause)


def _items(taste: Taste) -> Iterator[str]:
    what = _pointed_at(taste) if taste.points_back else taste.what
    if taste.how == "praised":
        what = _DOER.sub("", what) if is_leisure(taste.clause) and _DOER.match(what) else ""
    what = pattern(r"^go to see (?!my)").sub("watch ", what)
    if outing := pattern(r"go (?:to )?(\w+ing) (?!,|and |or )").match(what):
        what = outing[1]
    is_infinitive = what.casefold().startswith("to ")
    for part in _LIST.split(what)[:8]:
        item = _item(part, is_infinitive=is_infinitive)
        if item and (taste.how == "said" or _is_a_hobby(item, taste)):
            yield item
        if _LEADS_AWAY.search(part) or cue("you|it|him|her|them").match(part):
            break


def _is_a_hobby(item: str, taste: Taste) -> bool:
    """Doing something does not show a liking for it, unless it is only ever done for pleasure."""
    words = item.casefold().split()
    is_listed = not PASTIMES.isdisjoint(words)
    if _FOR_DUTY.search(taste.clause.whole) or len(words) > 4:
        return False
    if _LEISURE_ACTIVITY.fullmatch(item):
        return is_listed or words[0] == "collecting" or is_leisure(taste.clause)
    if is_leisure(taste.clause):
        return words[0] in PASTIMES or (is_listed and words[0] in _DOING)
    if words == ["reading"]:
        return bool(cue(r"usually|often|always|a lot|books|every \w+").search(taste.clause.whole))
    is_a_genre = (
        words[0] in _CONSUMING
        and (is_listed or words[-1] in _GENRES)
        and bool(stems(item) - _ANY_MEDIA)
    )
    is_bare = (
        set(words) <= PASTIMES | {"mountain", "rock", "ice", "scuba"} and words[0] not in _EVERYDAY
    )
    return is_a_genre or (is_bare and not _ONE_OCCASION.search(taste.clause.sentence))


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
        and f"{taste.what} ," in taste.clause.sentence
        and not cue("me|too|same|good|nice|cool|great").search(taste.what)
    ):
        return taste.what
    return (
        listed[0]
        if len(listed) == 1
        and taste.clause.text.split()[-1] != "like"
        and not taste.what.endswith("?")
        else ""
    )


def _item(part: str, *, is_infinitive: bool) -> str:
    text = trimmed(_NEEDLESS.sub("", _PLENTY.sub("", part), count=1))
    if text.casefold().startswith("to "):
        text, is_infinitive = text[3:], True
    for aside in _ASIDE.finditer(text):
        if stems(text[: aside.start()]) - _NO_TASTE:
            text = text[: aside.start()]
            break
    text = pattern(r"^do (?=\w)|^go (?=(?:\w+ )?\w+ing$)").sub("", text)
    words = text.split()
    if not words or len(words) > LONGEST or _POINTS_ELSEWHERE.search(text):
        return ""
    first = words[0].casefold()
    classes = set(headwords().get(first, {}))
    has_object = len(words) > 2 and words[1] in ("my", "the") and not first.endswith("ing")
    is_verb = (
        first in _BARE_VERBS
        or has_object
        or (is_infinitive and "v" in classes and first not in ("people", "mountain", "rock"))
    )
    is_adjective = (
        len(words) == 1 and first not in PASTIMES and classes and classes <= {"j", "r", "x"}
    )
    is_adverb = first.endswith("ly") and "r" in classes
    is_loose = (
        is_adverb
        or first in _LOOSE_STARTS
        or (first == "the" and not stems(text) - _NO_TASTE - _HERE)
    )
    if not stems(text) - _NO_TASTE or is_loose or (is_adjective and not cue(_TASTY).match(first)):
        return ""
    if words[0].isdecimal() and mentions(text):
        return ""
    if any(mention.tie for mention in mentions(text)) and not is_verb and not first.endswith("ing"):
        return ""
    if is_verb and not words[0].istitle():
        words[0] = gerund(first)
    text = pattern(r"^(?:going (?:to )?|doing )(?=\w+ing$)|^doing ").sub("", " ".join(words))
    text = pattern(r"^reading (?:an? |many |some |the )?books?$").sub("reading", text)
    return pattern(r"^listening (?!to\b)").sub("listening to ", text)
