"""Damaged copies of good input are read, or refused with a reason. `make fuzz` tries many more."""

import io
import json
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from tests.support.positions import standard
from wyps import IllegalMove, Move
from wyps._services.audit import files
from wyps._services.audit.findings import CannotCheck, Fault
from wyps._services.audit.verify import verify
from wyps._services.competitions.rosters import reading
from wyps._services.competitions.tournaments.formats import dutch, trf
from wyps._services.core.decoding import decoded
from wyps._services.core.refusals import CannotRun, Invalid, Refusal, TooLarge
from wyps._services.core.tables import sheets

many = settings(max_examples=4 * settings().max_examples)

SPLINTERS = [
    *(text.encode() for text in ["", "\0", "\n", "\r", '"', ",", ";", "\t", " ", "*", ":", "-"]),
    *(text.encode() for text in ["0", "9", "9" * 5000, "²", "٣", "ß", "İ", "\u0301", "\ufeff"]),
    *(b"\xff\xfe", b"\xed\xa0\x80", b"1e999", b"<", b"&", b"=1/0", b"XXZ 1", b"XXP 1 2", b"260 "),
]


@st.composite
def damaged(draw, good):
    data = good
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        piece = draw(
            st.sampled_from(SPLINTERS) | st.binary(max_size=3) | st.just(good[start:][:30])
        )
        data = data[:start] + piece + data[start + draw(st.sampled_from([0, 1, len(piece), 9])) :]
    return data


def packed(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def workbook_parts():
    book, file = Workbook(), io.BytesIO()
    for row in (["name", "rating"], ["Zoë", 1850.5], ["Bob"]):
        book.active.append(row)
    book.save(file)
    archive = zipfile.ZipFile(file)
    return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


PARTS = workbook_parts()
SHEET = "xl/worksheets/sheet1.xml"
ROSTER = 'Club list\r\nname,rating\r\n"Müller, Zoë",1850\r\nBob,\r\nCy,"1,2e3"\r\n'.encode()
GAMES = {1: (3, "w", "1"), 2: (4, "b", "0"), 3: (1, "b", "0"), 4: (2, "w", "1"), 5: (0, "-", "U")}
REPORT = trf.write(
    trf.Report(tuple(trf.Row(n, cells=(trf.Cell(*g),)) for n, g in GAMES.items()), "", 3, "w")
).encode()


def test_the_inputs_are_good_before_they_are_damaged():
    assert [len(reading.read(data).listings) for data in (ROSTER, packed(PARTS))] == [3, 2]
    assert len(dutch.pair(trf.read(REPORT.decode()))) == 3


@many
@given(
    damaged(b"CAT:a3-b3*-b4").map(lambda data: data.decode(errors="surrogateescape")) | st.text()
)
def test_notation(text):
    position = standard(7, white={"b3": "A"}, rack="TECS")
    with suppress(IllegalMove):
        move = position.check(text)
        assert move in position.moves()
        assert Move(move) == move


@many
@given(damaged(REPORT))
def test_trf(data):
    with suppress(trf.BadReport, dutch.NoLegalPairing):
        report = trf.read(decoded(data))
        seated = [number for pair in dutch.pair(report) for number in pair if number]
        assert len(set(seated)) == len(seated)
        assert set(seated) <= {row.number for row in report.rows}


@many
@given(
    damaged(ROSTER)
    | damaged(ROSTER.decode().encode("utf-16"))
    | damaged(packed(PARTS))
    | damaged(PARTS[SHEET]).map(lambda sheet: packed(PARTS | {SHEET: sheet}))
)
def test_roster(data):
    with suppress(Refusal):
        for listing in reading.read(data).listings:
            assert 0 < len(listing.name.encode().replace(b"\0", b"x" * 999)) <= 240
            assert listing.rating is None or 0 <= listing.rating <= reading.LARGEST_RATING


def test_record(ada, tmp_path):
    game = ada.play_out(ada.challenge("bot-novice", clock={"initial": 600}))
    good, path = ada.get(f"/games/{game['id']}/record").content, tmp_path / "record.json"
    odd_values = st.sampled_from(
        [None, True, -1, 2**64, 0.5, "", "\ud800", [], {}, [[]], "x" * 999]
    )

    @st.composite
    def with_one_odd_value(draw):
        holder = record = json.loads(good)
        while True:
            key = draw(
                st.sampled_from(list(holder if isinstance(holder, dict) else range(len(holder))))
            )
            if not (
                isinstance(holder[key], dict | list) and holder[key] and draw(st.integers(0, 5))
            ):
                holder[key] = draw(odd_values)
                return json.dumps(record).encode()
            holder = holder[key]

    def verified(data):
        path.write_bytes(data)
        with suppress(Fault, CannotCheck, CannotRun):
            return [record["events"] for record in files.records_in(path) if verify(record)]

    @many
    @given(damaged(good) | with_one_odd_value())
    def is_refused_or_unchanged(data):
        assert verified(data) in (None, [json.loads(good)["events"]])

    assert verified(good)
    is_refused_or_unchanged()


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (lambda: packed(PARTS | {"padding": bytes(sheets.LARGEST_UNPACKED)}), TooLarge),
        (
            lambda: packed(
                PARTS | {SHEET: PARTS[SHEET].replace(b"</row>", b"<c/>" * 4_000_000 + b"</row>", 1)}
            ),
            TooLarge,
        ),
        (lambda: b"name\nAda" + b"," * (sheets.LARGEST_FILE - 10) + b"x", Invalid),
    ],
    ids=["padded", "millions of cells", "millions of commas"],
)
def test_a_small_roster_that_would_be_huge_is_refused_in_bounded_memory(data, refusal):
    data = data()
    assert len(data) <= sheets.LARGEST_FILE
    tracemalloc.start()
    try:
        with pytest.raises(refusal):
            reading.read(data)
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()
