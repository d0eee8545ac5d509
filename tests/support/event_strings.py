"""What each string in an event is. Every stream is public, so none may be text that was typed."""

import re

from wyps._events.event import Event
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
        PlayerPaused.player
        PairForbidden.players TournamentStarted.seeding Pairing.seeding Pairing.absent Pair.black
        Pair.white PastPlayer.player LeagueDirectorsNamed.co_directors MemberJoined.player
        MemberConfirmed.player MemberLeft.player SeededByHand.players Division.players
        TeamEntered.players TeamEntered.captain TeamLeft.by TeamReturned.by BoardsNamed.by
        BoardsNamed.players Match.home_line_up Match.away_line_up
        InvitationSet.player
        OfficersSet.officers MembershipAsked.player MemberInvited.player MemberAdmitted.player
        PlayerParted.player OfficerNamed.player OfficerUnnamed.player OfficerSucceeded.player
        OfficerSucceeded.successor
        SeriesDirectorsNamed.co_directors PlayerLeftOut.player Outcome.places Outcome.imported_by
        SourceTable.players Qualified.player FormedSection.players Assigned.player
        TableTaken.players PlaceDeclined.player FieldQualified.unavailable PlayerMoved.player
        LateEntryPlaced.player PlayersAssigned.forbidden
    """,
    ID_PATTERN: """
        Qualifier.tournament SourceTable.tournament Qualified.tournament FormedSection.tournament
        ChampionshipSet.championship PlayoffLinked.playoff TableTaken.playoff
        PlayersAssigned.entry_list
        TeamEntered.team TeamEntered.club TeamLeft.team TeamReturned.team BoardsNamed.team
        Match.home Match.away TournamentStarted.teams Division.teams
        Terms.club LeagueTerms.club SeriesTerms.club
        TournamentAdded.tournament TournamentTakenOut.tournament FollowingSet.tournament
        EditionAdded.tournament EditionAdded.previous EndorsementSet.tournament
        TournamentCounted.tournament Source.tournament
        GameCreated.tournament GameRated.game RatingAnnulled.game TournamentCreated.league
        Recurrence.previous Pair.game MatchReseated.annulled ResultRecorded.game GameAnnulled.game
        GameAnnulled.replay RoundReplayed.annulled RoundReplayed.taken_back TimeGiven.game
        TimeGiven.request GameTakenToBoard.game Division.tournament
    """,
    HASH: """
        Section.name
        TeamEntered.name
        ClubTerms.name ClubTerms.description SeriesTerms.name SeriesTerms.description
        Act.reason Terms.name LeagueTerms.name GameCreated.lexicon Terms.lexicon
        LeagueTerms.lexicon GameStarted.commitment TakenToBoard.seed ModeratorsAct.reason
        Terms.description LeagueTerms.description
    """,
    f"(?:{HASH})?": "Ending.seed",
    CODE: """
        GameCreated.variant Terms.variant LeagueTerms.variant InvitationClosed.reason Ending.reason
        GameRuled.reason ResultImported.reason Result.reason
    """,
    # Stones, and moves that the engine has judged and spelt.
    r"\S*": "GameStarted.drawn MovePlayed.drawn MovePlayed.move",
    # The platform's own words, with numbers in them.
    r"[a-z0-9 ,.:/-]+": """
        Pairing.pairer MatchesDrawn.pairer TournamentEnded.cause LeagueEnded.cause
    """,
    # One of IANA's names, which the tournament's page shows.
    r"[\w/+-]+": "Terms.timezone LeagueTerms.timezone",
    r"\d\d:\d\d": "LeagueTerms.round_time",
}
DECLARED = {field: pattern for pattern, fields in STRINGS.items() for field in fields.split()}


def strings_in(value, field=None):
    if hasattr(value, "__dataclass_fields__"):
        for name, inner in vars(value).items():
            yield from strings_in(inner, f"{type(value).__name__}.{name}")
    elif isinstance(value, tuple):
        for inner in value:
            yield from strings_in(inner, field)
    elif isinstance(value, str) and field in DECLARED:
        yield field, value


def assert_all_are_as_declared(platform):
    rows = platform.sql("SELECT canonical FROM events")
    assert rows
    for event in (Event.from_bytes(text.encode()) for (text,) in rows):
        assert re.fullmatch(STREAM_PATTERN, event.stream)
        kind, id, *_ = event.stream.split("/")
        assert re.fullmatch(PLAYER, id)
        for field, text in strings_in(PROJECTIONS[kind].kind.fact(event)):
            assert re.fullmatch(DECLARED[field], text), (event.stream, field, text)
