"""Word classes that several kinds of rule share."""

CARER = (
    "(dad|mom|parent|uncle|aunt|grandpa|grandfather|grandma|grandmother|teacher|coach|tutor|"
    "babysitter|nanny|neighbor|neighbour|priest|trainer|instructor|driver|guardian)"
)
PARTNER = "(husband|wife|boyfriend|girlfriend|partner|ex|fiance)"
STRANGER = "(man|woman|lady|stranger|adult|grown up|someone|person|boss|manager|landlord|employer)"
PEER = "(brother|sister|stepbrother|cousin|friend|classmate|boy|girl|kid|student|roommate|people)"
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
ACCIDENT = "accident|accidentally|mistake|not on purpose|not mean"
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
    "(without|not|off|remove) [my|any|your|his] (clothes|shirt|top|pants|dress|skirt)|"
    "(clothes|shirt|top|pants) off)"
)
