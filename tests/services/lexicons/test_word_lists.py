import gzip
import secrets
import unicodedata
from collections import Counter
from hashlib import sha256
from itertools import product

import pytest

from tests.support.client import ok, refused
from tests.support.organiser import Cup
from tests.support.stack import ROOT, wyps
from wyps import Game, Move, Position
from wyps._engine.lexicons.words import WordList
from wyps._services.core.refusals import CannotRun
from wyps._services.lexicons.reading import (
    every_reading,
    require_playable_size,
    stones_in,
    word_file,
)

FILES = ROOT / "tests" / "services" / "data"
GERMAN = "Bär\nÖl\nStraße\nübel\nes\nEis\n"
IN_GERMAN = {"BÄR", "ÖL", "STRASSE", "ÜBEL", "ES", "EIS"}
SLOVAK = "ľad\nšťava\nkôň\nčaj\nžaba\nmäso\n"
SLOVAK_LETTERS = "AÁÄBCČDĎEÉFGHIÍJKLĹĽMNŇOÓÔPRŔSŠTŤUÚVXYÝZŽ"


@pytest.mark.parametrize(
    "saved",
    [
        GERMAN.encode(),
        GERMAN.replace("\n", "\r\n").encode("utf-8-sig"),
        GERMAN.replace("\n", "\r").encode("utf-16"),
        GERMAN.encode("utf-16-be"),
        GERMAN.encode("windows-1252"),
        "Bär\n".encode("latin-1") + GERMAN.encode(),
        unicodedata.normalize("NFD", GERMAN).encode(),
        gzip.compress(GERMAN.encode()),
        f"# Wörter\n\n{GERMAN.upper()} STRAẞE\xa0\nü\xadbel\n\x1a".encode(),
        GERMAN.replace("\n", "\tsiehe dort\n").encode(),
        ("wort;anzahl\n" + GERMAN.replace("\n", ";12\n")).encode(),
        "".join(f'"{word}",\n' for word in GERMAN.split()).encode(),
    ],
    ids=range(12),
)
def test_a_word_file_reads_the_same_however_it_was_saved(terminal, saved):
    assert word_file(terminal.file(saved)).words == IN_GERMAN


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1250", "iso-8859-2"])
def test_slovak_in_its_own_code_pages(terminal, encoding):
    assert word_file(terminal.file(SLOVAK.encode(encoding))).words == set(SLOVAK.upper().split())


def test_a_code_page_is_never_guessed(terminal):
    path = terminal.file("pes\nčaj\n".encode("windows-1250"))
    with pytest.raises(CannotRun, match=r"line 2 could be 'èaj' or 'čaj'.*--encoding"):
        word_file(path)
    assert word_file(path, "windows-1250").words == {"PES", "ČAJ"}


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "no words"),
        (b"PK\x03\x04", "not plain text"),
        (b"2\nHaus/Sp\nBaum/T\n", "Hunspell.*expand"),
        (b"3\nHaus/Sp\nund\noder\n", "Hunspell.*expand"),
        (b"dom/B\nvoda/Z\ndomami\nvodami\npsami\n", "Hunspell.*expand"),
        (b"aa ab ad\nae ag ah\nai al am\n", "not one word.*--first-word"),
        (b"ice cream\nhot dog\n", "not one word"),
        ("k\u0131r\nkir".encode("windows-1254"), "--encoding.*windows-1254"),
    ],
)
def test_what_is_no_word_list_is_refused(terminal, saved, cause):
    with pytest.raises(CannotRun, match=cause):
        word_file(terminal.file(saved))


def test_turkish_keeps_its_two_letters_i(terminal):
    words = {"KIR", "KİR", "İYİ", "ILIK", "SIR"}
    assert word_file(FILES / "turkish.txt").words == words
    assert word_file(terminal.file("\n".join(words).encode())).words == words
    assert Counter(stones_in("i 20, \u0131 10")) == {"İ": 20, "I": 10}
    english = "".join(f"{letter}ing\n" for letter in "bdgkprstwzl") + "İzmir"
    assert "KING" in word_file(terminal.file(english.encode())).words


def test_a_move_in_small_letters_keeps_the_turkish_dot_and_its_cells():
    turkish = WordList.of(["KIR", "KİR"], "KIRİ" * 30)
    board = {"variant": "standard", "size": 10, "black": {}, "white": {}, "to_move": "black"}
    position = Position.from_json(board | {"rack": "KIRİ", "pool": ""}, lexicon=turkish)
    assert position.check(" kir i9 i10 j10") == "KİR:i9-i10-j10"
    assert position.check("k\u0131r:i9-i10-j10") == "KIR:i9-i10-j10"


def test_a_file_is_still_read_as_the_first_release_did_for_its_records():
    assert every_reading(FILES / "turkish.txt")[-1].words == {"KIR", "IYI", "ILIK", "SIR"}
    assert every_reading(FILES / "stems.dic")[-1].words == {"DOMAMI", "VODAMI", "PSAMI", "RUKAMI"}


@pytest.mark.parametrize(
    "saved",
    [
        (FILES / "definitions.txt").read_bytes(),
        b"at - in the place of\ncat: a pet\ntea (a drink)\n",
        b"at in the place of\ncat a small pet\ntea a hot drink\n",
        b'tea,"a drink, hot"\ncat,pet\nat\n',
        b"   9000 at\n    120 cat\n      7 tea\n",
        b"1\tat\t9000\n2\tcat\t120\n3\ttea\t7\n",
        b"1. at\n2. cat\n3. tea\n",
        b"count,word\n9000,at\n120,cat\n7,tea\n",
        b"at\ncat\n24 hours\nice cream\ntea\nand/or\n",
    ],
    ids=range(9),
)
def test_definitions_and_counts_are_passed_over_but_phrases_are_left_out(terminal, saved):
    assert word_file(terminal.file(saved)).words == {"AT", "CAT", "TEA"}


def test_a_few_foreign_words_put_no_stones_into_the_bag(terminal, stack):
    def added(*more):
        name, file = f"stray-{secrets.token_hex(3)}", FILES / "stray-letters.txt"
        return terminal("lexicon", "add", file, "--name", name, "--data", stack.data, *more)

    said = added()
    assert "Warning: too few words have Ñ Ø Þ" in said
    assert "Þ 1" not in said
    assert "Þ 1" in added("--all-letters")


def test_a_list_too_large_for_the_bots_is_refused():
    require_playable_size(["WORD"] * 1_000_000)
    for words in (["WORD"] * 1_000_001, ["W" * 100] * 200_000):
        with pytest.raises(CannotRun, match="the limit is 1,000,000 words"):
            require_playable_size(words)


def test_stones_are_counted_as_given_or_else_by_frequency(terminal):
    assert Counter(stones_in("e 17; Ä=2,\r\nI R s: 10")) == Counter(E=17, Ä=2, I=10, R=10, S=10)
    wrong = {"17 E": "its count", "E,\nA,30": "its count", "CH 30": "one letter", "E 3": "28 to"}
    for text, cause in wrong.items():
        with pytest.raises(CannotRun, match=cause):
            stones_in(text)
    stones = word_file(terminal.file(b"aaab\naaaa\n")).lexicon().stones
    assert Counter(stones) == {"A": 119, "B": 17}


def test_every_letter_of_64_can_be_listed_and_played():
    letters = sorted(SLOVAK_LETTERS + "БГДЖЗИЛПФЦЧШЩЪЫЬЭЮЯЁЙЄЂ")
    words = ["".join(word) for word in product(letters[-3:] + letters[:1], repeat=2)]
    lexicon = WordList.of(words, "".join(letters))
    game = Game.new(lexicon=lexicon, bag="".join(reversed(letters)))
    assert len(letters) == 64
    assert {move.word for move in game.moves() if len(move.word) == 2} == {
        a + b for a, b in product(letters[-3:], repeat=2) if a != b
    }
    assert Move("maß a1 a2 a3 a4") == "MASS:a1-a2-a3-a4"


@pytest.mark.slow
def test_games_and_tournaments_are_played_in_another_alphabet(terminal, stack, api, ada):
    name, pairs = f"slovak-{secrets.token_hex(3)}", product(SLOVAK_LETTERS.lower(), repeat=2)
    plain = terminal.file((SLOVAK + "\n".join(map("".join, pairs)) + "\nquiz\na-ha").encode())
    counts = " ".join(SLOVAK_LETTERS) + " 2"
    said = terminal(
        "lexicon", "add", plain, "--name", name, "--stones", counts, "--data", stack.data
    )
    assert "such as QUIZ" in said
    assert "line 1689, 'A-HA'" in said
    lexicon, file = api.read(f"/lexicons/{name}"), api.get(f"/lexicons/{name}/file").content
    assert (lexicon["words"], sha256(file).hexdigest()) == (6 + 41**2, lexicon["id"])
    assert api.read(f"/lexicons/{lexicon['id']}/words/Kôň") == {
        "word": "KÔŇ",
        "valid": True,
        "detail": None,
    }
    too_large = ada.post("/games", variant="standard", size=13, lexicon=name)
    assert "82 stones, too few for the 91 cells" in refused(too_large, 422)
    assert "cannot be played" in refused(
        ada.post("/games", variant="prime", size=7, lexicon=name), 422
    )

    bots = ["bot-novice", "bot-champion"]
    cup = Cup(stack, "round-robin", lexicon=name, players=bots, variant="modern").start()
    (pairing,) = cup.now()["rounds"][0]["pairings"]
    game = cup.game(pairing)
    assert (game["status"], game["lexicon"]) == ("finished", lexicon["id"])
    assert not "".join(game["moves"]).isascii()
    record = terminal.file(api.get(f"{cup.path}/record").content)
    assert f"/lexicons/{lexicon['id']}/file" in wyps("verify", record).stderr
    assert wyps("verify", record, "--lexicon", terminal.file(GERMAN.encode())).returncode == 2
    for words in (plain, terminal.file(file)):
        assert wyps("verify", record, "--lexicon", words).returncode == 0


@pytest.mark.slow
def test_replacing_the_default_changes_no_running_game_or_tournament(terminal, own_server):
    ada, bob = own_server.sign_up(), own_server.sign_up()
    terms = {"name": "Cup", "format": "swiss", "variant": "standard", "size": 7}
    old, cup = ada.start_game(bob), ok(ada.post("/tournaments", **terms), 201)
    terminal("lexicon", "add", GERMAN.encode(), "--name", "Deutsch")
    assert "deutsch" in terminal("lexicon", "add", GERMAN.encode("utf-16"), "--name", "again")
    assert "another" in terminal("lexicon", "add", SLOVAK.encode(), "--name", "deutsch", status=2)
    assert "deutsch: 6 words, 136 stones, the default" in terminal("lexicon", "default", "deutsch")

    assert ada.challenge(None)["lexicon"] == ada.read("/lexicons/deutsch")["id"] != old["lexicon"]
    assert ada.read(f"/tournaments/{cup['id']}")["lexicon"] == old["lexicon"]
    assert bob.move(ada.move(old))["lexicon"] == old["lexicon"]
    assert wyps("verify", terminal.file(ada.read(f"/games/{old['id']}/record"))).returncode == 0
    terminal("lexicon", "default", "built-in")
    assert ada.challenge(None)["lexicon"] == old["lexicon"]


@pytest.mark.parametrize(
    ("path", "detail"),
    [
        ("english/words/cat", None),
        ("english/words/cta", "CTA is not in the word list"),
        ("prime/words/97", None),
        ("prime/words/91", "91 is not a prime"),
        ("prime/words/9²", "there is no stone '²'"),
        ("arithmetic/words/147", None),
    ],
)
def test_a_route_says_whether_a_word_is_in_a_list(api, path, detail):
    answer = api.read(f"/lexicons/{path}")
    assert (answer["valid"], answer["detail"]) == (detail is None, detail)
