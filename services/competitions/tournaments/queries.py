"""Reading tournaments, for routes and pages alike."""

from functools import partial
from typing import cast

from wyps._events.connection import Connection
from wyps._services.competitions import acts, summaries
from wyps._services.competitions.entry.listing import FINDABLE
from wyps._services.competitions.teams import naming
from wyps._services.competitions.teams import projection as teams
from wyps._services.competitions.tournaments import exports, log, reseating, rulings
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.projection import PROJECTION
from wyps._services.competitions.tournaments.scores import scores_of
from wyps._services.competitions.tournaments.stages import listing
from wyps._services.competitions.tournaments.stages import queries as stages
from wyps._services.competitions.tournaments.standings import standings, up_to_round
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.competitions.tournaments.views import (
    CrossTableView,
    EntrantView,
    PairingView,
    StandingView,
    TableView,
    TournamentHeading,
    TournamentSummary,
    TournamentView,
    Trophy,
)
from wyps._services.core import texts
from wyps._services.core.paging import Page, newest_first
from wyps._services.core.refusals import Invalid
from wyps._services.core.streams import Replayed
from wyps._services.players import queries as players
from wyps._services.players import sanctions

_CONDITIONS = {
    "format": "format = %(format)s",
    "league": "league = %(league)s",
    "championship": "championship = %(championship)s",
    "player": "entrants @> ARRAY[%(player)s]",
}
# The first test has an index, and finds all who scored and came among the first three.
_ON_THE_PODIUM = {
    "player": "status = 'finished' AND podium(document) @> ARRAY[%(player)s]"
    " AND coalesce((document -> 'podium')::jsonb ? %(player)s, true)"
    " OR stream = ANY(%(missed)s)",
    "viewer": FINDABLE,
}


def search(
    connection: Connection,
    *,
    limit: int,
    after: str | None = None,
    status: str | None = None,
    format: str | None = None,
    variant: str | None = None,
    league: str | None = None,
    director: str | None = None,
    player: str | None = None,
    club: str | None = None,
    viewer: str | None = None,
    unlisted_too: bool = False,
    championship: str | None = None,
    every_stage: bool = False,
) -> Page[TournamentSummary]:
    """Newest first. `director` and `player` are names, and `viewer` is the id of who asks.

    One stage stands for its whole championship, unless all are asked for.
    """
    once = partial(listing.once, of_a_player=player is not None)
    page = summaries.search(
        connection,
        PROJECTION,
        _CONDITIONS,
        limit=limit,
        after=after,
        status=status,
        format=format,
        variant=variant,
        league=league,
        director=director,
        player=player,
        club=club,
        viewer=viewer,
        # Whoever knows an unlisted league's id may see its divisions.
        unlisted_too=unlisted_too or league is not None,
        championship=championship,
        once=None if every_stage or league or championship else once,
    )
    return Page(stages.with_names(connection, cast(list[TournamentSummary], page.items)), page.next)


def directed_with(connection: Connection, director: str, player: str) -> list[str]:
    """The ids of those that this player is in and that one directs, divisions included."""
    rows = connection.execute(
        "SELECT stream FROM tournaments WHERE directors @> ARRAY[%s] AND entrants @> ARRAY[%s]",
        (director, player),
    )
    return [TOURNAMENTS.id_of(stream) for (stream,) in rows]


def heading(connection: Connection, id: str) -> TournamentHeading:
    """Its name, directors and version, without the cost of naming the whole field."""
    (tournament,) = summaries.with_names(connection, [_projected(connection, id)])
    return TournamentHeading(
        id=tournament["id"],
        version=tournament["version"],
        name=tournament["name"],
        director=tournament["director"],
        co_directors=tournament["co_directors"],
        officers=tournament["officers"],
        league=tournament["league"],
    )


def read(connection: Connection, id: str) -> TournamentView:
    return _with_names(connection, _projected(connection, id))


def directors_log(connection: Connection, id: str, wanted: acts.LogFilter) -> Page[acts.LogLine]:
    return acts.public_log(connection, TOURNAMENTS, id, log.entry, wanted)


def view_of(connection: Connection, tournament: Replayed[Tournament]) -> TournamentView:
    """Exactly this version, such as the one that a change has just made."""
    return _with_names(connection, cast(TournamentView, PROJECTION.document(tournament)))


def current_standings(connection: Connection, id: str) -> list[StandingView]:
    rows = _projected(connection, id)["standings"]
    names = players.names_of(connection, (row["player"] for row in rows))
    return [{**row, "player": names[row["player"]]} for row in rows]


def table_after(
    connection: Connection, id: str, round: int | None = None, as_played: bool = False
) -> TableView:
    tournament = TOURNAMENTS.load(connection, id).state
    if round is not None and round > len(tournament.rounds):
        raise Invalid(f"round: the tournament has reached only round {len(tournament.rounds)}")
    then = rulings.as_played(tournament) if as_played else tournament
    then = then if round is None else up_to_round(then, min(round, len(then.rounds)))
    names = players.names_of(connection, then.entrants)
    return TableView(
        round=len(then.rounds),
        complete=not (then.unfinished() or knockout.next_games(then)),
        standings=[row.view(names[row.player]) for row in standings(then)],
        team_standings=naming.with_names(connection, teams.table(then)),
        **rulings.rulings_of(tournament),
    )


def results(connection: Connection, id: str, as_played: bool = False) -> exports.Table:
    """All that the cross table and the exported files are made from."""
    tournament = TOURNAMENTS.load(connection, id).state
    title = texts.read(connection, [tournament.terms.name]).get(tournament.terms.name, "")
    names = players.names_of(connection, tournament.entrants)
    names |= naming.of_teams(connection, tournament.teams)
    shown = rulings.as_played(tournament) if as_played else tournament
    return exports.Table(shown, title, names, standings(shown), scores_of(shown))


def cross_table(connection: Connection, id: str, as_played: bool = False) -> CrossTableView:
    table = results(connection, id, as_played)
    of_teams = naming.with_names(connection, teams.table(table.tournament, with_results=True))
    return CrossTableView(
        rows=exports.cross_table(table),
        team_rows=of_teams,
        **rulings.rulings_of(TOURNAMENTS.load(connection, id).state),
    )


def is_too_late_to_reseat(connection: Connection, id: str, game: str) -> bool:
    tournament = TOURNAMENTS.load(connection, id).state
    return game in tournament.places and reseating.is_too_late(connection, tournament, game)


def require_game(connection: Connection, id: str, game: str) -> None:
    tournament = TOURNAMENTS.load(connection, id).state
    tournament.pair_of(tournament.replays.get(game, game))


def warnings_about(connection: Connection, id: str, games: list[str]) -> dict[str, list[str]]:
    """By game, what to tell a director who is about to correct its result."""
    tournament = TOURNAMENTS.load(connection, id).state
    return {
        game: reseating.warnings_about(connection, tournament, game)
        + stages.warnings_about(tournament)
        for game in games
        if game in tournament.places and game in tournament.results
    }


def trophies(
    connection: Connection,
    name: str,
    *,
    limit: int,
    after: str | None = None,
    viewer: str | None = None,
) -> Page[Trophy]:
    """A player's first three places. They are read from the tables, so they follow a ruling."""
    player = players.id_of(connection, name)
    if sanctions.is_in_force(connection, player, "cheating"):
        return Page([], None)
    query = {"player": player, "limit": limit, "viewer": viewer}
    query |= {"missed": stages.finals_just_missed(connection, player)}
    query |= {} if after is None else {"after": after}
    page = newest_first(connection, PROJECTION, _ON_THE_PODIUM, query)
    places = [
        (tournament, place)
        for tournament in cast(list[TournamentView], page.items)
        if (place := _trophy_in(connection, tournament, player))
    ]
    titles = texts.read(connection, (tournament["name"] for tournament, _ in places))
    importers = players.names_of(connection, (t["director"] for t, _ in places if t["imported_at"]))
    heads = stages.championship_names(connection, [tournament for tournament, _ in places])
    won = [
        Trophy(
            tournament=tournament["id"],
            name=titles.get(tournament["name"], ""),
            championship=tournament["championship"] if tournament["id"] in heads else None,
            championship_name=heads.get(tournament["id"]),
            league=tournament["league"],
            rank=rank,
            players=among,
            of_teams=bool(tournament["boards"]),
            created_at=tournament["created_at"],
            imported_by=importers[tournament["director"]] if tournament["imported_at"] else None,
        )
        for tournament, (rank, among) in places
    ]
    return Page(won, page.next)


def _trophy_in(
    connection: Connection, tournament: TournamentView, player: str
) -> tuple[int, int] | None:
    """The rank, and among how many."""
    table = tournament["standings"]
    if player in tournament["podium"]:
        own = next(row["rank"] for row in table if row["player"] == player)
        return teams.rank_of(tournament, player) or own, len(tournament["team_standings"] or table)
    is_final = tournament["qualifiers"] and not tournament["playoffs"]
    return stages.trophy_in(connection, tournament["id"], player) if is_final else None


def _projected(connection: Connection, id: str) -> TournamentView:
    return cast(TournamentView, PROJECTION.read(connection, id))


def _with_names(connection: Connection, tournament: TournamentView) -> TournamentView:
    listed = (entrant["name"] for entrant in (*tournament["entrants"], *tournament["pending"]))
    barred = (player for pair in tournament["forbidden"] for player in pair)
    names = players.names_of(connection, [*tournament["invited"], *listed, *barred])

    def named(ids: list[str]) -> list[str]:
        return [names[player] for player in ids]

    def entrants(rows: list[EntrantView]) -> list[EntrantView]:
        return [{**row, "name": names[row["name"]]} for row in rows]

    def pairings(rows: list[PairingView]) -> list[PairingView]:
        return [
            {**row, "black": names[row["black"]], "white": names.get(row["white"] or "")}
            for row in rows
        ]

    (summary,) = stages.with_names(connection, summaries.with_names(connection, [tournament]))
    proposal, matches = tournament["proposal"], [r["matches"] for r in tournament["rounds"]]
    return {
        **summary,
        "entrants": entrants(tournament["entrants"]),
        "pending": entrants(tournament["pending"]),
        "forbidden": [[names[player] for player in pair] for pair in tournament["forbidden"]],
        "invited": named(tournament["invited"]),
        "left_out": entrants(tournament["left_out"]),
        "podium": named(tournament["podium"]),
        "proposal": proposal
        and {
            **proposal,
            "pairings": pairings(proposal["pairings"]),
            "sitting_out": named(proposal["sitting_out"]),
            "unseated": named(proposal["unseated"]),
        },
        "rounds": [
            {
                **r,
                "pairings": pairings(r["pairings"]),
                "sitting_out": named(r["sitting_out"]),
                "matches": own,
            }
            for r, own in zip(
                tournament["rounds"], naming.with_names(connection, matches), strict=True
            )
        ],
        **naming.in_tournament(connection, tournament),
        "standings": [{**row, "player": names[row["player"]]} for row in tournament["standings"]],
    }
