"""The messages of `/ws/call`. The published schema is generated from these types."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from voice_server.errors import Refusal, name_fields
from voice_server.limits import ClientInput, Id, TopicName, TurnText

PROTOCOL = 1
Codec = Literal["pcm16", "opus", "none"]
SampleRate = Literal[8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 88200, 96000]


class Start(ClientInput):
    """The first frame."""

    type: Literal["start"] = "start"
    token: str = Field(max_length=500, repr=False, description="A learner's token.")
    audio: Codec = Field("pcm16", description="The format both ways; `none` for a typed call.")
    sample_rate: SampleRate = Field(16000, description="Of the PCM that the client sends.")
    voice: bool = Field(True, description="False: replies come as text only.")
    push_to_talk: bool = Field(False, description="True: only `commit` ends a spoken turn.")
    topic: TopicName | None = Field(None, description="A topic card's id, or any subject.")
    resume: Id | None = Field(None, description="The `session_id` of a dropped call.")


class Text(BaseModel):
    """A typed turn."""

    type: Literal["text"] = "text"
    text: TurnText


class Commit(BaseModel):
    """Push-to-talk: this turn is over."""

    type: Literal["commit"] = "commit"


class Played(BaseModel):
    """How much of a reply has been heard. Once sent, only such reports count for that reply."""

    type: Literal["played"] = "played"
    reply: str = Field(max_length=40, coerce_numbers_to_str=True)
    ms: float = Field(ge=0, allow_inf_nan=False)


class Configure(BaseModel):
    """Changes how turns are taken for the rest of the call."""

    type: Literal["configure"] = "configure"
    push_to_talk: bool | None = None
    more_time: bool | None = Field(None, description="Wait longer in the learner's pauses.")


class End(BaseModel):
    """Hang up."""

    type: Literal["end"] = "end"


class Queued(BaseModel):
    """The engines are busy. `ready` follows when a place is free."""

    type: Literal["queued"] = "queued"
    position: int


class Ready(BaseModel):
    """The call is on. Unless it was resumed, the opener follows as the first reply."""

    type: Literal["ready"] = "ready"
    session_id: str
    protocol: int = PROTOCOL
    resumed: bool = False


class Heard(BaseModel):
    """The learner's turn."""

    type: Literal["heard"] = "heard"
    text: str
    continues: bool = Field(False, description="This text replaces the last `heard`.")


class ReplyStart(BaseModel):
    """Audio frames belong to this reply until its `reply_end`."""

    type: Literal["reply_start"] = "reply_start"
    reply: str
    speed: float = Field(1.0, description="The pace, for a client that speaks the text itself.")


class ReplyText(BaseModel):
    """A reply's pieces join into its whole text. Each comes just before its audio."""

    type: Literal["reply_text"] = "reply_text"
    reply: str
    text: str


class Timer(BaseModel):
    """A rehearsal's limits for the next answer, counted from the end of this reply's playback."""

    type: Literal["timer"] = "timer"
    reply: str
    think_s: float
    speak_s: float


class ReplyEnd(BaseModel):
    """All of the reply has been sent. An interrupted reply gets one too, after its `flush`."""

    type: Literal["reply_end"] = "reply_end"
    reply: str


class Flush(BaseModel):
    """The learner interrupted: drop that reply's unplayed audio. None of it follows."""

    type: Literal["flush"] = "flush"
    reply: str


class Error(BaseModel):
    """The call goes on unless the socket is then closed."""

    type: Literal["error"] = "error"
    code: str
    message: str
    retry_after: int | None = Field(None, description="Seconds to wait before dialling again.")


class Ended(BaseModel):
    """The call is stored and its review is scheduled."""

    type: Literal["ended"] = "ended"
    session_id: str


ClientMessage = Start | Text | Commit | Played | Configure | End
ServerMessage = (
    Queued | Ready | Heard | ReplyStart | ReplyText | Timer | ReplyEnd | Flush | Error | Ended
)
_BY_TYPE = Field(discriminator="type")
client_messages: TypeAdapter[ClientMessage] = TypeAdapter(Annotated[ClientMessage, _BY_TYPE])
server_messages: TypeAdapter[ServerMessage] = TypeAdapter(Annotated[ServerMessage, _BY_TYPE])


def parse(frame: str) -> ClientMessage:
    try:
        return client_messages.validate_json(frame)
    except ValidationError as invalid:
        problems = invalid.errors()
    if problems[0]["type"] == "json_invalid":
        raise Refusal(400, "bad_json", f"A text frame must be JSON. {problems[0]['msg']}.")
    if not problems[0]["loc"]:
        kinds = "start, text, commit, played, configure or end"
        raise Refusal(400, "unknown_type", f"A text frame is an object whose `type` is {kinds}.")
    raise Refusal(400, "bad_message", name_fields(problems))
