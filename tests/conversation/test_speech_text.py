import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voice_server.conversation.speech_text import Splitter, clauses, clean


def split(tokens):
    splitter = Splitter()
    return [piece for token in tokens for piece in splitter.feed(token)] + splitter.finish()


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Say **went**, not *goed* 🎉", "Say went, not goed"),
        ("It's a well-known word, isn't it?", "It's a well-known word, isn't it?"),
        ("## Tips\n- Read\n* Speak `slowly`\n\n---\nReady?", "Tips. Read. Speak slowly. Ready?"),
        ("Try:\n1. I went.\n2) I saw.", "Try: I went. I saw."),
        ("42. That is right!", "42. That is right!"),
        ("*smiles warmly* Hello! (laughs) Sit. [pause] Good.", "Hello! Sit. Good."),
        ("Nice. *adjusts glasses* Go on. *nods*", "Nice. Go on."),
        ("She *smiles* a lot. Say *laughs*.", "She smiles a lot. Say laughs."),
        ("Use went (the past of go).", "Use went (the past of go)."),
        ("Ha <laugh> good<br/>work<|im_end|>", "Ha good work"),
        ("See [this page](https://example.org/a_b).", "See this page."),
        ("Well done 👩🏽‍🏫🇯🇵❤️! :) :tada: <3", "Well done!"),
        ("go -> went, see → saw", "go, went, see, saw"),
        ("I ___ home. __Now__ _you_ try.", "I blank home. Now you try."),
        (
            "하윤 likes 書道, cafe\u0301 and C# at 20°C",
            "하윤 likes 書道, cafe\u0301 and C# at 20°C",
        ),
        ("🎉 ** ...", ""),
    ],
)
def test_only_what_can_be_said_is_kept(written, spoken):
    assert clean(written) == spoken
    assert "".join(split(written)) == spoken


@pytest.mark.parametrize(
    "cut",
    [
        "Mr. Okoro ran 3.5 miles.| He was born in 1994.| How old is he?",
        "Good try,| but we say went.| Now, say it again, please.",
        "Hi.| J. K. Rowling left the U.S. in May at 5 p.m.| Did you know?",
        "Hi.| So am I.| Is it No. 5?| No.| It is on Main St.| We met Dr. Li, e.g. Monday.",
        'Hi.| "How are you?" is a question.| Say "I went."| Then stop... and wait.',
        "It costs 1,000 yen.| Come at 10:30.",
        "I would love to hear| about the trip that you took with your sister.",
        "Yesterday we talked about the long trip| to Spain.",
    ],
)
def test_pieces_end_where_a_speaker_would_pause(cut):
    assert split(cut.replace("|", "")) == cut.split("|")


def test_text_without_punctuation_is_still_spoken_in_bounded_pieces():
    assert max(len(piece.split()) for piece in split(["the word the " * 500])) <= 60


def test_an_unclosed_bracket_does_not_hold_back_the_reply():
    assert Splitter().feed("Well (as I said. " + "It is fine. " * 12)


FRAGMENTS = st.sampled_from(
    [
        *'*_<>[]()\n .,?!"-#`🎉',
        *["**", "smiles", "Mr.", "1.", "3.5", "the ", "to ", "Word ", "word", "http:", "x" * 70],
    ]
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(FRAGMENTS | st.text(max_size=3), max_size=40))
def test_pieces_do_not_depend_on_where_tokens_end(tokens):
    text = "".join(tokens)

    pieces = split(tokens)

    assert pieces == split([text]) == split(text)
    assert all(any(map(str.isalnum, piece)) for piece in pieces)
    assert not set("*<>`🎉\n") & set("".join(pieces))


async def test_first_piece_leaves_early_and_closing_stops_the_model():
    seen = []

    async def tokens():
        try:
            for token in ["Good", " try", ",", " but", " we", " say"]:
                seen.append(token)
                yield token
        finally:
            seen.append("closed")

    pieces = clauses(tokens())
    assert await anext(pieces) == "Good try,"
    await pieces.aclose()

    assert seen == ["Good", " try", ",", " but", "closed"]
