"""Every stream is public, so no event may hold anything that a person typed.

A new kind of event fails here until each of its strings is named below as what it is.
"""

import importlib
import re
from dataclasses import dataclass
from typing import Any

import msgspec
import pytest
from msgspec import inspect

from tests.support.stack import ROOT
from wyps._events.event import Event
from wyps._events.search import fields_in
from wyps._services.audit.open_log import STREAM_PATTERN
from wyps._services.core.ids import ID_PATTERN
from wyps._services.projections.commands import PROJECTIONS

PLAYER = f"{ID_PATTERN}|bot-[a-z]+"
HASH = "[0-9a-f]{64}"
CODE = "[a-z-]{1,30}"
# By the class that has them. Free text goes in `texts`, and an event holds its salted hash.
STRINGS = {
    PLAYER: """
        Act.by GameCreated.black GameCreated.white GameCreated.creator InvitationClosed.by
        ModeratorsAct.by
        GameStarted.black GameStarted.white GameRated.opponent RatingAnnulled.opponent
        TournamentCreated.director TournamentCreated.co_directors DirectorsNamed.co_directors
        PlayerEntered.player PlayerCheckedIn.player PlayerLeft.player RoundSkipped.player
        PairForbidden.players TournamentStarted.seeding Pairing.seeding Pairing.absent Pair.black
        Pair.white PastPlayer.player LeagueDirectorsNamed.co_directors MemberJoined.player
        MemberConfirmed.player MemberLeft.player SeededByHand.players Division.players
    """,
    ID_PATTERN: """
        GameCreated.tournament GameRated.game RatingAnnulled.game TournamentCreated.league
        Series.previous Pair.game MatchReseated.annulled ResultRecorded.game GameAnnulled.game
        GameAnnulled.replay RoundReplayed.annulled RoundReplayed.taken_back TimeGiven.game
        TimeGiven.request GameTakenToBoard.game Division.tournament
    """,
    HASH: """
        Act.reason Terms.name LeagueTerms.name GameCreated.lexicon Terms.lexicon
        LeagueTerms.lexicon GameStarted.commitment TakenToBoard.seed ModeratorsAct.reason
    """,
    f"(?:{HASH})?": "Ending.seed",
    CODE: """
        GameCreated.variant Terms.variant LeagueTerms.variant InvitationClosed.reason Ending.reason
        GameRuled.reason ResultImported.reason Result.reason
    """,
    # Stones, and moves that the engine has judged and spelt.
    r"\S*": "GameStarted.drawn MovePlayed.drawn MovePlayed.move",
    # The platform's own words, with numbers in them.
    r"[a-z0-9 ,.:/-]+": "Pairing.pairer TournamentEnded.cause LeagueEnded.cause",
    # One of IANA's names, which the tournament's page shows.
    r"[\w/+-]+": "Terms.timezone",
}
DECLARED = {field: pattern for pattern, fields in STRINGS.items() for field in fields.split()}
HARMLESS = (inspect.IntType, inspect.BoolType, inspect.NoneType, inspect.LiteralType)


def open_fields(shape, field=None):
    """Those that could hold any text, at any depth."""
    if isinstance(shape, inspect.DataclassType | inspect.StructType):
        for each in shape.fields:
            yield from open_fields(each.type, f"{shape.cls.__name__}.{each.name}")
    elif isinstance(shape, inspect.UnionType | inspect.TupleType):
        for inner in getattr(shape, "types", None) or shape.item_types:
            yield from open_fields(inner, field)
    elif isinstance(shape, inspect.CollectionType):
        yield from open_fields(shape.item_type, field)
    elif not isinstance(shape, HARMLESS):
        yield field


def every_fact():
    return {cls for projection in PROJECTIONS.values() for cls in projection.kind._written_as}


def test_every_string_in_every_kind_of_event_is_declared():
    found = {field for cls in every_fact() for field in open_fields(inspect.type_info(cls))}
    assert found == set(DECLARED)


def test_no_kind_of_stream_escapes_that():
    for path in (ROOT / "services").rglob("*.py"):
        for name in re.findall(r"^(\w+)(?::.*)? = StreamKind\(", path.read_text(), re.MULTILINE):
            module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            kind = getattr(importlib.import_module(f"wyps._{module}"), name)
            assert PROJECTIONS[kind.name].kind is kind


@pytest.mark.parametrize("kind", [str, Any, dict[str, int], tuple[str | None, ...], bytes])
def test_a_future_field_that_could_hold_text_is_seen(kind):
    @dataclass
    class Inner:
        remark: kind

    @dataclass
    class Future:
        inner: tuple[Inner, ...] | None

    assert set(open_fields(inspect.type_info(Future))) == {"Inner.remark"}


def strings_in(value, field=None):
    if hasattr(value, "__dataclass_fields__"):
        for name, inner in vars(value).items():
            yield from strings_in(inner, f"{type(value).__name__}.{name}")
    elif isinstance(value, tuple):
        for inner in value:
            yield from strings_in(inner, field)
    elif isinstance(value, str) and field in DECLARED:
        yield field, value


def test_stored_events_hold_only_what_is_declared(club, stack):
    """In the release's platform, and in all that the tests before this one have done."""
    for platform in (club, stack):
        rows = platform.sql("SELECT canonical FROM events")
        assert rows or platform is stack
        for event in (Event.from_bytes(text.encode()) for (text,) in rows):
            assert re.fullmatch(STREAM_PATTERN, event.stream)
            kind, id, *_ = event.stream.split("/")
            assert re.fullmatch(PLAYER, id)
            for field, text in strings_in(PROJECTIONS[kind].kind.fact(event)):
                assert re.fullmatch(DECLARED[field], text), (event.stream, field, text)


def test_no_name_address_or_text_of_the_club_is_in_its_log(club):
    typed = club.sql(
        "SELECT name FROM players WHERE id NOT LIKE 'bot-%' UNION SELECT text FROM texts"
        " UNION SELECT address FROM mailboxes"
    )
    logged = {
        text
        for (canonical,) in club.sql("SELECT canonical FROM events")
        for _, text in fields_in(msgspec.json.decode(canonical))
    }
    assert len(typed) > 5
    assert not logged & {text for (text,) in typed}
