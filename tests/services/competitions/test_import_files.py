"""Reading files of past results, with no server."""

import io
import random
from datetime import date, datetime

import pytest
from openpyxl import Workbook

from tests.support.decisions import START
from tests.support.on_paper import OnPaper
from wyps._services.competitions.imports import decide, reading
from wyps._services.competitions.tournaments import entries, exports
from wyps._services.competitions.tournaments.scores import scores_of
from wyps._services.competitions.tournaments.standings import standings
from wyps._services.competitions.tournaments.state import begin, evolve
from wyps._services.core.refusals import Invalid
from wyps._services.core.tables.table import Unclear
from wyps._services.players import lookalikes

RESULTS = """date,black,white,result
2019-03-14,Zoë,Pat,1-0
2019-03-14,Kim,Zoë,0-1
2019-03-21,Pat,Kim,1-0
"""
TRF = "".join(
    [
        "012 Spring cup\n042 14.03.2019\n",
        *(
            f"001 {n:>4}      {name:<33} 1700{'':28} 0.0    0{rounds}\n"
            for n, name, rounds in [
                (1, "Doyle, Pat", "     2 w 1  0000 - U"),
                (2, "Lee, Kim", "     1 b 0     3 - +"),
                (3, "Roe, Al", "  0000 - U     2 - -"),
            ]
        ),
    ]
)


def imported(data, **options):
    data = data if isinstance(data, bytes) else data.encode()
    request = reading.request_for(data, "director", variant="standard", size=7, **options)
    names = [person.name for person in request.past.people]
    facts = decide.imported("id", request.past, names, request.wishes, START)
    return evolve(begin("id", facts.created, START), facts.results, START), facts.warnings


def points(data, **options):
    return {row.player: row.points for row in standings(imported(data, **options)[0])}


def table_of(tournament):
    names = {player: player for player in tournament.entrants}
    return exports.Table(tournament, "Cup", names, standings(tournament), scores_of(tournament))


def played_out(seed, format, players, **terms):
    chance, cup = random.Random(seed), OnPaper(format, players, **terms).start()
    while not cup.state.is_over:
        for game in cup.state.unfinished():
            cup.record(game, chance.choice(["black", "white"]), played=chance.random() > 0.15)
        if format == "swiss" and chance.random() < 0.3:
            cup.apply(entries.withdraw(cup.state, chance.choice(cup.state.active())))
        cup.advance()
    return cup.state


@pytest.mark.parametrize("write", [exports.as_trf, exports.as_csv, exports.as_xlsx])
@pytest.mark.parametrize(
    ("format", "players", "terms"),
    [
        ("swiss", 9, {"rounds": 4}),
        ("swiss", 4, {"rounds": 3, "tiebreaks": ("wins", "sonneborn-berger")}),
        ("round-robin", 5, {"cycles": 2}),
        ("round-robin", 6, {"rounds": 3}),
        ("round-robin", 4, {"tiebreaks": ()}),
        ("knockout", 6, {}),
        ("knockout", 5, {"best_of": 3}),
        ("knockout", 2, {"best_of": 5}),
    ],
)
def test_what_is_exported_imports_to_the_same_table(write, format, players, terms):
    for seed in range(4):
        original = table_of(played_out(seed, format, players, **terms))
        # On paper everything happens in 1970.
        again = table_of(imported(write(original), date=date(2020, 1, 1))[0])
        assert again.rows == original.rows
        assert exports.as_csv(again) == exports.as_csv(original)


@pytest.mark.parametrize(
    "text",
    [
        RESULTS,
        "Datum;Weiß;Schwarz;Ergebnis\n14.3.19;Pat;Zoë;0:1\n;Zoë;Kim;1:0\n21.3.19;Kim;Pat;0:1\n",
        "Date,Winner,Loser\n3/14/2019,Zoë,Pat\n3/14/2019,zoë,Kim\n3/21/2019,Pat,Kim\n",
        "Club night\n\nRound,Date,Black,White,Winner\n1,14 March 2019,Zoë,Pat,Zoë\n"
        '2,"Mar 14, 2019",Kim,Zoë,White\n3,2019-03-21 19:30,Pat,Kim,B\n',
    ],
)
def test_a_list_of_games_reads_as_people_write_it(text):
    tournament, _ = imported(text)
    assert points(text) == {"Zoë": 2, "Pat": 1, "Kim": 0}
    assert (tournament.terms.format, len(tournament.rounds)) == ("round-robin", 3)
    days = [time // 86_400_000 for time in (tournament.created_at, tournament.last_day)]
    assert days == [(date(2019, 3, day) - date(1970, 1, 1)).days for day in (14, 21)]


def test_a_workbook_with_real_dates_has_the_fingerprint_of_its_csv():
    book, file = Workbook(), io.BytesIO()
    for number, line in enumerate(RESULTS.splitlines()):
        day, *rest = line.split(",")
        book.active.append([datetime.fromisoformat(day) if number else day, *rest])
    book.save(file)
    prints = {
        reading.request_for(data, "", variant="standard", size=7).past.fingerprint()
        for data in (file.getvalue(), RESULTS.encode("utf-16"), RESULTS.encode())
    }
    assert len(prints) == 1


def test_a_trf_keeps_its_byes_forfeits_and_date():
    tournament, warnings = imported(TRF)
    table = [(row.player, row.points, row.games) for row in standings(tournament)]
    assert sorted(table) == [("Doyle, Pat", 2, 1), ("Lee, Kim", 1, 1), ("Roe, Al", 1, 0)]
    assert tournament.created_at == 1_552_564_800_000
    assert warnings == ("It is read as a swiss, by its games. Choose the `format` if it was not.",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *(
            (RESULTS.replace("0-1", draw), "row 3: .* is a draw")
            for draw in ("½-½", "0.5-0.5", "=")
        ),
        (TRF.replace("w 1", "w =").replace("b 0", "b ="), "line 3, player 1: round 1 .* a draw"),
        (TRF.replace("1  0000 - U", "1  0000 - H"), "line 3, .* half-point bye"),
        ("line,player,round 1\n1,Al,2b=\n2,Bo,1w=\n", "row 2: .* is a draw"),
        ("line,player,round 1\n1,Al,2b*\n2,Bo,1w*\n", "row 2: .* no result yet"),
        ("line,player,round 1\n1,Al,2b1\n2,Bo,1w1\n", "row 2: .* disagrees"),
        (RESULTS.replace("0-1", ""), "row 3: it has no result"),
        (RESULTS.replace("0-1", "Al"), "row 3: .* is no result"),
        (RESULTS.replace("Kim,Zoë", "Kim,KIM"), "row 3: .* both players"),
        (RESULTS.replace("03-21", "02-30"), "row 4: .* is no date"),
        (RESULTS.replace("2019", "2060"), "still to come"),
        ("round,black,white,result\n1,Al,Bo,1-0\n1,Al,Cy,1-0\n", "row 3: .* round 1 already"),
        ("winner,loser\n" + "Al,Bo\n" * 201, "201 rounds, and the limit is 200"),
        ("name,rating\nAl,1500\n", "no row is a header"),
    ],
)
def test_a_bad_file_is_refused_by_its_row(text, words):
    with pytest.raises(Invalid, match=words):
        imported(text)


def test_an_open_order_of_day_and_month_is_asked_for():
    text = "date,winner,loser\n03/04/2019,Al,Bo\n"
    with pytest.raises(Unclear, match=r"row 2: .* 2019-04-03 .* 2019-03-04") as caught:
        imported(text)
    assert caught.value.setting == "date_order"
    assert imported(text, date_order="mdy")[0].created_at == 1_551_700_800_000


def test_similar_names_are_offered_whatever_their_order_accents_or_initials():
    accounts = ["Zoë Müller", "Pat Doyle", "Kim Doyle"]
    assert lookalikes.among(accounts, ["MULLER, Zoe", "P. Doyle", "Kim Doyl", "Al Doyle"]) == {
        "MULLER, Zoe": ["Zoë Müller"],
        "P. Doyle": ["Pat Doyle"],
        "Kim Doyl": ["Kim Doyle"],
        "Al Doyle": [],
    }
