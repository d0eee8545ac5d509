import csv
import io
import re
from pathlib import Path
from zipfile import ZipFile

import duckdb
import pytest

from tests.support.client import Client, refused
from tests.support.stack import ROOT

TABLES = ("games", "moves", "results", "rating_changes")


def rows(folder, table):
    with Path(folder, f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def export(terminal, monkeypatch):
    def run(platform, *more, folder="tables", status=0):
        monkeypatch.setenv("WYPS_DATABASE_URL", platform.database)
        return terminal("export", folder, *more, status=status)

    return run


def test_the_tables_say_what_the_api_says(club, export):
    export(club)
    api, games = Client(club.url), {row["game"]: row for row in rows("tables", "games")}
    shown = [game for game in api.read_all("/games") if game["started_at"]]
    assert set(games) == {game["id"] for game in shown}
    moves, results = rows("tables", "moves"), rows("tables", "results")
    for game in shown:
        row = games[game["id"]]
        for field in ("black", "white", "winner", "reason", "variant", "tournament", "status"):
            assert row[field] == (game[field] or "")
        assert bool(row["tournament_name"]) == bool(game["tournament"])
        own = [move for move in moves if move["game"] == game["id"]]
        assert [move["move"] for move in own] == game["moves"]
        listed = api.read(f"/games/{game['id']}/moves")["items"] if own else []
        for move, told in zip(own, listed, strict=True):
            assert (int(move["ply"]), move["player"]) == (told["ply"], game[told["colour"]])
            assert (move["rack"], move["drawn"]) == (told["rack"], told["drawn"])
            assert (
                dict(zip(move["placed_cells"].split(), move["placed"], strict=True))
                == told["placed"]
            )
            assert move["turned_cells"].split() == told["turned"]
            assert int(move["spent_ms"]) == round(told["spent"] * 1000)
        winners = [r["colour"] for r in results if (r["game"], r["points"]) == (game["id"], "1")]
        assert winners == [game["winner"]] * bool(game["winner"])
    ((changes,),) = club.sql("SELECT count(*) FROM events WHERE stream LIKE 'rating/%'")
    assert len(rows("tables", "rating_changes")) == changes


def test_ratings_are_those_that_the_players_had_when_the_game_started(club, export):
    export(club)
    changes = sorted(rows("tables", "rating_changes"), key=lambda row: int(row["version"]))
    seen = set()
    for game in rows("tables", "games"):
        for colour in ("black", "white"):
            own = (game[f"{colour}_id"], game["variant"])
            earlier = [
                change["rating_after"]
                for change in changes
                if (change["player_id"], change["variant"]) == own
                if change["time"] <= game["started_at"]
            ]
            assert game[f"{colour}_rating"] == ["1500.0", *earlier][-1] or "bot-" in own[0]
            seen.add(game[f"{colour}_rating"])
    assert len(seen) > 3


@pytest.mark.slow
def test_a_mirror_gives_the_same_files_as_the_store(club, export, terminal):
    export(club)
    terminal("monitor", club.url, "--state", "mirror", "--once")
    terminal("export", "mirrored", "--state", "mirror")
    for table in TABLES:
        assert rows("mirrored", table) == rows("tables", table)


@pytest.mark.parametrize("kind", ["tournament", "league"])
def test_a_competition_is_filtered_and_downloads_as_the_same_tables(club, export, kind):
    export(club, folder="all")
    id = next(row[kind] for row in rows("all", "games") if row[kind])
    export(club, "--competition", id)
    due = {row["game"] for row in rows("all", "games") if row[kind] == id}
    packed = ZipFile(io.BytesIO(Client(club.url).get(f"/{kind}s/{id}/tables.zip").content))
    for table in TABLES:
        own = [row for row in rows("all", table) if row["game"] in due]
        assert sorted(rows("tables", table), key=str) == sorted(own, key=str)
        text = packed.read(f"{table}.csv").decode("utf-8-sig")
        assert text.encode() == Path(f"tables/{table}.csv").read_bytes()
    refused(Client(club.url).get(f"/{kind}s/nothing/tables.zip"), 404)


def test_dates_include_both_days_and_bad_options_leave_the_tables_alone(club, export):
    export(club)
    every = rows("tables", "games")
    day = every[0]["started_at"][:10]
    export(club, "--since", day, "--until", day, folder="day")
    assert rows("day", "games") == [row for row in every if row["started_at"].startswith(day)]
    assert "games.csv: 0 rows" in export(club, "--until", "2001-01-01", folder="day")
    assert "games.csv: 0 rows" in export(club, "--since", "2999-01-01", folder="day")
    for options, cause in (
        (("--since", "01/02/2026"), "is not a date"),
        (("--since", "2026-02-02", "--until", "2026-02-01"), "later than"),
        (("--competition", "nothing"), "no tournament, league or series"),
        (("--state", "nowhere"), "holds no mirror"),
    ):
        assert cause in export(club, *options, status=2)
    assert rows("tables", "games") == every
    assert len(list(Path("tables").iterdir())) == len(TABLES)


@pytest.mark.parametrize(
    ("name", "written"), [("=1+1", "'=1+1"), ("'@a", "''@a"), ('Zoë, "Z";=A1', 'Zoë, "Z";=A1')]
)
def test_a_name_stays_text(operator, export, name, written):
    operator.play(1)
    ((id, old),) = operator.sql(
        "SELECT id, name FROM players, games WHERE id IN (black, white) AND id !~ '-' LIMIT 1"
    )
    operator.sql("UPDATE players SET name = %s WHERE id = %s", name, id)
    export(operator)
    operator.sql("UPDATE players SET name = %s WHERE id = %s", old, id)
    for table in TABLES[1:]:
        assert {row["player"] for row in rows("tables", table) if row["player_id"] == id} == {
            written
        }


def test_the_guides_queries_run_and_agree_with_a_recount(club, export):
    export(club)
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/auditing.md").read_text(), re.DOTALL)
    with duckdb.connect() as database:
        colours, words, upsets, peaks = (database.sql(query).fetchall() for query in queries)
    decided = [game for game in rows("tables", "games") if game["winner"] and game["plies"] != "0"]
    assert sum(row[2] for row in colours) == len(decided)
    word, played, _ = words[0]
    assert played == sum(move["word"] == word for move in rows("tables", "moves"))
    wins = [row for row in rows("tables", "results") if row["result"] == "won"]
    gap = max(float(row["opponent_rating"]) - float(row["rating"]) for row in wins)
    assert upsets[0][-1] == pytest.approx(gap, abs=0.51)
    assert peaks[0][2] == max(float(r["rating_after"]) for r in rows("tables", "rating_changes"))
