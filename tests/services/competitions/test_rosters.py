import io
import secrets
import zipfile

import openpyxl
import psycopg
import pytest

from tests.support.client import PASSWORD, Client, at_once, ok, refused
from tests.support.organiser import Cup
from wyps._services.competitions.rosters import reading
from wyps._services.core.refusals import Invalid, TooLarge
from wyps._services.players import commands as accounts

CLUB = [("Zoë Müller", 1850), ("O\u2019Neil, Pat", None), ("Šimon", 900)]


def read(data):
    return [(listing.name, listing.rating) for listing in reading.read(data).listings]


def workbook(*rows, notes_first=False):
    book = openpyxl.Workbook()
    sheet = book.create_sheet() if notes_first else book.active
    for row in rows:
        sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize(
    "text",
    [
        'name,rating\nZoë Müller,1850\n"O\u2019Neil, Pat",\nŠimon,900',
        "Rating;Club;PLAYER\r\n1.850;A, B;Zoë Müller\r\n"
        "-;;O\u2019Neil, Pat\r\n899,6;;Šimon\r\n;;\r\n",
        "Spring cup, 2027\r\r Name \tRATING\r Zoë \u00a0Müller \t 1 850 \r\t\r"
        "O\u2019Neil, Pat\rŠimon\t900.0\r",
        'sep=,\nName:,Spring cup\n\n#, Name, Rating\n1, Zoë Müller, "1,850"\n'
        '2, "O\u2019Neil, Pat", n/a\n#,name,rating\n3, Šimon, 900\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text, encoding):
    assert read(text.encode(encoding)) == CLUB


@pytest.mark.parametrize("notes_first", [False, True])
def test_a_workbook_reads_like_the_csv(notes_first):
    rows = [
        ["Spring cup"],
        [],
        [None, "Player", "Town", "rating"],
        [None, " Zoë Müller", "Ulm", 1850.125],
    ]
    rows += [[], [None, "O\u2019Neil, Pat"], [None, "Šimon", None, "900"]]
    assert read(workbook(*rows, notes_first=notes_first)) == CLUB


def test_a_single_column_keeps_its_commas_and_an_exports_guard_comes_off():
    assert read("name\nMüller, Zoë\n'=1+1\n".encode()) == [("Müller, Zoë", None), ("=1+1", None)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            b"Cup\n\nname,rating\nAda,1500\n\nBob,strong\n",
            "row 6: the rating 'strong' is not a number",
        ),
        (b"name,rating\nAda,-5\n", "row 2: the rating '-5'"),
        (b"name,rating\nAda,15000\n", "row 2: the rating '15000'"),
        (b"name,rating\n,1500\n", "row 2: it has no name"),
        (b"name\nAda\nBob\nADA\n", "row 4: Ada is in row 2 already"),
        (b"rating,name\n1500,Neil, Pat\n", "row 2: it has more cells than the header"),
        (b"name\nAda,1500\n", "row 2: 'Ada,1500' looks like two cells"),
        (b'name,club\nAda,"open\nBob,x\n', "row 2: a quote opens here and never closes"),
        (b"name\nAda\nB\0b is here with a long name\n", "row 3: a name cannot hold"),
        (b"name\nAd\x81\n", "not in UTF-8.*choose the `encoding`"),
        (b"name,Name\nAda,Bob\n", "row 1: two columns are called name"),
        (b"Ada,1500\n", "needs a header row"),
        (b"", "needs a header row"),
        (b"name,rating\n", "no player below the header"),
        (b"name\n" + b"\n" * 10_000 + b"Ada\n", "more than 10000 rows"),
        (b"PK\x03\x04 damaged", "not an xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "old .xls file"),
        (workbook(["name"], [], ["Ada"], ["=A3"]), "row 4: the formula '=A3' has no value"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_row(data, cause):
    with pytest.raises(Invalid, match=cause):
        reading.read(data)


def test_a_workbook_that_unpacks_to_too_much_is_refused():
    file = io.BytesIO(workbook(["name"], ["Ada"]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 30_000_000)
    with pytest.raises(TooLarge, match="20 MiB"):
        reading.read(file.getvalue())


def upload(cup, text, tail=""):
    return cup.director.request("POST", f"{cup.path}/roster{tail}", data=text.encode())


@pytest.fixture
def zoe():
    return f"Zoë Müller {secrets.token_hex(3)}"


def test_a_roster_enters_everyone_once_and_seeds_by_its_ratings(stack, ada, zoe):
    cup = Cup(stack, "knockout")
    text = f"name;rating\n{ada.name.upper()};\n{zoe};2100\nbot-club;100\n"
    answers = [ok(answer) for answer in at_once(*[lambda: upload(cup, text)] * 3)]
    assert sorted([claim["name"] for claim in answer["claims"]] for answer in answers) == [
        [],
        [],
        [zoe],
    ]
    entrants = [(entrant["name"], entrant["rating"]) for entrant in cup.now()["entrants"]]
    assert entrants == [(ada.name, 1500), (zoe, 2100), ("bot-club", 100)]
    assert "claim" not in cup.director.get(cup.path).text

    (notice,) = ada.read("/inbox")["items"]
    assert notice["text"] == f"{cup.director.name} has entered you in Cup. You may withdraw."
    ok(ada.post(f"{cup.path}/withdraw"))
    assert len(ok(upload(cup, text))["entrants"]) == 2
    assert pairings_of(cup.start()) == [(zoe, "bot-club")]


def pairings_of(cup):
    return [(p["black"], p["white"]) for p in cup.running()]


def test_a_bad_row_or_a_full_field_imports_nothing(stack, api, zoe):
    cup = Cup(stack, "swiss", 1, max_players=2)
    assert "row 3" in refused(upload(cup, f"name\n{zoe}\nbot-nobody\n"), 422)
    assert "limited to 2" in refused(upload(cup, f"name\n{zoe}\nbot-club\n"), 409)
    refused(upload(cup, "x" * 3_000_000), 413)
    refused(api.get(f"/players/{zoe}"), 404)
    assert len(cup.now()["entrants"]) == 1


def test_a_claim_link_works_once_and_only_its_director_can_reissue_it(stack, api, zoe):
    cup, rival = Cup(stack, "swiss"), Cup(stack, "swiss")
    (lost,) = ok(upload(cup, f"name\n{zoe}"))["claims"]
    assert lost["link"] == f"{stack.url}/claim#{lost['code']}"
    refused(api.post("/tokens", name=zoe, password=""), 401)
    assert ok(upload(rival, f"name\n{zoe}"))["claims"] == ok(rival.direct("claims"))["claims"] == []
    refused(rival.direct("claims", player=zoe), 409)

    (new,) = ok(cup.direct("claims", player=zoe))["claims"]
    refused(api.post("/claim", code=lost["code"], password=PASSWORD), 422)
    refused(api.post("/reset", code=new["code"], password=PASSWORD), 422)
    session = ok(api.post("/claim", code=new["code"], password=PASSWORD))
    assert Client(stack.url, session["token"]).read("/me")["name"] == zoe
    refused(api.post("/claim", code=new["code"], password="another password"), 422)
    assert "has been claimed" in refused(cup.direct("claims", player=zoe), 409)


def test_someone_entered_by_a_roster_has_no_game_rated_until_they_move(stack, ada):
    cup = Cup(stack, "round-robin", 1)
    ok(upload(cup, f"name,rating\n{ada.name},1000"))
    (pairing,) = cup.start().running()
    cup.players[0].move(cup.game(pairing))
    ok(cup.direct(f"games/{pairing['game']}/ruling", winner="black", reason="to harm a rating"))
    assert cup.now()["status"] == "finished"
    assert ada.read("/me")["ratings"]["standard"]["games"] == 0


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Name;Role\nAnn;Player;\nBob;Captain;\n", [("Ann", None), ("Bob", None)]),
        ("Name:,Spring cup\nplayer,club\nAnn,Ulm\n", [("Ann", None)]),
        (
            "Name,Rating (Elo)\nAnn,1.850E+03\nBob,NaN\nTotal,1850\n,\n",
            [("Ann", 1850), ("Bob", None)],
        ),
        ("Elo\tPlayer name\n\uff11\uff18\uff15\uff10\tAnn\n", [("Ann", 1850)]),
    ],
)
def test_the_header_is_told_from_titles_data_and_totals(text, listed):
    assert read(text.encode()) == listed


def test_an_unclear_file_names_the_query_that_settles_it(stack, zoe):
    cup = Cup(stack, "swiss")
    text = f"Wer;Zusatz;Zahl\n{zoe};jr;1850\n"
    asked = upload(cup, text, "/preview")
    assert "`name`" in refused(asked, 422)
    assert asked.json()["setting"] == "name"
    assert asked.json()["layout"]["columns"] == ["Wer", "Zusatz", "Zahl"]
    preview = ok(upload(cup, text, "/preview?name=Wer&name=zusatz"))
    assert "'Zahl'" in preview["warnings"][0]
    assert (preview["layout"]["name"], preview["layout"]["rating"]) == (["Wer", "Zusatz"], None)
    (entrant,) = ok(upload(cup, text, "?name=Wer&name=Zusatz&rating=Zahl"))["entrants"]
    assert (entrant["name"], entrant["rating"]) == (f"{zoe} jr", 1850)


def test_a_name_with_a_slash_has_a_page_and_signs_in_as_it_was_written(stack, api, zoe):
    (claim,) = ok(upload(Cup(stack, "swiss"), f"name\nRavi A/L {zoe}"))["claims"]
    assert api.read(f"/players/{claim['name']}")["name"] == f"Ravi A\u2215L {zoe}"
    ok(api.post("/claim", code=claim["code"], password=PASSWORD))
    assert api.post("/tokens", name=f"Ravi A/L {zoe}", password=PASSWORD).ok


def test_a_roster_past_the_cap_is_refused_before_any_account_is_made(stack, zoe):
    cup, text = Cup(stack, "swiss"), "name\n" + "".join(f"{zoe} {n}\n" for n in range(600))
    with psycopg.connect(stack.database_url) as other:
        # Making the first account would wait for this transaction, which holds its name.
        accounts.register(other, f"{zoe} 0")
        assert "512" in refused(upload(cup, text), 409)
        other.rollback()
