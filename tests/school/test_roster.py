import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.school.world import open_room
from voice_server.errors import Refusal
from voice_server.names import fold
from voice_server.school.roster import read_roster
from voice_server.school.roster_changes import compare
from voice_server.store.pupils import Pupil

PLAIN = "Name\nInés García\nTom O'Neill\n"


def names(text, encoding="utf-8"):
    return [line.name for line in read_roster(text.encode(encoding)).lines]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        "First name,Last name\nInés,García\nTom,O'Neill",
        "Surname;Forename;Notes\nGarcía;Inés;quiet, shy\nO'Neill;Tom;\n;;\n",
        "sep=;\nVorname;Name\nInés;García\nTom;O'Neill\n",
        "Nombre\tApellidos\nInés\tGarcía\nTom\tO'Neill\n",
        "Year 5, autumn,,\n,,\n,No., STUDENT_NAME \n,1, Inés  García\n\n,2,Tom\u00a0O'Neill\n",
        'Pupil\n"García, Inés"\nPupil\n"O\'Neill, Tom"\n',
        "Name,First name,Last name\nx,Inés,García\ny,Tom,O'Neill\n",
        "Name,Surname\nInés García,García\nTom,O'Neill\n",
        "Name\nIne\u0301s Garci\u0301a\nTom O'Neill\n",
    ],
)
def test_the_ways_that_spreadsheets_save_a_list_give_the_same_pupils(text):
    assert names(text) == ["Inés García", "Tom O'Neill"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_accents_survive_the_usual_encodings(encoding):
    assert names(PLAIN, encoding) == ["Inés García", "Tom O'Neill"]


def test_another_encoding_can_be_named():
    assert read_roster("Name\nОльга\n".encode("cp1251"), "cp1251").lines[0].name == "Ольга"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "add a heading"),
        ("Ana\nTom\n", "add a heading"),
        ("Name\n", "no pupils"),
        ("Name,ID\nAna,1\n,2\n", "Row 3: the name is empty"),
        ("Name\nAna Paz\n\nana páz\n", "Row 4: the same name is in row 2"),
        ("Name,ID\nAna,07\nTom,7\n", "Row 3: the same ID is in row 2"),
        ("Name,ID\nPaz, Ana,1\n", "Row 2: it has more cells"),
        ("Name,Consent\nAna,maybe\n", "Row 2: consent must be"),
        ("Name\nAna\nTotal: 1\n", "Row 3: this does not look like"),
        ("Name\n????? ??????\n", "Row 2: letters of the name were lost"),
        ('Name\n"Ana\nTom\n', "Row 2: a quotation mark"),
        ("PK\x03\x04\0\0", "not a CSV file"),
        ("Name\n" + "".join(f"Pupil {n}\n" for n in range(2000)), "at most 200"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_list_is_refused_by_row_and_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        names(text)


@given(
    st.lists(
        st.from_regex(r"Z[a-zéłЖ明\"';]{1,9} [A-Z][a-z]{1,9}", fullmatch=True),
        min_size=1,
        unique_by=fold,
    ),
    st.sampled_from(",;\t"),
)
def test_what_a_csv_writer_writes_is_read_back(written, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["Year", "Name"], *([5, n] for n in written)])

    assert names(text.getvalue()) == written


@given(st.binary(max_size=80))
def test_any_bytes_give_pupils_or_a_refusal(junk):
    try:
        assert all(fold(line.name) for line in read_roster(b"Name\n" + junk).lines)
    except Refusal as refusal:
        assert refusal.code == "bad_roster"


def test_an_id_corrects_a_spelling_but_never_hands_a_memory_to_another_child():
    pupils = [Pupil("a", "Ana Garsia", "7", "")]

    corrected = compare(read_roster(b"ID,Name\n007,Ana Garcia").lines, pupils)

    assert (corrected.new, corrected.changed()) == ([], [Pupil("a", "Ana Garcia", "7", "")])
    with pytest.raises(Refusal, match="Row 2: this ID belongs to another pupil"):
        compare(read_roster(b"ID,Name\n7,Tom Lee").lines, pupils)


async def test_only_a_good_import_adds_pupils_and_a_second_adds_no_duplicates(server):
    room = await open_room(server)

    _, preview = await room.upload(PLAIN, "?preview=true")
    refused, _ = await room.upload(PLAIN + "12345\n")
    assert ([row["status"] for row in preview["rows"]], refused) == (["new", "new"], 422)
    assert await room.names() == []

    await room.upload(PLAIN)
    _, again = await room.upload("name\nTOM ONEILL\nMei Ito\n")

    assert [card["name"] for card in again["cards"]] == ["Mei Ito"]
    assert again["absent"] == ["Inés García"]
    assert await room.names() == ["Inés García", "Mei Ito", "Tom O'Neill"]
    assert (await room.join("Tom O'Neill")).token
