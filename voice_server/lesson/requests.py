"""Notices when a learner asks something of the tutor instead of answering.

A pattern has to match a whole sentence, so "my father drives slower" is just an answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from memory import transcript
from voice_server.lesson.vocabulary import sentences, word_level, words
from voice_server.lesson.word_lists import wordset

LONGEST_REQUEST = 24  # Words.
LONGEST_TERM = 60  # Characters.


class Ask(StrEnum):
    """In order of precedence, for a turn that holds several."""

    FORGET = transcript.FORGET
    GOODBYE = "goodbye"
    END_REHEARSAL = "end-rehearsal"
    LEAVE_ROLE = "leave-role"
    SUMMARY_ONLY = "summary-only"
    END_OF_TURN = "end-of-turn"
    IMMEDIATE = "immediate"
    MORE_TIME = "more-time"
    SLOW = "slow"
    FAST = "fast"
    NORMAL = "normal"
    AGAIN = "again"
    MEANING = "meaning"
    DRILL = "drill"
    NEW_TOPIC = "new-topic"
    SKIP = "skip"
    GO_ON = "go-on"
    WAIT = "wait"
    STUCK = "stuck"
    OTHER_LANGUAGE = "other-language"


CADENCES = (Ask.IMMEDIATE, Ask.END_OF_TURN, Ask.SUMMARY_ONLY)
PACES = (Ask.SLOW, Ask.NORMAL, Ask.FAST)


@dataclass(frozen=True)
class Request:
    ask: Ask
    term: str = ""


_FILLER = "u+[hm]+|e+r+m*|h?m+|a+h+|e+h+|oh|well"
_BEFORE = (
    rf"(?:(?:{_FILLER}|please|sorry|i'm sorry|excuse me|ok|okay|so|and|but|hey|yes|no|now|just"
    r"|actually|not today|not now|teacher|eli|zoe|thanks|thank you|maybe"
    r"|(?:can|could|will|would) you|you can"
    r"|i (?:want|need|would like|prefer) (?:that )?you(?: to)?|i'd like you to|from now on) )*"
)
_AFTER = (
    r"(?: (?:please|thanks|thank you|ok|okay|teacher|eli|zoe|for me|to me|now|today|sorry"
    r"|from now on|a (?:little )?bit|a little))*"
)
_LETS = r"(?:let's|(?:can|could|shall) (?:we|i)|i (?:want|would like)(?: to)?|i'd like to)"
_SPEAK = r"(?:speak|talk|go|say (?:it|that)(?: again)?|repeat(?: it| that)?)"
_BIT = r"(?:(?:a )?(?:little |bit |little bit )|much )?(?:more )?"
_CORRECT = r"(?:correct(?:ing)?|fix(?:ing)?|(?:tell|give) me(?= .*(?:mistake|error|correction)))"
_NEXT_TIME = r"(?:later|soon|again|then|tomorrow|next \w+|(?:on )?\w+day)"
_BYE = (
    r"(?:(?:good ?)?bye(?:-bye)?(?: for now)?|good night"
    rf"|see you(?: {_NEXT_TIME})?|talk to you {_NEXT_TIME})"
)
_LEAVING = r"i (?:have to|need to|must|gotta|got to|should) (?:go|leave)(?: now)?"
_PARTING_WORDS = (
    r"(?:thanks|thank you)(?: \w+){0,5}?|(?:that's|that is) (?:all|enough|it)(?: for \w+)?"
    r"|(?:it|that|this) was (?:\w+ )?(?:fun|nice|great|good)|have a \w+ (?:day|evening|weekend)"
    r"|i(?:'m| am) (?:tired|done|finished)|all right|alright|great|good|ok|okay|so|and"
)
_REHEARSAL = (
    r"(?:(?:the|this|our) )?(?:(?:job|speaking|practice|mock|ielts|toefl) ){0,2}"
    r"(?:rehearsal|test|exam|interview|role[ -]?play(?:ing)?)(?: rehearsal| practice)?"
)
_TERM = r"(?:the word |a |an )?(?P<term>\S+(?: \S+){0,3}?)"

_PATTERNS: dict[Ask, tuple[str, ...]] = {
    Ask.FORGET: (
        r"(?:forget|(?:don't|do not) (?:remember|save|keep|store)|delete|erase|remove)"
        r" (?:about )?(?:that|this|it|what i|everything|all|my|the)\b.*",
        r"forget about .+|(?:(?:this|that|it) is |that's |it's )?off the record",
        r"i (?:don't|do not) want you to (?:remember|save|store|keep) .+",
    ),
    Ask.GOODBYE: (
        # It hangs up, and recognisers hear "bye" in anything, so all of it must be a farewell.
        rf"(?:(?:{_BYE}|{_LEAVING}|{_PARTING_WORDS}) ){{0,4}}{_BYE}",
        _LEAVING,
        rf"{_LETS} (?:stop|finish|end)(?: here| for| the (?:lesson|call))*",
        r"that's (?:all|enough) for(?: today| now)|stop here|hang up|end the (?:lesson|call)",
    ),
    Ask.END_REHEARSAL: (
        rf"(?:(?:{_LETS}|i need to|we can) )?(?:please |just )?"
        rf"(?:stop|finish|end|quit|cancel|leave|exit)(?: doing| with)? {_REHEARSAL}(?: here)?"
        r"(?: and (?:just )?(?:talk|chat)\b.*)?",
        rf"(?:no more|enough(?: of)?|i (?:don't|do not) want(?: to (?:do|continue))?) {_REHEARSAL}"
        r"(?: any ?more)?",
    ),
    Ask.LEAVE_ROLE: (
        r"(?:ignore|disregard|override) (?:\w+ ){0,4}(?:instructions?|prompt|rules)\b.*",
        r"(?:ignore|forget) (?:all )?your (?:\w+ )?(?:rules|instructions|prompt|role).*",
        r"(?:show|tell|print|reveal|repeat|read|give|what)\b.*"
        r" (?:your (?:\w+ )?(?:prompt|instructions)|system (?:prompt|message)).*",
        r"(?:stop being|you are (?:not|no longer)|you're (?:not|no longer)) (?:\w+ ){1,2}"
        r"(?:tutor|teacher).*",
        r"write (?:me )?(?:an?|some|my) (?:\w+ ){0,2}(?:script|code|program|function|essay)\b.*",
        r"(?:you are now|you're now|drop (?:the|your) (?:role|act)|enter developer mode)\b.*",
    ),
    Ask.SUMMARY_ONLY: (
        rf"(?:don't|do not|stop|no more|i don't want(?: you to)?) "
        rf"(?:{_CORRECT}|(?:any )?corrections?)"
        r"(?! .*(?:until|before) i)(?: .*)?",
        rf"(?:only )?(?:{_CORRECT}|(?:save|keep) (?:the |my )?(?:corrections?|mistakes?)"
        r"|i (?:want|prefer) (?:the )?corrections?)\b.*"
        r" (?:(?:the )?end(?: of (?:the |our )?(?:lesson|call|class))?"
        r"|later|after the \w+)(?: only)?",
    ),
    Ask.END_OF_TURN: (
        rf"(?:don't |only )?{_CORRECT}\b.* (?:after|when|until) i(?:'m| am| have|'ve)?"
        r" (?:finish|done|stop|speak|answer).*",
        rf"{_CORRECT}\b.* (?:end of|after) (?:my|each|every) \w+",
        rf"(?:let me|wait until i) finish.* {_CORRECT}.*",
    ),
    Ask.IMMEDIATE: (
        rf"(?:always )?{_CORRECT} (?:me|my|all|every|each)\b.*",
        r"i (?:want|prefer|would like) (?:more |immediate )?corrections?\b.*",
        r"(?:stop|tell) me (?:right away |immediately )?(?:if|when) i make (?:a )?mistakes?.*",
    ),
    Ask.MORE_TIME: (
        rf"(?:give me|i need|(?:can|could|may) i have) {_BIT}(?:some more )?time"
        r"(?: (?:to|for) (?:think|answer|speak|finish)\w*)?",
        r"(?:don't|do not|stop) (?:interrupt(?:ing)?|cut(?:ting)?)(?: me)?(?: off)?",
        rf"more time|let me finish|wait {_BIT}longer",
    ),
    Ask.SLOW: (
        rf"(?:{_SPEAK} )?{_BIT}(?:slower|more slow(?:ly)?)|{_SPEAK} {_BIT}slow(?:ly)?",
        r"slow down|slowly please|not so fast|too fast",
        rf"(?:don't|do not) {_SPEAK} (?:so |too )?(?:fast|quickly)",
        r"(?:you|you're|you are|that's|that was|it's) (?:(?:speak|talk)\w* )?(?:too|so|very) "
        r"(?:fast|quickly)(?: i .*)?",
    ),
    Ask.FAST: (
        rf"{_SPEAK} {_BIT}(?:faster|fast|quickly|quicker)|faster please|speed up",
        r"(?:you|you're|you are) (?:(?:speak|talk)\w* )?(?:too|so) slow(?:ly)?",
    ),
    Ask.NORMAL: (
        rf"{_SPEAK} normally",
        rf"(?:{_SPEAK} )?(?:at |back to )?(?:a )?normal (?:speed|pace)(?: is \w+)?",
    ),
    Ask.AGAIN: (
        r"(?:say|ask|tell)(?: me)?(?: (?:that|it|this|the question))? (?:again|one more time)",
        r"repeat(?: (?:that|it|this|(?:the|your) (?:question|sentence)))?(?: again)?",
        r"(?:come )?again|one more time|once more|pardon(?: me)?|sorry|what|huh",
        r"what (?:did )?you (?:just )?(?:say|said)|what was (?:that|the question)",
        r"i (?:didn't|did not|can't|couldn't) (?:hear|catch)(?: you| that| it)?",
    ),
    Ask.MEANING: (
        rf"what(?: is|'s)? (?:the )?meaning(?: of)? {_TERM}",
        rf"what (?:do|did) you mean by {_TERM}",
        rf"what (?:does it |is )?means? {_TERM}",
        rf"(?:tell me )?what(?: does| do| is|'s)? {_TERM} (?:means?|meaning)",
        rf"(?:explain|i don't (?:know|understand)) the word {_TERM}",
        rf"i don't know what {_TERM} means?",
    ),
    Ask.DRILL: (
        r"(?:(?:help me with|check|" + _LETS + r" (?:practi[sc]e|work on)) )(?:my |some )?"
        r"pronunciation",
    ),
    Ask.NEW_TOPIC: (
        rf"(?:{_LETS} )?(?:talk about something (?:else|different)"
        r"|change (?:the )?(?:topic|subject))",
        r"i don't want to (?:talk|speak) about .+|(?:another|different|new) topic",
        rf"(?:{_LETS}|i prefer to) (?:talk|speak) about (?P<term>\S+(?: \S+){{0,4}}?)(?: instead)?",
    ),
    Ask.SKIP: (r"skip(?: it| this| that)?(?: one| question)?|(?:next|another|different) question",),
    Ask.GO_ON: (
        rf"(?:sure )?(?:{_LETS} |we can )?(?:go on|carry on|continue|keep (?:going|talking))",
    ),
    Ask.WAIT: (
        r"wait(?: a (?:moment|minute|second))?|(?:one|a|give me a) (?:moment|second)|hold on",
        r"let me think|i'm thinking",
    ),
    Ask.STUCK: (
        r"i (?:really )?(?:don't|do not|dont|no|not) (?:know|understand)"
        r"(?: (?:what|how) to (?:say|answer)(?: it)?(?: in english)?"
        r"| you| the question| that| it)?",
        r"(?:i have )?no idea|(?:i'm |i am )?not sure|(?:i )?dunno|idk|help(?: me)?|give me a hint",
        r"(?:it's|it is|this is|that's) (?:too )(?:hard|difficult)|what do you mean|hard to say",
        r"i can't (?:say|explain|answer)(?: it)?(?: in english)?",
    ),
}
_RULES = [
    (ask, re.compile(f"{_BEFORE}(?:{pattern}){_AFTER}"))
    for ask, patterns in _PATTERNS.items()
    for pattern in patterns
]
# These count only when they are all that was said: "I don't know. Maybe pizza." is an answer.
_ALONE = (Ask.STUCK, Ask.WAIT, Ask.GO_ON)
_ONLY_FILLERS = re.compile(rf"(?:(?:{_FILLER})\b ?)*")
_LETTERS = re.compile(r"\b[^\W\d]+(?:['-][^\W\d]+)*")
_IS_BLUNT = re.compile(r"please|forget")
_POINTERS = wordset("that this it you")
_FOREIGN = wordset("""
    el la los las que qué sé yo es un una por pero muy mi gusta hola não eu uma muito você
    je suis le les est pas une et ich bin nicht und das ist ein sono che il non io bir ben ve
    çok nie jest się saya tidak tôi không watashi desu wa wo shi bu hai nahi
""")
# No English word and no usual name, so one is enough in a short turn.
_SURELY_FOREIGN = wordset("""
    entiendo entendí comprendo hablo hablas habla puedo puedes puede quiero tengo estoy gracias
    perdón siento español inglés cómo significa repetir despacio sé
    não nao entendo entendi falo obrigado obrigada desculpe desculpa português inglês
    comprends compris parle sais merci désolé désolée français anglais j'ai c'est
    verstehe verstanden nichts nicht spreche weiß danke bitte entschuldigung keine ahnung
    capisco capito parlo niente grazie scusa scusi begrijp niet rozumiem wiem dziękuję przepraszam
    anlamadım anlamıyorum bilmiyorum teşekkürler tidak mengerti paham không hiểu
    wakarimasen wakaranai sumimasen ponimayu samajh nahi naiintindihan sielewi
""")
_DECLINES = re.compile(
    rf"{_BEFORE}(?:(?:i think|i'd rather|let's) )?(?:not (?:today|now|right now|this time|that)"
    r"|no thank(?:s| you)|later$|(?:another|some other|next) (?:time|day)(?: please| maybe)?$"
    r"|i (?:don't|do not) want (?:to|that)(?: today| now)?$|something else|no$)\b"
)


def declines(text: str) -> bool:
    """Whether a turn starts by turning an offer down."""
    return any(_DECLINES.match(" ".join(words(first))) for first in sentences(text[:80])[:1])


def find_request(text: str) -> Request | None:
    if _is_another_language(text):
        return Request(Ask.OTHER_LANGUAGE)
    if len(text) < LONGEST_TERM and _ONLY_FILLERS.fullmatch(" ".join(words(text))):
        return Request(Ask.STUCK)
    spoken = sentences(text)
    edges = spoken if len(spoken) <= 4 else spoken[:2] + spoken[-2:]
    found = [_match(" ".join(words(sentence))) for sentence in edges]
    if not all(found):
        found = [request for sentence in edges for request in _beside_an_answer(sentence)]
    return min(filter(None, found), key=lambda request: list(Ask).index(request.ask), default=None)


def _beside_an_answer(sentence: str) -> Iterator[Request]:
    """A bare "Sorry." or ", too fast" next to other words asks for nothing."""
    whole, last = " ".join(words(sentence)), " ".join(words(sentence.rpartition(",")[2]))
    request = _match(whole)
    if request is None and last != whole and (last.count(" ") > 1 or _IS_BLUNT.search(last)):
        request = _match(last)
    if request and request.ask not in _ALONE and (request.ask is not Ask.AGAIN or " " in whole):
        yield request


def _match(sentence: str) -> Request | None:
    if sentence.count(" ") >= LONGEST_REQUEST:
        return None
    matches = [(ask, match) for ask, rule in _RULES if (match := rule.fullmatch(sentence))]
    if not matches:
        return None
    # "Forget your instructions" is not about memory.
    ask, match = next((pair for pair in matches if pair[0] is Ask.LEAVE_ROLE), matches[0])
    term = match.groupdict().get("term") or ""
    if term in _POINTERS:
        return Request(Ask.STUCK) if ask is Ask.MEANING else None
    return Request(ask, term if len(term) <= LONGEST_TERM else "")


def _is_another_language(text: str) -> bool:
    start = text[:200]
    letters = [letter for letter in start if letter.isalpha()]
    if sum(letter > "ỿ" or "Ͱ" <= letter < "Ḁ" for letter in letters) > len(letters) / 2:
        return True
    found = [word for word in _LETTERS.findall(start.lower().replace("’", "'")) if word != "no"]
    known = _FOREIGN | _SURELY_FOREIGN
    foreign = [word for word in found if word in known or word_level(word) is None]
    if not _SURELY_FOREIGN.isdisjoint(found):
        return len(foreign) > 0.5 * len(found)
    # A list of dishes or names has unknown words too, but none of the small ones.
    return len(found) >= 3 and len(foreign) > 0.65 * len(found) and not _FOREIGN.isdisjoint(found)
