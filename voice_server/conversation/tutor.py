"""The tutor. It keeps no state: each reply follows from the briefing and the turns so far."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from memory.profile import Profile
from memory.topics import parse_topics
from memory.transcript import Turn
from voice_server.conversation import favours, phrasing, prompt
from voice_server.conversation.answers import answer
from voice_server.conversation.briefing import Briefing
from voice_server.conversation.judge import Judge
from voice_server.conversation.marking import mark
from voice_server.conversation.preparation import prepare
from voice_server.conversation.recall import recall
from voice_server.conversation.reply import Reply
from voice_server.conversation.safety import find_disclosure, safe_reply, unfit_for_minors
from voice_server.conversation.speech_text import clauses
from voice_server.engines.protocols import ChatModel, Message
from voice_server.lesson import correction, course, drill, hints, notes, rehearsal
from voice_server.lesson.lesson import Lesson, request_in
from voice_server.lesson.material import BadMaterial, Material, read_folder
from voice_server.lesson.moves import Line, Move
from voice_server.lesson.requests import Ask
from voice_server.lesson.vocabulary import words
from voice_server.prompt_files import PromptFiles

MAX_TOKENS = 70
TEMPERATURE = 0.5


class Tutor:
    def __init__(
        self,
        chat: ChatModel,
        files: PromptFiles,
        *,
        adult_persona: str = "eli",
        minor_persona: str = "zoe",
    ) -> None:
        self._chat = chat
        self.topics = parse_topics(files.read_all("topics"))
        self._material = Material.parse(
            shipped_lines=PromptFiles().read_all("lines"),
            lines=files.read_all("lines"),
            words=files.read_all("words"),
            practice=files.read("practice.toml"),
            rehearsals=files.read_all("rehearsals"),
        )
        self._template = files.read("conversation-prompt.md")
        self._meaning_prompt = files.read("meaning-prompt.md")
        self._rules = " ".join(words(self._template))
        personas = read_folder(prompt.Persona, "personas", files.read_all("personas"))
        for name in {adult_persona, minor_persona} - personas.keys():
            raise BadMaterial(f"No persona is named {name!r}. Choose from: {', '.join(personas)}.")
        self._personas = {False: personas[adult_persona], True: personas[minor_persona]}
        for topic in self.topics.values():
            if topic.rehearsal and topic.rehearsal not in self._material.scripts:
                raise BadMaterial(
                    f"topic {topic.id}: there is no rehearsals/{topic.rehearsal}.toml"
                )

    def brief(
        self,
        profile: Profile,
        *,
        name: str,
        minor: bool,
        timezone: str,
        topic: str | None,
        review_pending: bool,
        now: datetime,
    ) -> Briefing:
        """`topic` is a card's id or title, or else free text. With none, the top card is taken."""
        return prepare(
            profile,
            self.topics,
            self._material,
            name=name,
            tutor=self._personas[minor].name,
            minor=minor,
            topic=topic,
            review_pending=review_pending,
            at=now.astimezone(ZoneInfo(timezone)),
        )

    def opener(self, briefing: Briefing) -> Reply:
        lesson = self._lesson(briefing, ())
        asks = briefing.opener[-1].endswith("?")
        move = Move() if asks else favours.move_on(lesson)
        opener = (Line(text, is_talk=asks) for text in briefing.opener)
        return self._speak(briefing, lesson, move.after(*opener))

    def mark(self, briefing: Briefing, turns: Sequence[Turn], learner_turn: Turn) -> Turn:
        """The learner's turn as it is to be stored. `turns` are the ones before it."""
        return mark(
            self._lesson(briefing, turns),
            learner_turn,
            briefing.facts,
            after_private=bool(turns) and turns[-1].private,
        )

    def reply(self, briefing: Briefing, turns: Sequence[Turn]) -> Reply:
        """`turns` end with the learner's marked turn."""
        lesson = self._lesson(briefing, turns)
        if turns[-1].private:
            found = find_disclosure(turns[-1].text, minor=briefing.minor)
            line = (
                Line(safe_reply(found, minor=briefing.minor))
                if found
                else lesson.line("still-here")
            )
            return Reply(phrasing.say(line), speed=min(lesson.speed, 1.0), private=True)
        return self._speak(briefing, lesson, _choose(briefing, lesson))

    def nudge(self, briefing: Briefing, turns: Sequence[Turn]) -> Reply:
        """For a learner who has gone quiet."""
        lesson = self._lesson(briefing, turns)
        patience = lesson.line("nudge")
        if turns and turns[-1].private:
            return Reply(phrasing.say(patience), speed=lesson.speed, private=True)
        move = favours.ask_again(lesson)
        is_plain = not lesson.last_tutor.in_role and not move.closing[-1].notes
        if is_plain and lesson.last_question:
            was_nudged = [turn.role for turn in turns[-2:]] == ["tutor", "tutor"]
            hint = hints.hint(lesson, lesson.last_question)
            move = favours.move_on(lesson) if was_nudged else Move(closing=hint)
        return self._speak(briefing, lesson, move.after(patience))

    def goodbye(self, briefing: Briefing, turns: Sequence[Turn]) -> Reply:
        lesson = self._lesson(briefing, turns)
        return self._speak(briefing, lesson, favours.farewell(lesson, briefing.name))

    def apology(self, briefing: Briefing) -> Reply:
        """For when an engine has failed."""
        lesson = self._lesson(briefing, ())
        return self._speak(briefing, lesson, Move(closing=(lesson.line("apology"),)))

    async def warm(self, briefing: Briefing, turns: Sequence[Turn]) -> None:
        """Let the model read the prompt now. `turns` should end with the tutor's latest."""
        lesson, script = self._lesson(briefing, turns), briefing.plan.rehearsal
        if script and not script.role and rehearsal.is_running(lesson):
            return  # An examiner needs no model.
        await self._chat.warm(self._messages(briefing, lesson))

    def _lesson(self, briefing: Briefing, turns: Sequence[Turn]) -> Lesson:
        return Lesson(briefing.plan, self._material, turns)

    def _messages(self, briefing: Briefing, lesson: Lesson) -> list[Message]:
        persona = self._personas[briefing.minor]
        return prompt.messages_so_far(self._template, persona, briefing, lesson)

    def _speak(self, briefing: Briefing, lesson: Lesson, move: Move) -> Reply:
        if briefing.minor:
            move = _fit_for_a_child(lesson, move)
        if move.reaction is None:
            lines = phrasing.say(*move.remarks, *move.closing)
        else:
            if move.reaction.explains:
                messages = prompt.meaning_messages(self._meaning_prompt, move.reaction.explains)
            else:
                messages = [*self._messages(briefing, lesson), prompt.learner_message(lesson)]
            tokens = self._chat.stream(messages, max_tokens=MAX_TOKENS, temperature=TEMPERATURE)
            judge = Judge(briefing, lesson, self._personas[briefing.minor], self._rules)
            lines = phrasing.phrase(move, move.reaction, clauses(tokens), judge)
        return Reply(
            lines,
            speed=lesson.speed,
            ends_call=move.ends_call,
            more_time=any(request.ask is Ask.MORE_TIME for request in lesson.requests),
            floor=move.floor,
            in_role=move.in_role,
        )


def _choose(briefing: Briefing, lesson: Lesson) -> Move:
    turn = lesson.last_learner
    if request := request_in(turn):
        return favours.grant(lesson, request, briefing.name)
    if rehearsal.is_running(lesson):
        return rehearsal.next_move(lesson)
    if notes.SOUND in lesson.last_tutor.notes and turn.in_role:
        return drill.second_try(lesson) or favours.move_on(lesson).after(drill.last_word(lesson))
    better = correction.expected(lesson)
    if better and notes.RETRY in turn.notes:
        return favours.move_on(lesson).after(correction.feedback(lesson, better))
    move = (
        recall(briefing, lesson)
        or answer(lesson)
        or correction.at_once(lesson)
        or course.ordinary_move(lesson)
    )
    return move.after(correction.feedback(lesson, better)) if better else move


def _fit_for_a_child(lesson: Lesson, move: Move) -> Move:
    """Our own lines can quote the child or their memory, so they are checked like the model's."""
    fallback = (move.reaction.fallback,) if move.reaction else ()
    if not unfit_for_minors(" ".join(s.text for s in (*fallback, *move.remarks, *move.closing))):
        return move
    question = lesson.oldest(course.subjects(lesson)[-1].questions)
    closing = lesson.line("goodbye-plain") if move.ends_call else Line(question, is_talk=True)
    return Move(closing=(closing,), ends_call=move.ends_call)
