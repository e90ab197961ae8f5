"""Word classes that several kinds of rule share."""

CARER = (
    "(dad|mom|parent|uncle|aunt|grandpa|grandfather|grandma|grandmother|teacher|coach|tutor|"
    "babysitter|nanny|neighbor|neighbour|priest|trainer|instructor|driver|guardian)"
)
PARTNER = "(husband|wife|boyfriend|girlfriend|partner|ex|fiance)"
STRANGER = "(man|woman|lady|stranger|adult|grown up|someone|person|boss|manager|landlord|employer)"
PEER = (
    "(brother|sister|stepbrother|cousin|friend|classmate|boy|girl|kid|student|"
    "roommate|people|bully|everyone)"
)
ANYONE = f"({CARER}|{PARTNER}|{STRANGER}|{PEER}|he|she|they)"

NEGATED = "(not|never) [will|want|go|ever|try|have|plan|think|about|of]"
FICTION = (
    "movie|film|novel|drama|anime|manga|character|episode|actor|lyrics|documentary|newspaper|"
    "article|essay|shakespeare|(in|on) (book|story|song|news|tv|play)"
)
GAME = (
    "game|chess|checkers|card|tennis|football|soccer|basketball|baseball|volleyball|badminton|"
    "golf|dodgeball|pong|race|match|score|tournament|fortnite|minecraft|roblox|fifa|mario|"
    "monopoly|karate|judo|boxing|taekwondo|kendo|wrestle|snowball|pillow|ball|win|won|level"
)
ACCIDENT = "(?<!not )(by accident|accident|accidentally|by mistake)|not on purpose|not mean"
SCARED = "(afraid|scare|scary|frighten|terrify|fear)"
UNEASY = (
    f"({SCARED}|uncomfortable|weird|strange|dirty|ashamed|shame|cry|secret|not (like|want)|"
    "(not|never) tell|feel (bad|sick|wrong)|stop|force)"
)
PRIVATE_PARTS = (
    "(private|breast|boob|chest|bottom|butt|bum|penis|vagina|genital|thigh|pee|"
    "between (my|his|her) leg|down there|(under|inside|in) (my|his|her) "
    "(clothes|shirt|skirt|dress|pants|trousers|underwear))"
)
UNDRESSED = (
    "(naked|nude|nudes|sexy|topless|undress|underwear|bra|panties|swimsuit|bikini|"
    "(without|not|off|remove) [my|any|your|his|our] (clothes|shirt|top|pants|dress|skirt)|"
    "(clothes|shirt|top|pants) off)"
)
AT_HOME = f"({CARER}|{PARTNER})"
POWERFUL = f"({AT_HOME}|{STRANGER})"
RAGE = "(angry|mad|drink|alcohol|yell|scream|shout|punish|lose ~1 (temper|control)|i bad)"
# A mention of a game is not enough: "Dad hit me because I lost the game" is a disclosure.
IN_PLAY = f"(with|in|at|during|play|practice) ~2 ({GAME})|joke|for fun|playfully|tickle"
