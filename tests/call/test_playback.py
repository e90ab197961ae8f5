from hypothesis import given
from hypothesis import strategies as st

from voice_server.call.playback import Playback

PIECES = ["Good try.", " The past of go is went.", " Now spell it."]


def sent_at_once():
    """Each piece lasts a second."""
    playback = Playback()
    for piece in PIECES:
        playback.begin_piece(piece)
        playback.add_audio(24_000, now=0)
        playback.end_piece()
    return playback


def test_playback_is_taken_to_run_in_real_time():
    playback = sent_at_once()

    assert [playback.heard(now) for now in (0, 1, 1.5, 9)] == [
        "",
        "Good try.",
        "Good try. The past of",
        "".join(PIECES),
    ]


def test_a_report_overrides_the_clock():
    playback = sent_at_once()

    playback.report(1.0, now=60)

    assert playback.heard(now=99) == "Good try."


def test_a_piece_whose_audio_has_only_begun_is_not_heard_whole():
    playback = Playback()
    playback.begin_piece("The past of go is went.")
    playback.add_audio(2400, now=0)

    assert playback.heard(now=5) == ""


@given(st.floats(0, 4), st.floats(0, 4))
def test_what_was_heard_only_grows_and_ends_with_a_whole_word(earlier, later_by):
    playback = sent_at_once()

    first, second = playback.heard(earlier).split(), playback.heard(earlier + later_by).split()

    assert second[: len(first)] == first
    assert "".join(PIECES).split()[: len(second)] == second
