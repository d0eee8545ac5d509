import pytest

from tests.support.stack import ROOT, wyps
from wyps._services.competitions.tournaments.formats import dutch, trf

FILES = ROOT / "tests" / "services" / "data"
SWISS = ROOT.parent / "shared" / "data" / "swiss"


def line(number, *cells, name="P"):
    return f"001 {number:>4}      {name:<33} 2000{'':28} 0.0 {number:>4}" + "".join(
        f"  {c:>8}" for c in cells
    )


AFTER_ROUND_1 = [
    line(1, "3 w 1"),
    line(2, "4 b 1"),
    line(3, "1 b 0"),
    line(4, "2 w 0"),
    line(5, "0000 - U"),
]
ROUND_2 = "3\n5 1\n2 3\n4 0\n"


def pair(tmp_path, lines, ending="\n", encoding="utf-8"):
    (tmp_path / "t.trf").write_bytes((ending.join(lines) + ending).encode(encoding))
    return wyps("pair", tmp_path / "t.trf")


@pytest.mark.skipif(
    not SWISS.is_dir(), reason="the reference Swiss files are not beside the project"
)
@pytest.mark.parametrize("path", sorted(SWISS.glob("*.trf")), ids=lambda path: path.stem)
def test_every_round_of_a_reference_file_is_reproduced(path):
    lines = path.read_text().splitlines()
    whole = trf.read("\n".join(lines))
    for round in range(1, whole.rounds_paired + 1):
        at = 89 + 10 * (round - 1)
        cut = [
            text[: at + 10 * (text[at : at + 10].split() == ["0000", "-", "Z"])]
            if text[:3] == "001"
            else text
            for text in lines
        ]
        if round == 1:
            # The first colour is drawn by lot, and nothing before round 1 shows how it fell.
            top = next(row.cell(1) for row in whole.rows if row.cell(1).opponent)
            cut.append(f"152 {top.colour}")
        cells = {row.number: row.cell(round) for row in whole.rows}
        wanted = {(n, c.opponent) for n, c in cells.items() if c.colour == "w" or c.result == "U"}
        assert set(dutch.pair(trf.read("\n".join(cut)))) == wanted, f"round {round}"


@pytest.mark.parametrize(
    ("ending", "encoding"), [("\n", "utf-8"), ("\r", "cp1252"), ("\r\n", "utf-16")]
)
def test_the_next_round_is_printed(tmp_path, ending, encoding):
    lines = [line(1, "3 w 1", name="Zoë Müller"), *AFTER_ROUND_1[1:]]
    done = pair(tmp_path, lines, ending, encoding)
    assert (done.stdout, done.returncode) == (ROUND_2, 0)


def test_start_numbers_with_gaps_lose_nobody():
    report = trf.read("\n".join(map(line, (2, 5, 7, 30))))
    assert dutch.pair(report) == [(2, 7), (30, 5)]


@pytest.mark.parametrize(
    ("extra", "pairs"),
    [
        ("XXC black1", [(3, 1), (2, 4)]),
        ("XXP 1 3", [(1, 4), (3, 2)]),
        ("XXZ 2", [(1, 3), (4, 0)]),
    ],
)
def test_the_lines_that_gacrux_ignores_are_obeyed(extra, pairs):
    assert dutch.pair(trf.read("\n".join([*map(line, (1, 2, 3, 4)), extra]))) == pairs


@pytest.mark.parametrize(
    ("lines", "status", "cause"),
    [
        ([line(1, "2 w 1"), line(2, "1 b 1")], 2, "results that disagree"),
        ([line(1, "2 w  "), line(2, "1 b  ")], 2, "has no result"),
        ([line(1, "9 w 1"), line(2)], 2, "is not in the row of 9"),
        ([line(1), line(1)], 2, "line 2: start number 1 is used twice"),
        ([line(1, "two w 1")], 2, "line 1: round 1 should look like"),
        (["name,rating"], 2, "there is no player"),
        ([*AFTER_ROUND_1, "XXR 1"], 2, "all 1 rounds have been paired"),
        ([*map(line, range(1, 514))], 2, "the limit is 512"),
        ([line(1, "2 w 1"), line(2, "1 b 0")], 1, "no pairing of round 2"),
    ],
)
def test_what_cannot_be_paired_is_explained(tmp_path, lines, status, cause):
    done = pair(tmp_path, lines)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("name", "pairs"),
    [
        ("bye-chosen-ahead", [(1, 3), (4, 2)]),
        ("forfeit-no-colour", [(2, 4), (1, 3), (6, 5)]),
        ("usual-points", [(5, 1), (2, 3), (4, 0)]),
    ],
)
def test_files_of_other_programs_are_paired(name, pairs):
    assert dutch.pair(trf.read((FILES / f"{name}.trf").read_text())) == pairs


@pytest.mark.parametrize(
    "extra",
    [
        *("BBU  0.5", "BBW  3.0", "BBD  1.0", "BBL  1.0", "BBF  0.5", "BBZ  0.5", "BBX 1"),
        *("162  W 3.0    D 1.0", "162  W", "XXS WW=3", "XXA    1  1.0", "XXC top"),
        *("192 FIDE_DUTCH_BAKU", "192 FIDE_DUBOV", "092 FIDE_DUTCH_2025_BAKU", "240 H 002 0001"),
    ],
)
def test_a_line_that_cannot_be_obeyed_is_refused_by_name_but_only_for_pairing(extra):
    text = "\n".join([*AFTER_ROUND_1, extra])
    with pytest.raises(trf.BadReport, match=f"line 6: {extra[:3]} .*not supported"):
        trf.read(text)
    assert trf.read(text, to_pair=False).rows == trf.read("\n".join(AFTER_ROUND_1)).rows


@pytest.mark.parametrize(
    "extra",
    ["BBW  1.0", "BBU 1", "XXS WW=1 BD=0.5 FL=0", "XXA    1  0.0", "192 FIDE_DUTCH", "XXC rank"],
)
def test_a_line_that_states_what_is_usual_changes_nothing(extra):
    assert trf.read("\n".join([*AFTER_ROUND_1, extra])) == trf.read("\n".join(AFTER_ROUND_1))


def test_pairing_by_rank_is_refused_when_that_is_another_order():
    with pytest.raises(trf.BadReport, match="line 5: XXC rank"):
        trf.read("\n".join([*map(line, (2, 1, 3, 4)), "XXC rank white1"]))


def test_a_bye_chosen_for_a_later_round_does_not_keep_a_player_out_of_this_one():
    lines = [line(1, "3 w 1", "", "0000 - H"), *AFTER_ROUND_1[1:]]
    assert dutch.pair(trf.read("\n".join(lines))) == [(5, 1), (2, 3), (4, 0)]


def test_a_forfeit_without_colours_does_not_hide_the_first_colour():
    lines = [line(1, "3 - +"), line(2, "4 w 1"), line(3, "1 - -"), line(4, "2 b 0")]
    assert trf.read("\n".join(lines)).first_colour == "b"


@pytest.mark.parametrize("wins", [99, 100, 126])
def test_a_report_reads_back_whole_however_many_points_it_has(wins):
    rows = (
        trf.Row(1, "Zoë Müller", 1850, 1, (trf.Cell(2, "w", "1"),) * wins),
        trf.Row(2, "Bo", 0, 2, (trf.Cell(1, "b", "0"),) * wins),
    )
    report = trf.Report(rows, "Cup", wins, "w", (), "2026/03/01", "2026/03/02")
    text = trf.write(report)
    assert float(text.splitlines()[4][80:84]) == wins
    assert trf.read(text) == trf.read(text.replace(f" {wins}    1 ", f"{wins}.0    1 ")) == report
