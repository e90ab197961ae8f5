"""Whatever a frame holds, it is understood or refused by name."""

import json
from itertools import pairwise
from typing import get_args

import numpy as np
import opuslib_next as opus
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.standins.base import tone
from voice_server import limits
from voice_server.call import codecs, protocol
from voice_server.errors import Refusal

KINDS = get_args(protocol.ClientMessage)
TYPES = [kind.model_fields["type"].default for kind in KINDS]
FIELDS = sorted({name for kind in KINDS for name in kind.model_fields} - {"type"})
RATES = get_args(protocol.SampleRate)

any_text = st.text(st.characters(exclude_categories=()))  # With lone surrogates.
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text | st.sampled_from(RATES),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=5,
)
near_misses = st.fixed_dictionaries(
    {"type": st.sampled_from(TYPES) | values}, optional=dict.fromkeys(FIELDS, values)
)
words = st.text(max_size=100).map(limits.plain).filter(bool)
messages = st.one_of(
    st.builds(protocol.Start, token=st.text(max_size=500), sample_rate=st.sampled_from(RATES)),
    st.builds(protocol.Text, text=words),
    st.builds(protocol.Played, reply=st.text(max_size=40), ms=st.floats(0, 1e12)),
    st.builds(protocol.Configure, push_to_talk=st.booleans(), more_time=st.none() | st.booleans()),
    st.sampled_from([protocol.Commit(), protocol.End()]),
)


@given(st.text() | (values | near_misses).map(json.dumps))
def test_any_text_is_a_message_or_a_short_named_refusal(frame):
    try:
        message = protocol.parse(frame)
    except Refusal as refusal:
        assert refusal.code in ("bad_json", "unknown_type", "bad_message")
        assert len(refusal.message.encode()) < 1000
    else:
        assert message.type == json.loads(frame)["type"]
        assert protocol.parse(message.model_dump_json()) == message


@given(messages, st.integers() | st.text())
def test_a_message_survives_the_wire_and_fields_from_a_newer_client(message, extra):
    assert protocol.parse(json.dumps(message.model_dump() | {"newer": extra})) == message


@given(st.sampled_from(TYPES), st.sampled_from(["type", *FIELDS]), st.integers(0, 5000))
def test_a_refusal_never_quotes_the_frame(kind, field, padding):
    frame = json.dumps({"type": kind, field: "Bruno" + "!" * padding})
    for broken in (frame, frame[:-1]):
        try:
            protocol.parse(broken)
        except Refusal as refusal:
            assert "Bruno" not in refusal.message


@pytest.mark.parametrize("unit", ["[", '{"a":', "9", '"\\u0000'])
def test_the_largest_frame_of_one_repeated_thing_is_refused(unit):
    with pytest.raises(Refusal):
        protocol.parse(unit * (limits.FRAME_BYTES // len(unit)))


def cut(data, places):
    edges = [0, *sorted(place % (len(data) + 1) for place in places), len(data)]
    return [data[start:end] for start, end in pairwise(edges)]


cuts = st.lists(st.integers(min_value=0), max_size=20)


@given(st.binary(max_size=2000), cuts)
def test_pcm_comes_out_in_whole_samples_however_it_is_cut(pcm, places):
    decoder = codecs.PcmDecoder(16_000)
    decoded = [decoder.decode(frame) for frame in cut(pcm, places)]

    assert all(len(piece) % 2 == 0 for piece in decoded)
    assert b"".join(decoded) == pcm[: len(pcm) // 2 * 2]


@given(st.sampled_from(RATES), cuts)
def test_a_tone_keeps_its_length_and_shape_at_any_rate_however_it_is_cut(rate, places):
    decoder = codecs.PcmDecoder(rate)
    decoded = b"".join(decoder.decode(frame) for frame in cut(tone(1, rate), places))

    got, wanted = (np.frombuffer(pcm, "<i2").astype(int) for pcm in (decoded, tone(1, 16_000)))
    assert 15_000 < len(got) <= 16_000
    assert np.abs(got - wanted[: len(got)])[200:].max() < 400


@given(st.lists(st.binary(max_size=300), max_size=8))
def test_any_bytes_are_opus_or_refused_and_the_next_packet_still_decodes(packets):
    decoder = codecs.OpusDecoder()
    for packet in packets:
        try:
            assert len(decoder.decode(packet)) in range(80, 3841, 80)  # 2.5 to 120 ms.
        except Refusal as refusal:
            assert refusal.code == "bad_audio"

    good = opus.Encoder(16_000, 1, opus.APPLICATION_VOIP).encode(tone(0.02, 16_000), 320)
    assert len(decoder.decode(good)) == 640


@given(
    st.sampled_from([8000, 12_000, 16_000, 24_000, 48_000]),
    st.sampled_from([1, 2]),
    st.sampled_from([2.5, 5, 10, 20, 40, 60, 120]),
)
def test_opus_of_any_rate_channels_and_length_keeps_its_length(rate, channels, ms):
    samples = round(rate * ms / 1000)
    pcm = np.repeat(np.frombuffer(tone(ms / 1000, rate), "<i2"), channels).tobytes()
    packet = opus.Encoder(rate, channels, opus.APPLICATION_VOIP).encode(pcm, samples)

    assert len(codecs.OpusDecoder().decode(packet)) == 32 * ms


@given(st.integers(0, 6000), cuts)
def test_a_reply_leaves_as_60_ms_opus_packets_with_nothing_lost(samples, places):
    encoder, decoder = codecs.OpusEncoder(), opus.Decoder(24_000, 1)
    pieces = cut(tone(samples / 24_000), places)
    packets = [packet for piece in pieces for packet in encoder.encode(piece)] + encoder.finish()

    assert [len(decoder.decode(packet, 2880)) for packet in packets] == [2880] * -(-samples // 1440)
