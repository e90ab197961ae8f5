"""Answers the turn-taker's decisions with the tutor's replies. It waits on no store."""

import asyncio
import re
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from memory.transcript import TYPED, Speech, Turn
from voice_server import limits, metrics
from voice_server.call import protocol
from voice_server.call.ear import Ear, was_lost
from voice_server.call.line import Line
from voice_server.call.speaker import Speaker, engine_failed
from voice_server.call.turns import actions
from voice_server.call.turns.detection import VoiceDetector
from voice_server.call.turns.machine import TurnTaker
from voice_server.call.voicing import Utterance, Voice, parts
from voice_server.conversation.briefing import Briefing
from voice_server.conversation.reply import Reply
from voice_server.conversation.tutor import Tutor
from voice_server.engines.protocols import EngineError, Engines

# An interruption is recognised about this long after it begins.
_TALKED_OVER_S = 0.25
_WHOLE_SENTENCE = re.compile(r"[.!?]")


@dataclass(frozen=True)
class Equipment:
    """What all the calls of a node share."""

    tutor: Tutor
    engines: Engines
    voice: Voice
    detector: VoiceDetector


@dataclass(frozen=True)
class _Prepared:
    text: str
    history: list[Turn]
    utterance: Utterance


class Dialogue:
    def __init__(
        self,
        equipment: Equipment,
        line: Line,
        start: protocol.Start,
        briefing: Briefing,
        turns: list[Turn],
        tasks: asyncio.TaskGroup,
        *,
        on_goodbye: Callable[[], None],
    ) -> None:
        self.briefing = briefing
        self._tutor = equipment.tutor
        self._scorer = equipment.engines.pronunciation
        self._voice = equipment.voice if start.voice and start.audio != "none" else None
        self._turns = turns
        self._tasks = tasks
        self._on_goodbye = on_goodbye
        self._taker = TurnTaker(
            briefing.pauses, push_to_talk=start.push_to_talk, more_time=briefing.more_time
        )
        recognizer, stream = equipment.engines.recognizer, equipment.detector.stream()
        self.ear = Ear(self._taker, stream, recognizer, tasks, self._act)
        self.speaker = Speaker(
            line,
            start.audio,
            self._taker,
            turns,
            may_echo=lambda: self.ear.is_live,
            on_sent=self._warm,
            on_played=self._played,
        )
        self._prepared: _Prepared | None = None
        self._errand: asyncio.Task[None] | None = None
        self._drill_words: tuple[str, ...] = ()
        self._learner_turn: Turn | None = None  # The last one, which the learner may continue.
        self._checking_commit: asyncio.Task[None] | None = None
        self._spoke_since_commit = False
        self._hanging_up = False

    def open(self) -> None:
        """Greets, or in a resumed call answers the turn that was left unanswered."""
        if not self._turns:
            self._announce(self._tutor.opener(self.briefing))
        elif self._turns[-1].role == "learner":
            self._announce(self._tutor.reply(self.briefing, list(self._turns)))
        if self._voice:
            self._tasks.create_task(self._record_apology(self._voice))

    def take(self, message: protocol.Text | protocol.Commit | protocol.Configure) -> None:
        match message:
            case protocol.Text(text=text):
                self.ear.follow(self._taker.typed())
                self.speaker.stop()
                self._answer(Turn(role="learner", text=text, notes={TYPED: "yes"}))
            case protocol.Commit():
                self._commit()
            case protocol.Configure(push_to_talk=push_to_talk, more_time=more_time):
                if push_to_talk is not None:
                    self._taker.push_to_talk = push_to_talk
                if more_time is not None:
                    self._taker.more_time = more_time

    def _commit(self) -> None:
        self.ear.commit()
        if not self._checking_commit or self._checking_commit.done():
            self._checking_commit = self._tasks.create_task(self._answer_empty_commit())

    async def _answer_empty_commit(self) -> None:
        """Otherwise the client could not tell silence from slowness."""
        await self.ear.caught_up()
        if not self._spoke_since_commit:
            message = "No words were heard before `commit`. Check the microphone, and try again."
            self.speaker.tell(protocol.Error(code="no_speech", message=message))
        self._spoke_since_commit = False

    async def hang_up(self) -> None:
        """Stops talking, and writes down the learner's last words."""
        self._hanging_up = True
        self._discard()
        self.speaker.stop(quietly=True)
        await self.ear.finish()

    def _act(self, action: actions.Action) -> None:
        match action:
            case actions.Prepare():
                self._prepare(action)
            case actions.Discard():
                self._discard()
            case actions.EndTurn():
                self._end_turn(action)
            case actions.Interrupt():
                if self.speaker.stop(unheard_s=_TALKED_OVER_S):
                    metrics.INTERRUPTIONS.inc()
            case actions.Nudge():
                self._announce(self._tutor.nudge(self.briefing, list(self._turns)))
            case actions.Goodbye():
                self._announce(self._tutor.goodbye(self.briefing, list(self._turns)))

    def _prepare(self, likely: actions.Prepare) -> None:
        if self._hanging_up or self._drill_words or was_lost(likely.text):
            return
        speech = Speech(seconds=0, confidence=self.ear.confidence(self._taker.keep_from))
        history = self._history(continues=likely.continues)
        turn = self._tutor.mark(self.briefing, history, _spoken(likely.text, speech))
        utterance = self._utter(self._tutor.reply(self.briefing, [*history, turn]))
        self._prepared = _Prepared(turn.text, history, utterance)

    def _discard(self) -> None:
        if self._prepared:
            self._prepared.utterance.abandon()
            self._prepared = None
            metrics.DROPPED_STARTS.inc()

    def _end_turn(self, ended: actions.EndTurn) -> None:
        self._spoke_since_commit = True
        self.speaker.stop()
        if was_lost(ended.text) and self.ear.failure:
            self._discard()
            self._learner_turn = None
            self.speaker.tell(engine_failed(self.ear.failure))
            self._say(self._utter(self._tutor.apology(self.briefing)))
            return
        if ended.continues:
            self._turns[:] = self._history(continues=True)
            self.speaker.disown()
        speech = ended.speech.model_copy(update={"confidence": self.ear.confidence(ended.start)})
        turn = _spoken(ended.text, speech)
        if self._drill_words and self._scorer and not self._hanging_up:
            self._run_errand(self._answer_drill(turn, self.ear.clip(ended.start, ended.end)))
        else:
            self._answer(turn, continues=ended.continues)

    def _history(self, *, continues: bool) -> list[Turn]:
        """A turn that continues replaces its first half, and a reply that hardly began."""
        if not continues:
            return list(self._turns)
        kept = [turn for turn in self._turns if turn is not self._learner_turn]
        if kept and kept[-1].interrupted and not _WHOLE_SENTENCE.search(kept[-1].text):
            kept.pop()
        return kept

    async def _answer_drill(self, turn: Turn, pcm: bytes) -> None:
        if self._scorer and turn.speech:
            with suppress(EngineError):  # The drill then goes by the transcript alone.
                scores = tuple(await self._scorer.score_words(pcm, self._drill_words))
                turn = _spoken(turn.text, turn.speech.model_copy(update={"word_scores": scores}))
        self._answer(turn)

    def _answer(self, turn: Turn, *, continues: bool = False) -> None:
        history = list(self._turns)
        self._learner_turn = turn = self._tutor.mark(self.briefing, history, turn)
        self._turns.append(turn)
        self.speaker.tell(protocol.Heard(text=turn.text, continues=continues))
        if self._hanging_up:
            return
        prepared = self._prepared
        if prepared and (prepared.text, prepared.history) == (turn.text, history):
            self._prepared = None
            self._say(prepared.utterance)
        else:
            self._discard()
            self._say(self._utter(self._tutor.reply(self.briefing, [*history, turn])))

    def _utter(self, reply: Reply) -> Utterance:
        source = parts(reply, self._tutor.apology(self.briefing), self._voice)
        return Utterance(reply, source, self._tasks)

    def _announce(self, reply: Reply) -> None:
        self.ear.follow(self._taker.tutor_announces())
        self._say(self._utter(reply))

    def _say(self, utterance: Utterance) -> None:
        if self._hanging_up:
            utterance.abandon()
            return
        reply = utterance.reply
        self._taker.more_time |= reply.more_time
        self._drill_words = reply.floor.words if reply.floor else ()
        if reply.floor and reply.floor.speak_s:
            self._taker.allow(reply.floor.think_s, reply.floor.speak_s)
        self.speaker.say(utterance)

    def _played(self, reply: Reply) -> None:
        if reply.ends_call:
            self._on_goodbye()

    def _warm(self, history: list[Turn]) -> None:
        self._run_errand(self._tutor.warm(self.briefing, history))

    def _run_errand(self, errand: Coroutine[Any, Any, None]) -> None:
        """One at a time, so that they cannot pile up."""
        if self._errand:
            self._errand.cancel()
        self._errand = self._tasks.create_task(errand)

    async def _record_apology(self, voice: Voice) -> None:
        await self.speaker.first_sent.wait()  # The opener goes first.
        with suppress(EngineError):
            await voice.record(self._tutor.apology(self.briefing))


def _spoken(text: str, speech: Speech) -> Turn:
    return Turn(role="learner", text=text[: limits.TURN_CHARS], speech=speech)
