"""Real processes on loopback, which can be stopped, killed and frozen."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import aiohttp
import asyncpg
import psutil

from tests.server.harness import ADMIN, eventually

ROOT = Path(__file__).parents[2]
MAIN = "from voice_server.cli.main import main; main()"
_START_S = 90


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def postgres_program(name):
    """Debian keeps PostgreSQL's server programs off PATH."""
    return shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))


def environment_for(engines, **more):
    """This shell's environment, with no setting but the stand-in engines and `more`."""
    ours = ("TUTOR_", "PORT", "DATABASE_URL", "REDIS_URL")
    others = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return others | engines.environment | {"TUTOR_ADMIN_TOKEN": ADMIN} | more


class Process:
    """`async with` starts it, waits until it is ready, and at the end kills it."""

    stop_signal = signal.SIGTERM

    def __init__(self, *command, **options):
        self.folder = Path(tempfile.mkdtemp(prefix="voice-tutor-"))
        self.command, self.options = [*command], options
        self._child = None

    async def __aenter__(self):
        try:
            self.start()
            await self.ready()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_):
        await self.kill()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self._child = subprocess.Popen(
                self.command, cwd=self.folder, stdout=log, stderr=log, **self.options
            )

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def running(self):
        return self._child is not None and self._child.poll() is None

    @property
    def usage(self):
        return psutil.Process(self._child.pid)

    async def answers(self):
        return True

    async def ready(self):
        async def answers():
            assert self.running, self.log
            with suppress(OSError, aiohttp.ClientError, asyncpg.PostgresError):
                return await self.answers()

        await eventually(answers, _START_S)

    def signal(self, number):
        self._child.send_signal(number)

    def freeze(self):
        self._signal_all(signal.SIGSTOP)

    def thaw(self):
        self._signal_all(signal.SIGCONT)

    async def exited(self, seconds=60):
        await eventually(lambda: not self.running, seconds)
        return self._child.returncode

    async def stop(self):
        self.signal(self.stop_signal)
        return await self.exited()

    async def kill(self):
        self._signal_all(signal.SIGKILL)
        await eventually(lambda: not self.running)

    def _signal_all(self, number):
        if self.running:
            self.signal(signal.SIGSTOP)  # So that it starts no child that would be missed.
            for process in (*self.usage.children(recursive=True), self.usage):
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)


class Command(Process):
    """`voice-tutor ARGUMENTS`. `prelude` is Python that runs first, to shorten a wait."""

    def __init__(self, *arguments, env=None, prelude="pass"):
        env = dict(env or os.environ) | {"PYTHONPATH": str(ROOT)}
        super().__init__(sys.executable, "-c", f"{prelude}\n{MAIN}", *arguments, env=env)


async def run(*arguments, **options):
    """Runs a command to its end, and returns its exit code and all that it printed."""
    async with Command(*arguments, **options) as command:
        return await command.exited(), command.log


class Gateway(Command):
    def __init__(self, *arguments, **options):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__("serve", "--port", str(self.port), *arguments, **options)

    async def answers(self):
        async with aiohttp.request("GET", f"{self.url}/readyz") as response:
            return response.ok

    async def metrics(self):
        return await metrics_at(self.url)


async def metrics_at(url, token=ADMIN):
    headers = {"Authorization": f"Bearer {token}"}
    async with aiohttp.request("GET", f"{url}/metrics", headers=headers) as response:
        return await response.text()


class Worker(Command):
    def __init__(self, *arguments, **options):
        super().__init__("worker", *arguments, **options)
        self._starts = 0

    def start(self):
        super().start()
        self._starts = self.log.count("The worker is ready")

    async def answers(self):
        return self.log.count("The worker is ready") > self._starts


class Postgres(Process):
    stop_signal = signal.SIGINT  # A fast shutdown, as `pg_ctl restart` makes.

    def __init__(self, *settings):
        port = free_port()
        self.url = f"postgres://tutor@127.0.0.1:{port}/postgres"
        owner = {"user": "postgres"} if os.geteuid() == 0 else {}  # It refuses to run as root.
        super().__init__(postgres_program("postgres"), "-D", "data", "-p", str(port), **owner)
        for setting in ("listen_addresses=127.0.0.1", "unix_socket_directories=", *settings):
            self.command += ["-c", setting]
        if owner:
            shutil.chown(self.folder, **owner)
        create = [postgres_program("initdb"), "data", "-Ututor", "-Atrust", "-EUTF8", "--no-sync"]
        subprocess.run(create, cwd=self.folder, check=True, capture_output=True, **owner)

    async def answers(self):
        await self.fetch("SELECT 1")
        return True

    async def fetch(self, query):
        connection = await asyncpg.connect(self.url)
        try:
            return await connection.fetch(query)
        finally:
            await connection.close()


class Listener(Process):
    """A program that is ready once its `port` is open."""

    async def answers(self):
        _, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.close()
        return True


class Redis(Listener):
    def __init__(self, certificate=None):
        self.port = free_port()
        self.url = f"{'rediss' if certificate else 'redis'}://127.0.0.1:{self.port}"
        super().__init__("redis-server", "--bind", "127.0.0.1", "--save", "")
        if certificate:
            self.command += [
                "--port",
                "0",
                "--tls-port",
                str(self.port),
                "--tls-auth-clients",
                "no",
            ]
            self.command += ["--tls-cert-file", certificate, "--tls-key-file", certificate]
        else:
            self.command += ["--port", str(self.port)]
