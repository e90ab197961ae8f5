import asyncio
import logging
import os
from subprocess import PIPE, STDOUT

import pytest


class Program:
    """A child process, read line by line."""

    def __init__(self, process):
        self._process = process
        self.lines = []

    @property
    def output(self):
        return "\n".join(self.lines)

    async def until(self, start):
        async for line in self._process.stdout:
            self.lines.append(line.decode().rstrip())
            if self.lines[-1].startswith(start):
                return
        pytest.fail(f"No line starts with {start!r}:\n{self.output}")

    async def finish(self):
        self.lines += (await self._process.stdout.read()).decode().splitlines()
        return await self._process.wait()


@pytest.fixture
async def launch():
    processes = []

    async def start(*command, cwd=None, **variables):
        process = await asyncio.create_subprocess_exec(
            *command, cwd=cwd, env=os.environ | variables, stdout=PIPE, stderr=STDOUT
        )
        processes.append(process)
        return Program(process)

    yield start
    for process in processes:
        if process.returncode is None:
            process.kill()
            await process.wait()


@pytest.fixture
def crashes(caplog):
    """Gives what has been logged as an error so far, with its trace."""
    formatter = logging.Formatter()
    return lambda: [formatter.format(r) for r in caplog.records if r.levelno >= logging.ERROR]
