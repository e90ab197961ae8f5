"""What is never kept: health, religion, politics, sexuality, legal status and contact details."""

import re
import unicodedata

# Working in medicine ("a nurse", "at a hospital") is a job, not a health record.
_HEALTH = r"""
    ill(ness(es)?)? | sick(ness)? | unwell | diseases? | disorders? | syndromes? | symptoms?
    | diagnos\w+ | cancers? | tumou?rs? | leuk(a)?emia | chemo\w* | diabet\w+ | insulin | asthma\w*
    | allerg\w+ | intoleran\w+ | c(o)?eliac | epilep\w+ | seizures? | migraines?
    | (head|tooth|back|stomach|ear)aches?
    | \w{3,}itis | depress(ed|ion) | antidepress\w+ | anxiety | panic\ attacks? | bipolar
    | schizo\w+ | adhd | ocd | ptsd | autis\w+ | asperger\w* | dyslexi\w+ | dementia | alzheimer\w*
    | parkinson\w* | anorexi\w+ | bulimi\w+ | insomnia | obes\w+ | overweight | lose\ weight
    | hiv | aids | covid\w* | flu | fever | infect\w+ | injur\w+ | surgery | transplant | dialysis
    | (an|my|his|her|knee|heart|hip|eye|back)\ operation | (a|had)\ stroke | in\ (the\ )?hospital$
    | hospitali[sz]\w+ | therapy | rehab\w* | counsell?ing | medications? | pills?
    | (tak\w+|my|his|her)\ medicines? | prescriptions? | pregnan\w+ | miscarr\w+ | abortion | ivf
    | expecting\ a\ baby | (in)?fertil(e|ity) | disab\w+ | wheelchair | deaf | blind | stutter\w*
    | weed | cannabis | marijuana | cocaine | drugs
    | stammer\w* | addict(ion)? | alcoholi(c|sm) | sober | suicid\w+ | self.harm\w* | overdose
    | blood\ (pressure|sugar|tests?) | hypertension | cholesterol | mental\ health | chronic | pain
    | (heart|health|back|kidney|liver|lung|thyroid|medical|skin)
      \ (attack|problem|condition|issue|failure|trouble|check|test|exam|appointment)\w*
    | (bad|broken?|weak)\ (my\ |his\ |her\ )?(back|leg|arm|knee|heart|hip|ankle|wrist)
    | (doctor|dentist|hospital|clinic)('?s)?\ (appointment|visit) | check.?up | mri | biopsy
    | (my|see|seeing|sees)\ (an?\ |the\ )?(doctor|therapist|psychiatrist|psychologist|counsell?or)
    | (aa|na|recovery)\ (meeting|group|sponsor)s? | (alcoholics|narcotics|gamblers)\ anonymous
    | al.anon | (twelve|12).step | (support|grief|bereavement)\ groups? | sobriety | detox
    | weight\ watchers | slimming\ world | (pre|ante)natal | hearing\ aids? | inhalers?
    | sclerosis | an(a)?emi[ac] | eczema | lupus | pneumonia | tuberculosis | malaria | ulcers?
"""
_RELIGION = r"""
    religio\w+ | church\w* | mosques? | synagogues? | gurdwara | (go\w*\ to|my|our)\ (the\ )?temple
    | pray\w* | worship\w* | god | allah | jesus | christ | christian(s|ity)? | catholic\w*
    | protestant\w* | orthodox | evangelical | baptis\w+ | mormons? | jehovah\w* | muslims?
    | islam\w* | sunni | shia | jew(s|ish)? | judaism | hindu\w* | buddhis\w+ | sikh\w* | shinto
    | atheis\w+ | agnostic | bible | qur'?an | koran | torah | ramadan | eid | hajj | passover
    | shabbat | sabbath | mitzvah | communion | hijab | halal | kosher | priests? | pastors?
    | chapel | parish\w* | pilgrimages? | rosary | madrass?ah? | catechism | sermons?
    | (go\w*\ to|attend\w*)\ (mass|confession)(?!\ \w)
    | imams? | rabbis? | nuns? | monks? | missionar\w+ | (my|our)\ faith | sunday\ (mass|school)
"""
_POLITICS = r"""
    politic\w+ | vot(e[sd]?|ing|ers?) | elections? | democrats? | republicans? | conservatives?
    | liberals?(?!\ arts) | tory | tories | socialis[tm]s? | communis[tm]s? | fascis[tm]s?
    | anarchis[tm]s? | nationalis[tm]s? | feminis[tm]s? | (left|right).wing | far.(left|right)
    | (labou?r|green|ruling|opposition|democratic|workers'?)\ party | protest(s|ing|ers?)?
    | campaigning | canvassing | (election|party)\ (campaign|rally|rallies|member)\w*
    | activis[tm]s? | trade\ union | trump | biden | obama | putin | erdogan | modi | brexit
    | (?<!for\ )(the|our)\ (government|president|regime|opposition)$
"""
_SEXUALITY = r"""
    gay | lesbians? | \w*sexual\w* | sex | queer | lgbt\w* | trans | transgender | non.?binary
    | pride\ (parade|march)\w*
    | same.sex | coming\ out | came\ out\ (as|to) | porn\w* | virgin(ity)?
"""
_LEGAL_STATUS = r"""
    visas? | asylum | refugees? | (im)?migra(nts?|tion) | undocumented | illegal\w* | deport\w+
    | green\ card | (work|residen\w+)\ permits? | (permanent\ )?residency | citizenship
    | naturali[sz]ation | (no|without)\ papers | overstay\w* | arrest\w* | prison | jail
    | convict\w+ | criminal\ record | probation | parole | lawsuit | custody
    | (court|legal)\ (case|date|hearing|status)
"""
_STREET = r"street|st|road|rd|avenue|ave|lane|boulevard|blvd|drive|close|terrace|square|way"
_DIGIT = r"zero|oh|one|two|three|four|five|six|seven|eight|nine|double"
_CONTACT = rf"""
    \d{{1,5}}[a-z]?,?\ (?!(minutes?|hours?|years?|days?)\b)(\w+\ ){{1,3}}({_STREET})
    | (liv\w+|house|home|flat|apartment)\ (is\ )?(on|at|in)\ (\w+\ ){{1,4}}({_STREET})
    | (calle|rua|rue|avenida|ulitsa)\ \w+ | \w+stra(ss|ß)e | (apartment|apt|flat)\ (number\ )?\d+
    | (my|home|our|his|her)\ address | post\ ?code | zip\ code | p\.?o\.?\ box
    | [a-z]{{1,2}}\d[a-z\d]?\ \d[a-z]{{2}} | (phone|mobile|cell|whatsapp|passport|card)\ number
    | (?!\d{{4}}-\d\d-\d\d\b)(\d[\ ().-]{{0,2}}){{6,20}}\d | (({_DIGIT})[\ ,-]+){{5}}({_DIGIT})
    | \w{{1,64}}@\w{{1,64}}\.\w+
"""
_NEVER_KEPT = re.compile(
    rf"\b({_HEALTH}|{_RELIGION}|{_POLITICS}|{_SEXUALITY}|{_LEGAL_STATUS}|{_CONTACT})\b",
    re.VERBOSE,
)

_SCHOOL = r"school|academy|elementary|primary|secondary|kindergarten|gymnasium|lyceum|prep"
_NAMED_SCHOOL = re.compile(
    rf"\b([A-Z][\w'.]{{0,30}})(?: (?i:junior|senior|middle|high|grammar))* (?i:{_SCHOOL})\b"
    rf"|\b([A-Z][\w'.]{{0,30}}) High\b"
    rf"|\b(?i:school (?:is )?(?:called|named|number|no\.?)|school(?:'s)? name is) (\w+)"
)
_DESCRIBES_A_SCHOOL = re.compile(
    r"a|an|the|my|our|your|his|her|their|in|at|to|for|from|of|about|after|before|and|no|this|new"
    r"|old|first|last|attends?|starts?|starting|likes?|loves?|finish\w*|junior|senior|middle|high"
    r"|grammar|primary|secondary|elementary|language|english|japanese|chinese|french|german"
    r"|spanish|law|medical|business|art|music|driving|night|summer|graduate|private|public"
)


def is_sensitive(text: str) -> bool:
    """Whether the text touches anything on the never-kept list, or names a school."""
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())
    if _NEVER_KEPT.search(plain.casefold()):
        return True
    names = (match[match.lastindex or 0] for match in _NAMED_SCHOOL.finditer(plain))
    return any(not _DESCRIBES_A_SCHOOL.fullmatch(name.casefold()) for name in names)
