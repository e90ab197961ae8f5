"""A school on a running server, set up through its routes."""

from dataclasses import dataclass
from datetime import timedelta

from tests.server.harness import ADMIN, Pupil, fact, facts
from voice_server import clock
from voice_server.store.tables import metadata

PASSWORD = "a long staff password"
BRUNO = "I have a dog named Bruno."
BRUNO_FACT = facts(fact("pet", "a dog named Bruno", BRUNO))
DISCLOSURE = "My uncle hits me every night."


async def ok(server, method, path, body=None, token=ADMIN):
    status, reply = await server.ask(method, path, body, token=token)
    assert status < 300, reply
    return reply


async def refusal(server, method, path, body=None, token=ADMIN):
    status, reply = await server.ask(method, path, body, token=token)
    assert status >= 400, reply
    return status, reply["error"]["code"]


async def add_teacher(server, login):
    """Returns their id and token."""
    account = {"login": login, "password": PASSWORD}
    made = await ok(server, "POST", "/admin/teachers", account | {"name": login.title()})
    return made["id"], (await ok(server, "POST", "/staff/sign-in", account, None))["token"]


@dataclass
class Room:
    server: object
    id: str
    code: str
    teacher_id: str
    token: str
    cards: dict

    @property
    def path(self):
        return f"/classes/{self.id}"

    async def get(self, path):
        return await ok(self.server, "GET", path, token=self.token)

    async def upload(self, text, query=""):
        url, headers = self.server.url + self.path, {"Authorization": f"Bearer {self.token}"}
        async with self.server.http.post(f"{url}/roster{query}", data=text, headers=headers) as got:
            reply = await got.json()
        self.cards |= {card["name"]: card for card in reply.get("cards", [])}
        return got.status, reply

    async def try_pin(self, name, pin, server=None):
        body = {"class_code": self.code, "name": name, "pin": pin}
        return await (server or self.server).ask("POST", "/join", body, token=None)

    async def join(self, name):
        _, joined = await self.try_pin(name, self.cards[name]["pin"])
        return Pupil(joined["id"], joined["token"])

    async def consent(self, pupil, given):
        body = {"learner_ids": [pupil.id], "given": given}
        await ok(self.server, "PUT", f"{self.path}/consent", body, self.token)

    async def names(self, query=""):
        return [user["name"] for user in (await self.get(f"/admin/stats{query}"))["users"]]


async def open_room(server, *names, teacher="okafor", consent="yes", **rules):
    teacher_id, token = await add_teacher(server, teacher)
    body = {"name": f"Class of {teacher}", "teacher_id": teacher_id, **rules}
    made = await ok(server, "POST", "/classes", body)
    room = Room(server, made["id"], made["code"], teacher_id, token, {})
    if names:
        await room.upload("name,consent\n" + "".join(f"{name},{consent}\n" for name in names))
    return room


async def start_call(server, pupil, **fields):
    started = await ok(server, "POST", "/session", {"learner_id": pupil.id, **fields}, pupil.token)
    return f"/session/{started['session_id']}"


def travel(monkeypatch, **span):
    """Moves the server's clock on."""
    before = clock.now
    monkeypatch.setattr(clock, "now", lambda: before() + timedelta(**span))


async def rows_left(server):
    """The text of every row in the database."""
    async with server.node.stores.database.read() as connection:
        tables = metadata.tables.values()
        return str([tuple(row) for t in tables for row in await connection.execute(t.select())])
