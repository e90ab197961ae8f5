from argparse import Namespace

from voice_server.cli.process import prepare
from voice_server.settings import Settings


def run(args: Namespace, settings: Settings) -> None:
    prepare(settings, hosted=args.hosted)
    print("The database is up to date.")
