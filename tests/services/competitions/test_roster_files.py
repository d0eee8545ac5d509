"""Rosters as clubs, forms and spreadsheets save them."""

import io
import zipfile

import openpyxl
import pytest

from tests.support.stack import ROOT
from wyps._services.competitions.rosters.reading import Choices, read
from wyps._services.core.refusals import Invalid
from wyps._services.core.tables.table import Unclear

FILES = ROOT / "tests" / "services" / "data"
ANN = {"Ann Abel": 1850}


def players(data, **choices):
    roster = read(data.encode() if isinstance(data, str) else data, Choices(**choices))
    return {listing.name: listing.rating for listing in roster.listings}


def setting_asked(data, **choices):
    with pytest.raises(Unclear) as refusal:
        players(data, **choices)
    assert f"`{refusal.value.setting}`" in str(refusal.value)
    return refusal.value.setting


def workbook(active=0, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.active = active
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("file", "listed", "warned"),
    [
        ("rtg.csv", {"Ann Abel": 1200, "Bo Berg": 1400, "Cy Cole": 2100, "Di Dunn": 2300}, []),
        ("name-vorname.csv", {"Anna Abel": 1850, "Bodo Berg": 1600}, []),
        ("first-last.csv", {"Ann Abel": 1850, "Bo Berg": 1600}, []),
        ("footer.csv", {"Ann Abel": 1200, "Bo Berg": 1400}, ["Row 7"]),
        ("slash.csv", {"Ravi A\u2215L Kumar": 1500, "Bo Berg": 1400}, ["slash"]),
        ("windows-1250.csv", {"Jiří Dvořák": 1850, "Šárka Černá": 1600}, ["windows-1250"]),
        ("windows-1251.csv", {"Иван Петров": 1850, "Ольга Смирнова": 1600}, ["windows-1251"]),
        ("two-sheets.xlsx", {"Ann Abel": 1850, "Bo Berg": 1600}, ["sheet", "hidden"]),
    ],
)
def test_the_sample_files(file, listed, warned):
    data = (FILES / f"roster-{file}").read_bytes()
    assert players(data) == listed
    for part, warning in zip(warned, read(data).warnings, strict=True):
        assert part in warning


@pytest.mark.parametrize(
    "text",
    [
        "Nom;Prénom;Elo\nAbel;Ann;1850",
        "Nombre;Apellidos;Elo FIDE\nAnn;Abel;1850",
        "Cognome;Nome;Elo\nAbel;Ann;1850",
        "Lp.;Nazwisko;Imię;Rating\n1;Abel;Ann;1850",
        "Фамилия;Имя;Рейтинг\nAbel;Ann;1850",
        "Teilnehmer\nNr;Spieler;DWZ\n1;Ann Abel;1850-45",
        "Name;Vorname;Elo\nAnn Abel;Ann;1850",
        "Name,First name,Last name,Rating\nAnn Abel,Ann,Abel,1850",
        "Id,Name,First Name,Last Name,Rating\n1,,Ann,Abel,1850",
        "Timestamp,What is your full name?,Your current rating (if any)\n1/2/2026,Ann Abel,1850",
        "Name,Rating,Last\nAnn Abel,1850,2026-01-02",
        "Player,First name,Rating\nAnn Abel,Annabel,1850",
        "Name|Rating change|Club rating\nAnn Abel|12|1850",
    ],
)
def test_the_usual_headers(text):
    assert players(text) == ANN


@pytest.mark.parametrize(
    ("text", "setting", "choice"),
    [
        ("Who,Rating\nAnn Abel,1850", "name", ["who"]),
        ("Surname,Called,Rating\nAbel,Ann,1850", "name", ["Called", "Surname"]),
        ("Name,Name,Elo\nx,Ann Abel,1850", "name", ["Name (column 2)"]),
        (
            "Name,First name,Last name,Elo\nAnonymous,Ann,Abel,1850",
            "name",
            ["First name", "Last name"],
        ),
        ("Name,Blitz rating,Rapid rating\nAnn Abel,1,1850", "rating", "Rapid rating"),
    ],
)
def test_unclear_columns_are_asked_for(text, setting, choice):
    assert setting_asked(text) == setting
    assert players(text, **{setting: choice}) == ANN


def test_a_choice_that_fits_nothing_is_asked_for_again():
    text = "Name,Rating\nAnn Ábel,1850".encode("cp1252")
    assert setting_asked(text, name=["Who"]) == "name"
    assert setting_asked(text, rating="Elo") == "rating"
    for encoding in ("utf-8", "klingon", "hex", "unicode_escape"):
        assert setting_asked(text, encoding=encoding) == "encoding"
    assert players(text, rating="") == {"Ann Ábel": None}


WESTERN = (
    "Søren Ærø,Hélène Barrière,José Muñoz,João Gonçalves,Håkan Åberg,Þórður Guðmundsson,"
    "Niccolò Forlì,Tõnu Jääskeläinen,Inês Simões,Jörg Weiß,Bjørn Bøe,Loïc Benoît,Seán Ó Sé,"
    "Noël Lebœuf,Núria Ibáñez,Èric,Miloš,Thaís Araújo,Gaëlle Dell\u2019Orto"
)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(("cp1252", name) for name in [*WESTERN.split(","), WESTERN]),
        ("cp1250", "Łukasz Wałęsa,Kamiński"),
        ("cp1250", "Gergő Szűcs,Kovač,Ondřej"),
        ("mac_roman", "Zoë Müller,René,María García"),
        ("cp1251", "Олексій Їжак"),
    ],
)
def test_a_code_page_is_found_and_named(encoding, names):
    data = "\n".join(["Name", *names.split(",")]).encode(encoding)
    assert list(players(data)) == names.split(",")
    assert "does not name its encoding" in read(data).warnings[0]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1250", "Petrović"), ("mac_roman", "Raúl"), ("cp1254", "Şahin"), ("gbk", "王小明")],
)
def test_a_doubtful_code_page_is_asked_for_only_if_it_matters(encoding, name):
    data = f"Name\n{name}".encode(encoding)
    assert setting_asked(data) == "encoding"
    assert players(data, encoding=encoding) == {name: None}
    assert players(f"Name;Note\nAnn;{name}".encode(encoding)) == {"Ann": None}


@pytest.mark.parametrize(
    "footer",
    [
        *("\nMore about this event is on the club site,,", "Exported 2026-01-02,,", "Page 1 of 1"),
        *("Total: 1,,", ",Average,1850", "https://club.example/list", ",,\nStand: 1.2.2026\nSumme"),
    ],
)
def test_a_footer_is_left_out_and_named(footer):
    data = f"Name,Club,Rating\nAnn Abel,Ulm,1850\n{footer}".encode()
    assert players(data) == ANN
    assert "left out" in read(data).warnings[0]


def test_odd_names_are_not_taken_for_a_footer_and_a_list_of_only_notes_says_so():
    names = [f"{name} <img src=x>&\"' ab12" for name in ("Ada", "Bruno")]
    assert [each.name for each in read("\n".join(["Name", *names]).encode()).listings] == names
    with pytest.raises(Invalid, match="Row 2 is no player, and was left out: 'Entries are"):
        read(b"Name\nEntries are still to come.")


def test_a_list_copied_from_a_chat_loses_its_fence():
    assert players("```csv\nName,Rating\nAnn Abel,1850\n```") == ANN


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("Vorname;Name\nAnn;Abel\nBo;", "Row 3 has only part of a name"),
        ("Name\nAnn\n<b>Bo</b>", "Row 3 looks garbled"),
        ("Name\nÅsa SÃO\nZoë Müller".replace("ë", "Ã«"), "Row 3 looks garbled"),
    ],
)
def test_a_name_that_looks_wrong_is_pointed_out(text, warned):
    assert read(text.encode()).warnings[0].startswith(warned)


def test_a_long_name_in_the_last_row_is_no_footer():
    assert len(players("Name,Rating\nAnn,1850\n\nMaría de los Ángeles de la Torre,")) == 2


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Name,Club,Elo\nAnn,Ulm,1\nAnn,Bonn,2", {"Ann (Ulm)": 1, "Ann (Bonn)": 2}),
        ("Name,Email,Elo\nAnn,z@x.example,1\nAnn,a@x.example,2", {"Ann (2)": 1, "Ann (1)": 2}),
    ],
)
def test_namesakes_are_told_apart_without_showing_what_is_private(text, listed):
    assert players(text) == listed


@pytest.mark.parametrize(
    "text",
    [
        "No.,Name,Club,Elo\n1,Ann,Ulm,1\n2,Ann,Ulm,2",
        "Timestamp,Name\n10:01,Ann\n10:02,Ann",
        "Name,E-mail,Remark\nAnn,a@x.example,\nAnn,a@x.example,again",
    ],
)
def test_one_person_listed_twice_is_refused(text):
    with pytest.raises(Invalid, match="row 3: Ann is in row 2 already"):
        players(text)


@pytest.mark.parametrize("error", ["#REF!", "#N/A", "#NAME?", "#BEZUG!", "#DIV/0!", "Err:502"])
def test_a_spreadsheets_error_is_no_player(error):
    for data in (f"Name\nAnn\n{error}", workbook(List=[["Name"], ["Ann"], [error]])):
        with pytest.raises(Invalid, match=r"row 3: .* a spreadsheet's error"):
            players(data)


def test_the_sheet_is_asked_for_when_the_active_one_has_no_list():
    data = workbook(Notes=[["Hello"]], Old=[["Name"], ["Bo"]], New=[["Name"], ["Ann"]])
    assert setting_asked(data) == setting_asked(data, sheet="Next") == "sheet"
    assert players(data, sheet="new") == {"Ann": None}


def test_strict_open_xml():
    usual = zipfile.ZipFile(io.BytesIO(workbook(List=[["Name", "Elo"], ["Ann Abel", 1850]])))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as strict:
        for name in usual.namelist():
            text = usual.read(name).decode()
            for part in ("spreadsheetml", "officeDocument", "drawingml"):
                text = text.replace(
                    f"schemas.openxmlformats.org/{part}/2006/", f"purl.oclc.org/ooxml/{part}/"
                )
            strict.writestr(name, text.replace("<workbook ", '<workbook conformance="strict" '))
    assert players(file.getvalue()) == ANN


def test_the_numbers_of_a_pasted_list_are_no_part_of_its_names():
    assert players("Players\n1. Ann Abel\n2) Bo Berg\n") == {"Ann Abel": None, "Bo Berg": None}
    assert list(players("Name\n1. FC Ulm\n1. FC Bonn\n")) == ["1. FC Ulm", "1. FC Bonn"]


@pytest.mark.parametrize("rating", ["1850", "1 850", "1.850", "1850,4", "1850 F"])
def test_a_column_that_looks_like_ratings_is_not_dropped_in_silence(rating):
    (warning,) = read(f"Nom;Classement\nAnn Abel;{rating}\nBo Berg;NC\n".encode()).warnings
    assert "If 'Classement' holds them" in warning
