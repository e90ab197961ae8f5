import csv
import io
from datetime import timedelta

import pytest

from memory.draft import Draft, digest
from memory.measures import refresh_level
from memory.profile import LevelSample, Profile
from memory.transcript import Speech, Turn
from tests.school.world import BRUNO, ok, open_room, refusal
from tests.server.harness import fact, facts
from voice_server import clock
from voice_server.store.overview import overview_columns


def profile_with(scores=(), days_ago=0, **lists):
    draft, at = Draft(Profile()), clock.now() - timedelta(days=days_ago)
    for kind, values in lists.items():
        for value in values:
            draft.put(kind, draft.new_entry(kind, value, None, at))
    draft.ledger["levels"] = [LevelSample(call=digest(""), at=at, speaking=s) for s in scores]
    draft.fields |= {"session_count": len(scores), "last_session_at": at}
    refresh_level(draft)
    return draft.finish()


async def give(room, name, profile):
    await room.server.node.stores.profiles.edit(room.cards[name]["id"], lambda *_: profile)


async def test_stats_show_a_reviewed_call_as_plain_strings(server, engines):
    learner, cricket = await server.learner("Ilka"), "I like cricket."
    engines.json_answer = facts(
        fact("pet", "a dog named Bruno", BRUNO), fact("interest", "cricket", cricket)
    )
    await server.tell(learner, BRUNO, cricket)

    stats = await server.get("/admin/stats")

    [user] = stats["users"]
    assert (stats["totals"]["sessions"], stats["next"], user["session_count"]) == (1, None, 1)
    assert user["persona_memory"] == {
        "personal_facts": {
            "likes": ["cricket"],
            "pets": ["a dog named Bruno"],
            "family": [],
            "school": [],
        },
        "coaching_history": {"common_errors": [], "words_practiced": []},
    }


async def test_minutes_spoken_add_up_over_calls(server):
    learner = await server.learner()
    spoken = Turn(role="learner", text=BRUNO, speech=Speech(seconds=90))

    for _ in range(2):
        await server.review(
            await server.node.stores.sessions.submit(
                learner.id, [spoken], ended_at=clock.now(), topic=None, request_key=None
            )
        )

    assert (await server.get("/admin/stats"))["users"][0]["minutes_spoken"] == 3


async def test_every_order_pages_through_everyone_once(server):
    room = await open_room(server, "Zoë Ray", "ana Paz", "Émile Roy", "Bo Li", "Cy Paz")
    await give(room, "Bo Li", profile_with([4.0], days_ago=3))
    await give(room, "Zoë Ray", profile_with([2.0, 2.0]))

    async def walk(query):
        page = await room.get(f"/admin/stats?limit=2&{query}")
        users = page["users"]
        while page["next"]:
            page = await room.get(f"/admin/stats?limit=2&{query}&cursor={page['next']}")
            users += page["users"]
        return [user["name"] for user in users]

    by_name = await walk("")
    assert by_name == ["ana Paz", "Bo Li", "Cy Paz", "Émile Roy", "Zoë Ray"]
    for sort, top in {"level": "Bo Li", "calls": "Zoë Ray", "last_call": "Zoë Ray"}.items():
        down = await walk(f"sort={sort}&order=desc")
        assert (down[0], sorted(down)) == (top, sorted(by_name))
        assert await walk(f"sort={sort}") == down[::-1]
    assert sorted(await walk("sort=minutes")) == sorted(by_name)
    assert await room.names("?search=roy+EMI") == ["Émile Roy"]
    assert await refusal(server, "GET", "/admin/stats?cursor=abc") == (422, "invalid_request")


@pytest.mark.parametrize(
    ("scores", "trend"),
    [
        ([2, 3, 4], None),
        ([2, 2, 2.5, 2.6], "up"),
        ([3, 3, 2, 3.1, 3], "steady"),
        ([3, 3, 2, 2], "down"),
    ],
)
def test_a_trend_needs_four_calls_and_a_real_change(scores, trend):
    assert overview_columns(profile_with(scores))["overview"]["trend"] == trend


async def test_the_csv_holds_everyone_and_no_formula(server, monkeypatch):
    monkeypatch.setattr("voice_server.api.stats._CSV_ROWS_AT_ONCE", 2)
    room = await open_room(server, "=SUM(A1)", "Bo;@cmd", "Inés")
    await give(room, "Inés", profile_with(like=["+cricket"], pet=['a dog, "Bruno"']))

    text = await ok(server, "GET", "/admin/stats.csv", token=room.token)

    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    assert [row["Name"] for row in rows] == ["Bo;'@cmd", "Inés", "'=SUM(A1)"]
    assert (rows[1]["Likes"], rows[1]["Pets"]) == ("'+cricket", 'a dog, "Bruno"')


async def test_the_next_lesson_names_shared_needs_and_who_is_quiet(server):
    room = await open_room(server, "Ana", "Bo", "Cy")
    await give(room, "Ana", profile_with(weakness=["plurals", "articles"], word=["brave"]))
    await give(room, "Bo", profile_with(days_ago=9, weakness=["plurals"], word=["brave"]))

    plan = await room.get(f"{room.path}/next-lesson")

    def shared(key):
        return [(each["value"], [pupil["name"] for pupil in each["pupils"]]) for each in plan[key]]

    assert shared("weaknesses") == [("plurals", ["Ana", "Bo"]), ("articles", ["Ana"])]
    assert shared("words_due") == [("brave", ["Ana", "Bo"])]
    assert [pupil["name"] for pupil in plan["quiet"]] == ["Bo", "Cy"]
