"""What holds for the app's files. These need no browser."""

import re
from pathlib import Path

import voice_server

WEB = Path(voice_server.__file__).parent / "web"
FILES = [
    path
    for path in (WEB / "index.html", *(WEB / "app").rglob("*"), *(WEB / "shared").rglob("*"))
    if path.is_file()
]


def test_the_app_is_under_150_kb():
    assert sum(path.stat().st_size for path in FILES) < 150_000


def test_no_text_can_become_markup():
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write")
    assert [path.name for path in FILES if sinks.search(path.read_text("utf-8"))] == []
