"""What a learner does on the page, and ways to watch what the page does."""

import asyncio
import json

from playwright.async_api import expect

from tests.server.harness import eventually, fact, facts

BRUNO = "I have a dog named Bruno."
BRUNO_FACT = facts(fact("pet", "a dog named Bruno", BRUNO))
# Keeps every socket, audio context and microphone stream of the page within a test's reach.
WATCH = """
for (const name of ["WebSocket", "AudioContext"]) {
  const made = (window[`all${name}s`] = []);
  window[name] = class extends window[name] {
    constructor(...args) { super(...args); made.push(this); }
  };
}
const open = MediaDevices.prototype.getUserMedia;
MediaDevices.prototype.getUserMedia = async function (constraints) {
  return (window.microphone = await open.call(this, constraints));
};
"""


async def tap(page, name):
    await page.get_by_role("button", name=name, exact=True).click()


async def visit(page, tab):
    await page.get_by_role("link", name=tab, exact=True).click()


async def see(page, text):
    await expect(page.get_by_text(text).first).to_be_visible()


async def open_link(page, server, token):
    await page.add_init_script(WATCH)
    await page.goto(f"{server.url}/#token={token}")
    await see(page, "Pick a topic")


async def type_turn(page, text):
    await page.get_by_label("Type a message").fill(text)
    await tap(page, "Send")
    await expect(page.locator(".bubble.learner").last).to_contain_text(text)


async def latest_call(server, learner_id):
    sessions = await server.node.stores.sessions.of_learner(learner_id)
    return sessions[0]


class ScriptedLine:
    """Takes the server's place on the socket."""

    def __init__(self):
        self.sockets, self.received = [], []

    async def install(self, page):
        await page.route_web_socket("**/ws/call", self._accept)

    def _accept(self, socket):
        self.sockets.append(socket)
        socket.on_message(
            lambda frame: self.received.append(
                json.loads(frame) if isinstance(frame, str) else {"type": "audio"}
            )
        )

    def sent(self, kind):
        return [message for message in self.received if message["type"] == kind]

    async def dialled(self, times=1):
        await eventually(lambda: len(self.sent("start")) == times)
        return self.sent("start")[-1]

    async def send(self, *messages):
        for message in messages:
            is_audio = isinstance(message, bytes)
            self.sockets[-1].send(message if is_audio else message.model_dump_json())
        await asyncio.sleep(0)
