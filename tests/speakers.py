"""Made-up answers at three levels, for the tests of assessment."""

BASIC = [
    "My name Ken. I am student.",
    "I like dog. I have two dog.",
    "Yesterday I go park. Very fun.",
    "My mother is teacher. She like cook.",
    "I eat rice. I no like fish.",
    "Sunday I play soccer. My friend come my house.",
]
INTERMEDIATE = [
    "I like travelling because I can meet new people and try different food.",
    "Last year I went to Spain with my friends. We stayed in a small hotel near the beach.",
    "I think English is important for my job, so I want to practice more.",
    "If I have enough money, I will go to Canada next summer, but I am not sure yet.",
]
ADVANCED = [
    "Honestly, I'd have preferred to stay in academia, but the funding situation had become so"
    " precarious that it hardly seemed a viable option.",
    "What fascinates me about urban planning is the way seemingly trivial decisions, such as where"
    " you put a bench, can profoundly influence how people interact.",
    "Although I was initially sceptical, I've come to appreciate that compromise isn't necessarily"
    " a sign of weakness, provided that both sides are negotiating in good faith.",
    "Had I known how demanding it would be, I might have thought twice, but in hindsight it was"
    " tremendously rewarding.",
]
