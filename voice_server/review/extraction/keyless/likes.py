"""Words what the learner likes, one thing to a value."""

import re
from collections.abc import Iterator

from memory.diff import Proposal
from memory.verification.call import Call
from memory.verification.lexicon import JOBS, OTHER_PEOPLE, PASTIMES, singular
from memory.verification.mentions import mentions
from memory.verification.tastes import Taste, is_leisure
from memory.verification.text import cue, pattern, word_set
from memory.verification.words import stem, stems
from voice_server.lesson.inflection import gerund
from voice_server.lesson.vocabulary import VERB, base_form, headwords
from voice_server.review.extraction.keyless.phrases import NOUN_PHRASE, addition, shape, trimmed

LONGEST = 6  # Words.

_LIST = pattern(r"""
    (?<!\brock(?= and roll))(?<!\bfish(?= and chips))
      (?<!\br(?= and b\b)) (?:
        (?:,|and|or|especially|esp|such as|like|for example|including|mostly|mainly) )+""")
_COMPARISON = pattern(r"(?: ,)? like (?-i:([a-z-]+))")  # "Green like my eyes" lists nothing.
_NEEDLESS = pattern(r"""
    (?:
        (?:very much|so much|a lot|particularly|all|any|both|some|also|just|really|probably
        |definitely|actually|maybe|well|the colou?r(?: of)?|a good|a nice|a|an|best|most|,|:) )*""")
_PLENTY = pattern(
    r"(?:a lot|lots|(?:all|any|many) (?:kinds?|sorts"
    r"|types?)) of |^start(?:ed)? |(?<=^do )some |^better |^an? \w+ (?:called|named) "
)
# The tagger takes these for nouns in "I like ride bike".
_BARE_VERBS = word_set("""
    play watch listen read cook bake swim run jog walk hike ski surf sing draw paint write ride knit
    sew drive climb study""")
_THING = re.compile(NOUN_PHRASE)
_ACTIVITY = re.compile(rf"g(?:a|{NOUN_PHRASE})?")
_OUTING = re.compile(rf"g(?:a|p{{0,2}}{NOUN_PHRASE})")  # "Going to the beach", "listening to jazz".
_POINTS_ELSEWHERE = cue(r"""
    it|its|em|\w+days?|that|this|these|those|them|you|your|yours|him|her|his|their|me|us|here|there
    |how|what|when|where|why|ones?$|one of|mine|someone|kind of|something|anything|everything
    |nothing|is|are|am|was|be|have|has|not|same|other|i|we|they|will|can|would|too|(wo)?men$|guys$
    |girls$|boys$|(watch|play|read|listen|cook|go)in|[a-z]$|such|so|every|more""")
_NO_TASTE = stems("""
    idea way thing stuff sound lot kind type sort bit life time day people place job work name
    answer question question lesson talk conversation much many good great nice know think say
    get go do make take see try keep help use spend play watch listen hear ask well
    thanks thank please etc favourite hobby own little course fun yes ok example like love
    enjoy look live atmosphere dude man bro buddy mean put first""")
# "The textbook" and "the school" mean something only within the call. These always do.
_ALWAYS_THE = PASTIMES - word_set("movie film book game") | word_set(
    "beach ocean sea outdoors woods country countryside quiet rain snow sun"
)
_TASTY = r"classical|spicy|\w+(ese|ian|ish|can)|thai|french|greek|outdoors"
_COLOURS = word_set("red blue green yellow black white purple orange pink grey gray brown")
# What follows these belongs to them, not to the list of likes.
_LEADS_AWAY = cue(r"(?<!^)(with|about|that|for(?! fun| example)|from)")
_FOR_DUTY = cue(r"""
    for (work|a living|my job|school|class)|to (work|school)|at work|ride (to|in|on)|first time
    |e-?mails?|reports?
    |am (?!learning)\w+ing(?!.* (since|for \w+ years))""")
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
        return
    what = pattern(r"^go to see (?!my)").sub("watch ", what)
    what = pattern(r"^(?:do a lot of|go(?= play)) ").sub("", what)
    if outing := pattern(r"go (?:to )?(\w+ing) (?!,|and |or )").match(what):
        what = outing[1]
    is_infinitive = what.casefold().startswith("to ") or taste.how == "does"
    what = _COMPARISON.sub(lambda like: like[0] if like[1] in PASTIMES else " that", what)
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
    is_shared = taste.clause.text.casefold().startswith("we ")  # It may be a class, or a country.
    if _FOR_DUTY.search(taste.clause.whole) or len(words) > 4 or is_shared:
        return False
    if words[0] == "learning":
        return is_listed
    if _LEISURE_ACTIVITY.fullmatch(item):
        is_a_collection = words[0] == "collecting" and item.endswith("s")
        return is_listed or is_a_collection or is_leisure(taste.clause)
    if cue(r"as (a|my) hobby|for fun").search(taste.clause.whole):
        return words[0].endswith("ing") and words[0] != "working"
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
    if cue("(what|how|where)$").search(part):
        return ""  # Its object is the next clause.
    text = trimmed(_NEEDLESS.sub("", _PLENTY.sub("", part), count=1))
    if text.casefold().startswith("to "):
        text, is_infinitive = text[3:], True
    text = pattern(r"^do (?=\w)|^go (?=(?:\w+ )?\w+ing$)|^go\w* to (?=see|play|watch)").sub(
        "", text
    )
    text = " ".join(_phrase(text.split(), is_infinitive=is_infinitive)) if text else ""
    if not stems(text) - _NO_TASTE or len(text.split()) > LONGEST or _is_of_the_moment(text):
        return ""
    is_owned = any(each.tie or text[0].isdecimal() for each in mentions(text))
    if is_owned and not text.split()[0].endswith("ing"):
        return ""
    text = pattern(r"^(?:going (?:to )?|doing )(?=\w+ing$)|^doing ").sub("", text)
    text = pattern(r"^reading (?:an? |many |some |the )?books?$").sub("reading", text)
    return pattern(r"^listening (?!to\b)").sub("listening to ", text)


def _is_of_the_moment(text: str) -> bool:
    """Whether the phrase leans on the talk around it, or is about a person or a post."""
    first, last = text.split()[0].casefold(), text.split()[-1]
    is_a_name = last[0].isupper() or pattern(r"[^s]s$").search(last)
    if first == "the" and (" of " in text or not (is_a_name or last in _ALWAYS_THE)):
        return not last[0].isupper()
    is_a_person = singular(last) in OTHER_PEOPLE or last in ("girl", "boy") or last in JOBS
    is_a_number = stem(last.removesuffix("'s")).isdecimal() and " " not in text
    is_alone = not first.endswith("ing") or first in ("being", "becoming", "working")
    is_loose = first in ("my", "having") or _POINTS_ELSEWHERE.search(text)
    return bool(is_loose or is_a_number or (is_a_person and is_alone))


def _phrase(words: list[str], *, is_infinitive: bool) -> list[str]:
    """The noun phrase or activity that the words begin with. Nothing, if they go on as a clause."""
    first, letters = words[0].casefold(), shape("i like", words)
    can_be_a_verb = VERB in headwords().get(first, {})
    is_verb = letters[0] == "v" or (is_infinitive and shape("i like to", words)[0] == "v")
    if not words[0].istitle() and (first in _BARE_VERBS or (can_be_a_verb and is_verb)):
        words = [gerund(first), *words[1:]]
        letters = "g" + shape("i like", words)[1:]
    elif first in PASTIMES or words[0].istitle() or not headwords().get(base_form(first)):
        letters = ("g" if first.endswith("ing") else "n") + letters[1:]
    if letters[0] == "j" and (first in _COLOURS or cue(_TASTY).match(first)):
        letters = "n" + letters[1:]
    letters = letters.replace("gpv", "gpn") if words[0] in ("going", "listening") else letters
    letters = letters.replace("nxn", "nnn") if words[1:2] == ["and"] else letters
    is_light = not stems(words[0]) - _NO_TASTE
    found = (_OUTING.match(letters) if is_light else None) or _ACTIVITY.match(letters)
    found = found or _THING.match(letters)
    if not found or letters[found.end() :].startswith(("v", "o")):
        return []
    is_cut_short = letters.startswith(("gp", "gx")) and found.end() == 1 and first not in PASTIMES
    return [] if is_cut_short and words[0] not in PASTIMES else words[: found.end()]
