"""Reads the command line. Each command's module is imported only when it is run."""

import argparse
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from pydantic_settings import SettingsError

from memory.topics import BadTopics
from voice_server.engines.protocols import EngineError
from voice_server.errors import Refusal, SetupError
from voice_server.lesson.material import BadMaterial
from voice_server.settings import Settings


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("voice-tutor", description="Spoken English lessons.")
    parser.add_argument("--version", action="version", version=version("voice-tutor"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", help="run the gateway, REST, the pages and a worker")
    serve.add_argument("--host", help="default: 127.0.0.1, or every address with --lan")
    serve.add_argument("--lan", action="store_true", help="serve HTTPS to phones on this network")
    serve.add_argument("--port", type=int, help="default: PORT, or 8000")
    serve.add_argument("--no-worker", action="store_true", help="leave reviews to others")

    worker = commands.add_parser("worker", help="run reviews only")
    migrate = commands.add_parser("migrate", help="bring the database up to date, and stop")
    for command in (serve, worker, migrate):
        command.add_argument(
            "--hosted",
            action="store_true",
            help="the disk is thrown away: refuse the embedded database, print no token, log JSON",
        )

    copy = commands.add_parser("copy", help="copy the database into an empty one")
    copy.add_argument("target", metavar="URL", help="postgres://… or sqlite:///PATH")

    call = commands.add_parser("call", help="place a call from audio files, one turn each")
    call.add_argument("files", nargs="+", type=Path, metavar="FILE")
    call.add_argument("--topic", help="a topic card's id, or any subject")
    call.add_argument("--save", type=Path, metavar="WAV", help="write the tutor's speech to a file")

    load = commands.add_parser("load", help="load test a running server with real audio")
    load.add_argument("files", nargs="*", type=Path, metavar="FILE", help="default: a sample")
    load.add_argument("--calls", type=_positive, required=True, help="how many at once")
    load.add_argument("--turns", type=_positive, default=3, help="in each call (default: 3)")
    load.add_argument("--every", type=_positive, default=14, help="seconds between turns")
    load.add_argument("--json", action="store_true", help="print JSON, not a table")

    for command in (call, load):
        command.add_argument("--url", help="default: the server on this machine")
        command.add_argument("--token", help="default: TUTOR_ADMIN_TOKEN, or this install's own")

    commands.add_parser("doctor", help="check settings, stores and engines")
    commands.add_parser("token", help="replace the generated admin token, and print the new one")
    return parser


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as invalid:
        raise SetupError("\n".join(map(_name_setting, invalid.errors()))) from None
    except SettingsError as error:
        raise SetupError(f"A setting that takes JSON holds something else: {error}.") from None


def _name_setting(problem: ErrorDetails) -> str:
    message = problem["msg"].removeprefix("Value error, ")
    if not problem["loc"]:
        return message
    field = str(problem["loc"][0])
    return f"{field if field.isupper() else 'TUTOR_' + field.upper()}: {message}"


def main() -> None:
    args = _parser().parse_args()
    try:
        import_module(f"voice_server.cli.{args.command}").run(args, read_settings())
    except (SetupError, EngineError, Refusal, BadTopics, BadMaterial) as error:
        sys.exit(f"voice-tutor: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
