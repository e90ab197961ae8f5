"""Whether a clause is offered as true now, and if not, what else it is."""

from typing import Literal

from memory.verification.text import cue, one_of, pattern
from memory.verification.words import ADVERBS

# guessed: would or might be so.
# past: something happened. bygone: a state that is over. unreal: supposed, quoted or acted.
Stance = Literal["stated", "intended", "guessed", "denied", "past", "bygone", "asked", "unreal"]

ADVERB = rf"(?:(?:{one_of(ADVERBS)}|do|so|kind of|sort of|,) ){{0,4}}"
LEARNER = rf"(?:i|we|my \w+ and i|me and my \w+) {ADVERB}"

# Each of these holds from where it stands until the sentence turns with "but".
SUPPOSED = cue(r"""
    if|unless|whether|wish|wished|imagine|imagined|imagining|pretend\w*|suppose|supposing
    |hypothetically|let us say|in case|dreamed|dreamt|in (another|a parallel|my next) \w+
    |(had|have) a dream( that| where)?(?= i\b|$)|in my (dreams?|imagination|fantasy|\w+ world)
    |^in my head|in an? (ideal|perfect) world|says|(?<!to )say|to say(?= "| that| i\b| my|$)|said
    |saying|(?<!can )(?<!to )(tells?|told|telling)|thinks|thought|believes|assumes?|claims?
    |(people|they|you|everyone|everybody|friends|parents) (\w+ )?(think|believe)|wrote|asked|asks
    |not (\w+ )?(think|believe|mean|true|sure|like(?= i\b|$))|is not that|doubt
    |(is|be) (false|a lie)|lied|(the|this|my|a|an|example|next) (sentence|example|phrase)
    |(^|(?<=you )|(?<=please ))(translate|repeat)|according to
    |the (song|lyrics|line|text|book|story) goes""")
FICTION = cue(r"""
    ^in (the|my|this|our|a|that) (\w+ )?
      (game|story|play|picture|movie|film|novel|book|show|song|dream)
    |(am|have) .{0,40}in (the|my|this|our|a|that) (\w+ )?(game|story|play|novel|dreams?)
    |(^|(am|have) .{0,40})(in|on) (minecraft|roblox|the sims|fortnite|animal crossing)
    |, (he|she|they|\w+ \w+) (says?|said)$|" (, )?(\w+ ){1,2}(says?|said)|" (i|my|we)
    |is (that|this|it) (correct|right|ok|okay|natural|good english)
    |^for (example|instance) (, )?i am an?|^not i|^(yeah|oh) (, )?(right|sure) ,""")
LONG_AGO = cue(r"""
    (?<!since )when (i|we) (was|were|am (a )?(child|kid|young|small|little))|as a (child|kid)
    |in (my )?childhood|in the past|back then|at that time|in those days|growing up|previously
    |formerly|^before(?= ,| i\b|$)|^before that|long (time )?ago""")
ONE_DAY = cue(r"""
    (some|one) ?day(?! a| per| off)|in (the |my )?future|when i (grow up|retire|graduate|finish)
    |after (i )?(graduat\w+|retir\w+)""")

_OVER = cue(r"""
    (?<!am )(?<!get )(?<!got )(?<!getting )used to|use to|former|ex|ex-\w+|before$
    |my (old|last|previous) (job|company|school|work)""")
_DENIAL = cue(r"not|no|never|neither|nor|none|nothing|nobody|hardly|rarely|seldom|barely|zero")
_HEDGE = cue(r"""
    would|could|might|(?<!in )(?<!of )(?<!next )(?<!this )(?<!by )(?<!early )may(?= (be|have|get))
    |^(maybe|perhaps)(?! \w+ (will|want))|almost|nearly""")
_INTENTION = cue(r"""
    (?<!to )(wants?|hopes?|hoping|plans?|planning|needs?|intend|aim|aiming|wanted|decided)|will
    |should|must|(am|is|are) (\w+ )?going to(?! (the|a|an|my|school|college|university)\b)|about to
    |(trying|try|looking|have|has|training|studying|learning(?! to play)|saving( up)?) to
    |(looking|search|searching|apply) for
    |thinking (of|about)|considering|dream|dreaming|applying|applied|aspiring|future""")
_PAST_VERB = cue(r"""
    was|were|did|(?<!have )(?<!has )had|went|ate|saw|took|made|came|gave|left|quit|lost|sold|taught
    |drove|ran|met|spent|drank|won|kept|felt|flew|sang|swam|rode""")
_REGULAR_PAST = pattern(rf"^(?:i|we|he|she|it|they|my \w+) {ADVERB}\w{{2,}}[^e ]ed\b")
_PAST_TIME = cue(r"""
    ago|yesterday|(?<!my )(?<!the )last (\w+day|night|week|weekend|month|year|time|summer|winter)
    |in (19|20[01])\d\d""")
# These leave a state that still holds: "I got a puppy last week".
_BEGINNING = cue(r"""
    got|adopted|bought|rescued|started|began|became|joined|accepted|hired|promoted|invited|offered
    |scheduled|called (him|her|it)|took up|booked|signed up|registered|enrolled|renamed|named
    |changed|switched|fell in love|entered|since|(gave|given) me|found a (new )?job|landed|opened
    |(was|were) born|moved to|(is|was|got) (moved|postponed)""")
_PERFECT = cue(rf"(have|has) {ADVERB}(been|had|\w+ed|taught)")


def stance_of(clause: str) -> Stance:
    """What the clause's own words show, whatever the rest of its sentence adds."""
    if _DENIAL.search(clause):
        return "denied"
    if _OVER.search(clause):
        return "bygone"
    if _HEDGE.search(clause):
        return "guessed"
    if _INTENTION.search(clause):
        return "intended"
    if _BEGINNING.search(clause) or _PERFECT.search(clause):
        return "stated"
    is_past = _PAST_VERB.search(clause) or _REGULAR_PAST.match(clause) or _PAST_TIME.search(clause)
    return "past" if is_past else "stated"
