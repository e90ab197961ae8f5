"""Pupils' PINs and teachers' passwords: giving them out, and signing in with them."""

import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from voice_server.errors import Refusal
from voice_server.names import fold, folded_words
from voice_server.school.hashing import Hasher
from voice_server.school.roster import Line
from voice_server.store.classes import SchoolClass
from voice_server.store.pupils import NewPupil, Pupil
from voice_server.store.stores import Stores
from voice_server.store.tables import new_id
from voice_server.store.teachers import Teacher
from voice_server.store.tokens import Issued

PUPIL_TOKEN_S = 2 * 3600
TEACHER_TOKEN_S = 12 * 3600
_PIN_DIGITS = 6
_PASSWORD_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True)
class SignInCard:
    id: str
    name: str
    pin: str


def new_password() -> str:
    groups = ("".join(secrets.choice(_PASSWORD_LETTERS) for _ in range(4)) for _ in range(4))
    return "-".join(groups)


def _new_pin() -> str:
    return f"{secrets.randbelow(10**_PIN_DIGITS):0{_PIN_DIGITS}}"


def _first_name(pupil: Pupil) -> str:
    return next(iter(folded_words(pupil.name)), "")


def _named(pupils: Sequence[Pupil], typed: str) -> Pupil | None:
    """A first name is enough if nobody else in the class has it."""
    found = [pupil for pupil in pupils if fold(pupil.name) == typed]
    found = found or [pupil for pupil in pupils if _first_name(pupil) == typed]
    return found[0] if len(found) == 1 else None


class Accounts:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._hasher = Hasher()

    async def join(self, class_code: str, name: str, pin: str) -> tuple[str, Issued]:
        """Returns the pupil's id and token. An unknown name fares just as a wrong PIN does."""
        if not (class_id := await self._stores.classes.with_code(fold(class_code).upper())):
            raise Refusal(401, "unknown_class", "That class code is not right. Look at your card.")
        pupil = _named(await self._stores.pupils.of_class(class_id), fold(name))
        digits = "".join(str(unicodedata.decimal(each, each)) for each in fold(pin))
        stored = pupil.pin_hash if pupil else None
        if not await self._check(f"{class_id} {fold(name)}", stored, digits) or not pupil:
            message = "That name or PIN is not right. Look at your card, or ask your teacher."
            raise Refusal(401, "bad_sign_in", message)
        issued = await self._stores.tokens.issue("learner", pupil.id, lifetime_s=PUPIL_TOKEN_S)
        return pupil.id, issued

    async def enrol(
        self, school_class: SchoolClass, new: Sequence[Line], changed: Sequence[Pupil], *, by: str
    ) -> list[SignInCard]:
        cards = [SignInCard(new_id(), line.name, _new_pin()) for line in new]
        pupils = [
            NewPupil(
                id=card.id,
                name=card.name,
                roster_id=line.roster_id,
                pin_hash=await self._hasher.hash(card.pin),
                consent_by=by if line.consent else None,
            )
            for card, line in zip(cards, new, strict=True)
        ]
        await self._stores.pupils.enrol(school_class, pupils, changed)
        return cards

    async def reset_pins(self, class_id: str, pupils: Sequence[Pupil]) -> list[SignInCard]:
        cards = [SignInCard(pupil.id, pupil.name, _new_pin()) for pupil in pupils]
        await self._stores.pupils.set_pins({c.id: await self._hasher.hash(c.pin) for c in cards})
        await self._stores.guesses.clear(
            f"{class_id} {typed}" for p in pupils for typed in (fold(p.name), _first_name(p))
        )
        return cards

    async def add_teacher(self, name: str, login: str, password: str) -> Teacher:
        return await self._stores.teachers.create(name, login, await self._hasher.hash(password))

    async def sign_in(self, login: str, password: str) -> Issued:
        teacher_id = await self.check_password(login, password)
        return await self._stores.tokens.issue("teacher", teacher_id, lifetime_s=TEACHER_TOKEN_S)

    async def check_password(self, login: str, password: str) -> str:
        """Returns the teacher's id."""
        teacher_id, stored = await self._stores.teachers.credentials(login) or ("", None)
        if not await self._check(f"teacher {login}", stored, password):
            raise Refusal(401, "bad_sign_in", "That login or password is not right.")
        return teacher_id

    async def set_password(self, teacher: Teacher, password: str) -> None:
        await self._stores.teachers.set_password(teacher.id, await self._hasher.hash(password))
        await self._stores.guesses.clear([f"teacher {teacher.login}"])

    async def _check(self, account: str, stored: str | None, secret: str) -> bool:
        self._hasher.check_room()
        await self._stores.guesses.count(account)
        if is_right := await self._hasher.matches(stored, secret):
            await self._stores.guesses.clear([account])
        return is_right
