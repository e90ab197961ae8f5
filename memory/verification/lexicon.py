"""The nouns that learners use for their lives. Jobs and pastimes need not all be listed."""

from memory.verification.text import cue, one_of, word_set

DOG_BREEDS = word_set("""
    labrador lab retriever poodle beagle bulldog pug chihuahua dachshund husky terrier spaniel
    collie corgi rottweiler doberman dalmatian pitbull shiba akita pomeranian maltese greyhound
    schnauzer yorkie mutt shepherd labradoodle weimaraner boxer mastiff dane setter
    pit whippet hound samoyed malamute pinscher sheepdog pekingese cockapoo goldendoodle spitz""")
CAT_BREEDS = word_set("tabby siamese ragdoll")
# These are as likely to be dinner.
EDIBLE_ANIMALS = word_set("fish chicken duck crab shrimp lamb turkey goose")
ANIMALS = (
    DOG_BREEDS
    | CAT_BREEDS
    | EDIBLE_ANIMALS
    | word_set("""
    pet dog puppy pup doggy doggie cat kitten kitty rabbit bunny hamster gerbil mouse rat ferret
    chinchilla hedgehog bird parrot budgie parakeet canary cockatiel cockatoo lovebird pigeon hen
    goldfish turtle tortoise lizard gecko iguana chameleon snake python frog axolotl spider
    tarantula horse pony donkey goat sheep cow pig monkey snail squirrel llama alpaca
    skunk raccoon chipmunk degu mule calf piglet dove finch macaw conure owl quail rooster betta
    guppy koi carp terrapin newt toad boa scorpion beetle crayfish bull dragon""")
)
WOMEN = word_set("""
    mother mom mum mommy mummy mama sister daughter wife girlfriend fiancee fiancée grandmother
    grandma granny granddaughter aunt auntie niece stepmother stepmom stepsister stepdaughter
    mother-in-law sister-in-law half-sister""")
MEN = word_set("""
    father dad daddy papa brother son husband hubby boyfriend grandfather grandpa grandad
    grandson uncle nephew stepfather stepdad stepbrother stepson father-in-law brother-in-law
    half-brother""")
RELATIVES = (
    WOMEN
    | MEN
    | word_set("""
    parent child kid baby newborn toddler twin sibling cousin grandparent grandchild grandkid
    partner spouse fiance fiancé family boy girl""")
)
OTHER_PEOPLE = word_set("""
    friend neighbour neighbor boss colleague coworker co-worker teacher classmate roommate
    flatmate manager customer client student man woman guy lady someone somebody people ex
    relative""")
_IRREGULAR_PLURALS = {
    "children": "child",
    "childrens": "child",
    "grandchildren": "grandchild",
    "mice": "mouse",
    "geese": "goose",
}

JOBS = word_set("""
    accountant actor actress administrator adviser advisor agent agronomist analyst animator
    apprentice architect artist assistant associate athlete attendant attorney auditor author
    babysitter baker banker barber barista bartender beautician biologist blogger bookkeeper
    broker builder businessman businesswoman butcher buyer caregiver carer caretaker carpenter
    cashier ceo cfo chef chemist cleaner clerk clown coach comedian composer conductor consultant
    contractor cook coordinator cop copywriter counsellor counselor courier cto curator dancer
    dentist designer detective developer dietitian diplomat director dispatcher dj doctor driver
    economist editor electrician employee engineer entrepreneur executive farmer filmmaker
    firefighter fireman fisherman florist freelancer gardener geologist guard guide hairdresser
    homemaker hostess housekeeper housewife illustrator inspector installer instructor intern
    interpreter jockey maker quarterback janitor jeweller journalist judge laborer labourer
    landscaper lawyer lecturer
    librarian lifeguard locksmith machinist maid mailman manager marketer mechanic midwife miner
    model musician nanny nurse nutritionist officer operator optician owner painter paralegal
    paramedic pediatrician pharmacist photographer physician physicist physiotherapist pilot
    planner plumber policeman policewoman porter postman president principal producer professor
    programmer psychiatrist psychologist publisher ranger realtor receptionist recruiter rep
    reporter representative researcher sailor salaryman salesman salesperson saleswoman scientist
    secretary seller servant server shopkeeper singer soldier specialist staff stewardess stylist
    supervisor surgeon surveyor tailor teacher technician telemarketer teller tester therapist
    trader trainee trainer translator trucker tutor vet veterinarian waiter waitress welder
    worker writer youtuber
    actuary anchor appraiser archaeologist archivist assembler astronaut astronomer auctioneer
    barman barmaid barrister botanist brewer bricklayer captain cameraman cardiologist caterer
    chauffeur chiropractor choreographer concierge counsel custodian decorator dermatologist
    dishwasher doorman drafter dressmaker ecologist educator esthetician examiner fitter foreman
    fundraiser groomer handyman herbalist historian hygienist influencer investigator investor
    jeweler juggler magician marine mason masseur masseuse mathematician medic merchant
    meteorologist mover neurologist notary novelist optometrist organizer orthodontist packer
    pathologist performer physio playwright podiatrist practitioner presenter printer
    proofreader radiographer radiologist rancher repairman restaurateur retailer roofer salesclerk
    screenwriter sculptor seamstress sergeant sheriff solicitor sommelier songwriter statistician
    steward stockbroker strategist superintendent tattooist tech technologist underwriter vendor
    videographer warden zookeeper zoologist hairstylist coder headmaster headteacher dean rn
    trooper crew""")
JOB = one_of(JOBS)
PASTIMES = word_set("""
    football soccer tennis basketball baseball volleyball badminton golf rugby cricket hockey
    handball softball squash bowling billiards billiard darts chess poker mahjong cards sports
    sport swimming swim running run jogging jog walking walk hiking hike cycling biking climbing
    camping fishing hunting skiing ski snowboarding snowboard skating skateboarding surfing surf
    sailing diving rowing kayaking riding boxing karate judo kendo aikido taekwondo yoga pilates
    gym fitness workout dancing dance ballet salsa singing sing karaoke music guitar piano violin
    drums flute cello saxophone trumpet bass ukulele reading read books book novels manga anime
    comics poetry poems writing drawing draw painting paint art photography photos pictures
    pottery calligraphy knitting knit sewing sew crochet crafts origami gardening cooking cook
    baking bake movies movie films film cinema theatre theater tv television games game gaming
    videogames puzzles lego travelling traveling travel shopping history astronomy meditation
    concerts concert museums opera athletics track archery fencing wrestling lacrosse snorkeling
    snorkelling windsurfing canoeing aerobics zumba weightlifting birdwatching woodworking garden
    hunt skate embroidery quilting scrapbooking cosplay minecraft fortnite netflix
    podcasts television""")
SUBJECTS = word_set("""
    math maths mathematics science physics chemistry biology history geography economics business
    law medicine nursing engineering computer computing programming psychology sociology
    philosophy literature linguistics languages language english french german spanish chinese
    japanese korean italian art arts music design architecture education marketing finance
    accounting management pharmacy dentistry agriculture journalism tourism statistics commerce
    economy anatomy anthropology astronomy biochemistry communication drama fashion film geology
    hospitality informatics interpretation translation nutrition photography radiology robotics""")
NAMED_EXAMS = word_set("""
    toefl ielts toeic pte oet fce cae cpe gre gmat eiken gcse gcses celpip cpa jlpt dele delf""")

ANOTHER = cue(r"also|another|second|too|as well")
SCHOOLING = cue(r"""
    school|schools|university|uni|college|student|pupil|undergrad\w*|postgrad\w*|freshman|sophomore
    |(junior|senior) (at|in)|schooler|grader?|kindergarten|degree|major|majors|majoring|phd|mba
    |master'?s?|bachelor'?s?|doctorate|study|studies|studying|semester|class|classes|course|courses
    |lessons?|faculty|academy|year \w+|\w+[- ]year|thesis|homeschooled|diploma|enrolled|campus
    |attend\w*""")
EVENT = cue(rf"""
    {one_of(NAMED_EXAMS)}|exams?|examinations?|tests?|interviews?|presentations?|speech|audition
    |conference|meeting|negotiation|pitch|demo|viva|defen[cs]e|debate|contest|competition|trip
    |certificate|certification|assessment|finals|midterms?|quiz|internship|exchange|webinar
    |performance review|appraisal""")


def singular(word: str) -> str:
    """A listed noun's singular, without any possessive ending."""
    word = word.casefold().removesuffix("'s").removesuffix("'")
    for form in (word, word.removesuffix("s"), word.removesuffix("ies") + "y", word[:-2]):
        known = form in ANIMALS or form in RELATIVES or form in OTHER_PEOPLE or form in JOBS
        if known and (form == word or word.endswith("s")):
            return form
    return _IRREGULAR_PLURALS.get(word, word)
