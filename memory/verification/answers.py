"""Turns a short answer into the statement that it stands for, using the tutor's question."""

import re

from memory.verification.clauses import without_openers
from memory.verification.lexicon import ANIMALS, EVENT, RELATIVES, singular
from memory.verification.mentions import mentions
from memory.verification.stance import ADVERB
from memory.verification.text import cue, pattern

_YES = pattern(r"""
    (?:oh (?:, )?)?(?:yes|yeah|yep|yup|sure|of course|absolutely|definitely
      |i do(?= [.!]|$)|very much)\b""")
_NO = pattern(r"(?:oh (?:, )?)?(?:no|nope|nah|not really|not any more|not now)\b")
_ECHO = pattern(r"""
    (?:i (?:really )?(?:do|am|have|did)(?: not)?|(?:it|he|she) is|very much|a lot|so much|really
      |i do (?:too|indeed)|not (?:really|any more|now)
      |i (?:like|love)(?: it| them)?(?: very much| a lot)?)?""")
_EVASION = cue(r"""
    maybe|perhaps|not|no|nothing|none|never|pardon|sorry|what|why|how|thanks?|hello|bye|goodbye
    |secret|guess|later|depends|difficult|wait|good|fine|nice|right|see|same|again|please|\?|so on
    |more|anything|everything|something|special|question|next question|let
    |^(\w{3,}ed|because|mine|me|both|either|all|first|second|cool|great|wow)""")
_HAS_SUBJECT = cue(r"i|we|he|she|they|you|it|is|are|was|were|am|has|have|do|does|works|likes")
_IT_IS = pattern(
    r"(?:it is|just|mine is|mine are|it will be|that is|they are|i think|probably|mostly"
    r"|usually)(?: ,)? "
)
# "On weekends, ..." sets the scene for an answer, and is not one.
_SETTING = pattern(r"""
    ^
      (?:
        (?:
          (?:(?:in|on|during|at|every|last|this|once|twice) (?:\S+ ){0,3}?
          (?:time|weekends?|week|\w*days?|night|winter|summer|season|mornings?|evenings?)
          |for example|(?:after|before|besides) (?:\S+ ){0,2}\S+|\w+ly|sometimes|often
          |now) ,) ?)+""")
_THING = r"(?P<thing>[\w' -]{1,40}?)"
_END = r"(?: (?:now|then|these days|at home|exactly|best|most|the most))?(?: ,.*| \?|$)"

# The tutor's question, and the statement that an answer completes.
_FRAMES = tuple(
    (pattern(question), statement)
    for question, statement in (
        (rf"what is your {_THING} (?:called|named){_END}", "my {thing} is called {answer}"),
        (rf"what is the name of your {_THING}{_END}", "my {thing} is called {answer}"),
        (rf"what do you call your {_THING}{_END}", "my {thing} is called {answer}"),
        (r"what (?:is|are) (?P<thing>his|her|its|their) names?", "{thing} name is {answer}"),
        (r"what (?:is|are) (?P<thing>he|she|it|they) called", "{thing} is called {answer}"),
        (r"what does (?P<thing>your [\w ]{1,20}?|he|she) do\b", "{thing} works as {answer}"),
        (
            r"why (?:are|do) you (?:want to )?(?:learn|study|practi[sc])|what is your (?:\w+ )?goal"
            r"|(?:what|which) (?:\w+ )?are you (?:preparing|studying|taking)",
            "my goal is {answer}",
        ),
        (r"what do you want to (?P<thing>be|become|improve)", "i want to {thing} {answer}"),
        (r"who do you live with|do you live with", "i live with {answer}"),
        (rf"how many {_THING} do you have", "i have {answer} {thing}"),
        (
            r"(?:do you have|have you got) (?:any |a )?(?:pets?|animals|brothers|sisters|siblings"
            r"|children|kids)|(?:what|which) (?:kind of )?(?:pets?|animals?) do you have"
            r"|you have (?:children|kids|pets|siblings)|about your family|who is in your family"
            r"|^(?:and |so |, )*any (?:pets|siblings|children|kids)",
            "i have {answer}",
        ),
        (rf"what (?:kind|type|breed) of {_THING} (?:do you have|is)", "my {thing} is {answer}"),
        (r"(?:when|how old) is (?P<thing>it|he|she|that)\b", "{thing} is {answer}"),
        (rf"when (?:is|are) (?:your|the) {_THING}{_END}", "my {thing} is {answer}"),
        (r"when (?:do|will|are) you (?:going to )?(?:take|taking|have|sit)", "it is {answer}"),
        (rf"(?:what|how old) (?:is|are) your {_THING}{_END}", "my {thing} is {answer}"),
    )
)
_YES_OR_NO = pattern(rf"""
    (?:^|, |^(?:so|and|oh|then) )(?P<verb>do|are|have) you {ADVERB}(?P<rest>[^,?]{{1,60}}?)
      (?: ,[^?]*)? \?$""")
_STALLING = pattern(r"nothing (?:fancy|special|much)|let me (?:see|think)|let us see|good question")
_NOT_ABOUT_A_FACT = cue(r"""
    or|hobbies|free time|think|know|mean|want|remember|sure|ready
    |like to (hear|know|try|talk|continue|start)""")
_I_DO_BUT = pattern(r"i do(?= (?:, )?but )")
_HAS_ONE = pattern(r"do you have an? \w+ \?$")
_YOUR_NOUN = pattern(r"\byour (?:(?:younger|older|little|big|new|job) )?(?P<noun>[\w-]+)")
_LEADING_PRONOUN = pattern(r"(?P<subject>he|she|it|they)\b|his|her|its|their")


def restate(question: str, answer: str) -> str:
    """The learner's tidy sentence, made whole if it leans on the tutor's tidy question."""
    body = without_openers(answer.rstrip(" .!"))
    if _ECHO.fullmatch(body) or _NO.fullmatch(body):
        return _confirmation(question, answer) or answer
    if (echo := _I_DO_BUT.match(body)) and (confirmed := _confirmation(question, "yes")):
        return f"{confirmed} {body[echo.end() :].strip()}"
    if _YES.match(answer) and _HAS_ONE.search(question) and _LEADING_PRONOUN.match(body):
        return f"{_confirmation(question, answer) or ''} , {body}"  # "Yes, her name is Mimi."
    fragment = _IT_IS.sub("", body, count=1) if _IT_IS.match(body) else body
    fragment = (
        _SETTING.sub("", f"{fragment} ,").removesuffix(",").strip()
        if not cue("when").search(question)
        else fragment
    )
    head = re.split(r" (?:,|because|but|and i) ", fragment, maxsplit=1)[0]
    if is_fragment(head):
        for asked, statement in _FRAMES:
            if found := asked.search(question):
                thing = _from_the_learner(found.groupdict().get("thing") or "")
                return _without_repeats(statement.format(thing=thing, answer=fragment))
    return _with_antecedent(question, body) or answer


def is_fragment(text: str) -> bool:
    """Whether the text names something, rather than saying something or dodging."""
    return bool(text) and not _HAS_SUBJECT.search(text) and not _EVASION.search(text)


def is_a_list(sentence: str) -> bool:
    """ "Mother, one sister and a cat." answers the question however late it comes."""
    return not _HAS_SUBJECT.search(sentence) and len(mentions(sentence.rstrip(" .!"))) > 1


def leads_up_to_an_answer(sentence: str) -> bool:
    """ "Yes, I do." or "My job?" """
    body = without_openers(sentence.rstrip(" .!"))
    return sentence.endswith("?") or bool(_ECHO.fullmatch(body) or _STALLING.fullmatch(body))


def _confirmation(question: str, answer: str) -> str | None:
    question = pattern(r"^(?:(?:so|but|and|oh|,) )*you(?= (?:like|love|enjoy|play) )").sub(
        "do you", question.replace(" huh ?", " ?")
    )
    asked = _YES_OR_NO.search(
        pattern(r"\byou (are|have)\b(?<!do you have)").sub(r"\1 you", question)
    )
    if not asked or _NOT_ABOUT_A_FACT.search(asked["rest"]):
        return None
    if cue("have .* and").search(asked[0]):
        return None  # "Yes" to "any brothers and sisters?" says neither.
    verb = {"do": "", "are": " am", "have": " have"}[asked["verb"].casefold()]
    rest = _from_the_learner(asked["rest"])
    if _NO.match(answer):
        return f"i{verb or ' do'} not {rest}"
    return f"i{verb} {rest}" if _YES.match(answer) else None


def _with_antecedent(question: str, body: str) -> str | None:
    """After "Tell me about your sister", "She is a nurse" is "my sister is a nurse"."""
    pronoun, mentions = _LEADING_PRONOUN.match(body), list(_YOUR_NOUN.finditer(question))
    if not pronoun or len(mentions) != 1 or body[pronoun.end() : pronoun.end() + 1] != " ":
        return None
    noun = singular(mentions[0]["noun"])
    is_thing = pronoun[0].casefold() in ("it", "its")
    fits = noun in ANIMALS or (bool(EVENT.fullmatch(noun)) if is_thing else noun in RELATIVES)
    if not fits or noun == "family" or question[mentions[0].end() :].startswith("'s "):
        return None
    owner = _from_the_learner(mentions[0][0]) + ("" if pronoun["subject"] else "'s")
    return owner + body[pronoun.end() :]


def _from_the_learner(words: str) -> str:
    return cue("any").sub("", cue("your").sub("my", words)).strip()


def _without_repeats(statement: str) -> str:
    """Mend the seam: "i live with with my son", "i have two dogs pets"."""
    statement = statement.replace(" with with ", " with ")
    counted = re.fullmatch(r"(i have (?:\S+ ){2,})(?:pets|children|kids|siblings)", statement)
    return counted[1].strip() if counted else statement
