"""Reading sections, playoffs and championships.

These are made from the replayed streams, so they follow a correction at once, and no row of one
tournament depends on another.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast

from wyps._events.connection import Connection
from wyps._services.competitions.competition import NOW
from wyps._services.competitions.entry.listing import UNNAMED
from wyps._services.competitions.tournaments.projection import PROJECTION
from wyps._services.competitions.tournaments.stages import (
    championship,
    links,
    playoffs,
    qualifying,
    splitting,
    views,
)
from wyps._services.competitions.tournaments.stages.championship import Members, Place
from wyps._services.competitions.tournaments.stages.views import StageSummary
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import texts
from wyps._services.core.refusals import NotFound
from wyps._services.players import queries as players

AnySummary = TypeVar("AnySummary", bound=StageSummary)

_TOO_LATE = "The playoff has started, so a correction can no longer change who qualified."
_JUST_MISSED = """
    SELECT DISTINCT final.stream
    FROM tournaments AS earlier JOIN tournaments AS final USING (championship)
    WHERE earlier.entrants @> ARRAY[%(player)s] AND NOT final.entrants @> ARRAY[%(player)s]
        AND final.status = 'finished' AND cardinality(final.entrants) < 3
        AND json_array_length(final.summary -> 'qualifiers') > 0
        AND EXISTS (
            SELECT FROM json_array_elements(earlier.document -> 'standings') AS line
            WHERE line ->> 'player' = %(player)s AND (line ->> 'rank')::integer <= 3
        )
"""


@dataclass(frozen=True)
class FinalPlaces:
    """Of one title: a tournament by itself, a section, or a playoff with all that led to it."""

    tournament: str
    places: list[Place]


def final_places(connection: Connection, id: str) -> list[FinalPlaces]:
    """One ranking for each title that this tournament leads to and that has been decided.

    The id of a championship gives all of its titles.
    """
    members = links.members_with(connection, id)
    start = None if id == members[id].stage.championship else id
    return [
        FinalPlaces(decider.id, championship.ranking(members, decider))
        for decider in championship.deciders(members, start)
        if decider.status == "finished"
    ]


def finals_just_missed(connection: Connection, player: str) -> list[str]:
    """The streams of playoffs of two after which this player may be third. `trophy_in` knows."""
    return [stream for (stream,) in connection.execute(_JUST_MISSED, {"player": player})]


def trophy_in(connection: Connection, id: str, player: str) -> tuple[int, int] | None:
    """The player's rank in the title that it decides, and among how many, if that is a trophy."""
    members = links.members_with(connection, id)
    own = [place for place in championship.honoured(members, members[id]) if place.player == player]
    return (own[0].rank, len(championship.ranking(members, members[id]))) if own else None


def stages(connection: Connection, id: str) -> list[views.StageView]:
    """Of the championship that this tournament is in, the earliest first."""
    return _stages(connection, links.members_with(connection, id), id)


def read(connection: Connection, id: str) -> views.ChampionshipView:
    """By the id of any of its tournaments."""
    members = links.members_with(connection, id)
    if not members[id].stage.championship:
        raise NotFound("this tournament is in no championship")
    listed = _stages(connection, members, id)
    titles = {stage["tournament"]: stage["name"] for stage in listed}
    names = players.names_of(connection, (p for each in members.values() for p in each.entrants))

    def title(decider: Tournament) -> views.TitleView:
        honoured = [place.player for place in championship.honoured(members, decider)]
        ranking = [
            views.PlaceView(
                rank=place.rank,
                player=names[place.player],
                tournament=place.tournament,
                games=place.games,
                removed=place.removed,
                has_trophy=place.player in honoured,
            )
            for place in championship.ranking(members, decider)
        ]
        return views.TitleView(
            tournament=decider.id,
            name=titles[decider.id],
            status=decider.status,
            podium=[names[player] for player in honoured],
            ranking=ranking,
        )

    head = members[listed[0]["tournament"]]
    return views.ChampionshipView(
        id=head.id,
        name=titles[head.id],
        status=championship.status_of(members),
        unlisted=head.terms.unlisted,
        players=len({player for each in members.values() for player in each.by_rating()}),
        stages=listed,
        titles=[title(decider) for decider in championship.deciders(members)],
    )


def field_of(connection: Connection, id: str) -> views.FieldView:
    """Who has qualified for a playoff, or would if its sources ended now."""
    playoff = TOURNAMENTS.load(connection, id).state
    if not playoff.terms.qualifiers:
        raise NotFound("this tournament has no qualifiers")
    sources = qualifying.sources_of(playoff, partial(TOURNAMENTS.load, connection))
    settled = playoff.stage.qualified
    unavailable = (
        settled.unavailable if settled else playoffs.unavailable(connection, playoff, sources)
    )
    now = qualifying.select(playoff, sources, unavailable)
    field = settled.field if settled else () if playoff.is_over else now.field
    in_field = {each.player for each in field}
    passed_over = {p: cause for p, cause in now.passed_over.items() if p not in in_field}
    declined = playoff.stage.declined
    names = players.names_of(connection, [*in_field, *passed_over, *declined])
    titles = _titles(connection, (source.tournament for source in sources), playoff)
    due = None if settled or playoff.is_over else qualifying.due_at(playoff, sources)
    return views.FieldView(
        settled=settled is not None,
        ready=all(source.tournament.is_over for source in sources),
        starts_at=None if due == NOW else due,
        corrected_since=bool(settled) and in_field != {each.player for each in now.field},
        sources=[
            views.SourceView(
                tournament=source.tournament.id,
                name=titles[source.tournament.id],
                status=source.tournament.status,
                top=source.top,
            )
            for source in sources
        ],
        field=[
            views.QualifiedView(
                seed=seed, player=names[each.player], tournament=each.tournament, rank=each.rank
            )
            for seed, each in enumerate(field, 1)
        ],
        passed_over=[{"player": names[p], "cause": cause} for p, cause in passed_over.items()],
        declined=[{"player": names[p], "cause": cause} for p, cause in declined.items()],
    )


def split_of(connection: Connection, id: str) -> views.SplitView:
    """An entry list's sections, or those that it would have if it started now."""
    entry_list = TOURNAMENTS.load(connection, id).state
    terms, stage = entry_list.terms, entry_list.stage
    if not terms.sections:
        raise NotFound("this tournament has no sections")
    formed = {section.number: section for section in stage.sections or splitting.split(entry_list)}
    went_to = {player: s.number for s in formed.values() for player in s.players}
    merged = {
        n: went_to.get(p) for p, n in splitting.intended(entry_list).items() if n not in formed
    }
    names = players.names_of(connection, went_to)
    titles = texts.read(connection, (section.name for section in terms.sections))
    sections = [
        views.SectionView(
            number=number,
            name=titles.get(section.name, ""),
            min_rating=section.min_rating,
            tournament=formed[number].tournament if stage.sections and number in formed else None,
            merged_into=merged.get(number),
            players=[
                {
                    "name": names[p],
                    "rating": entry_list.entrants[p].rating,
                    "moved": p in stage.moved,
                }
                for p in (formed[number].players if number in formed else ())
            ],
        )
        for number, section in enumerate(terms.sections, 1)
    ]
    return views.SplitView(settled=bool(stage.sections), sections=sections)


def warnings_about(source: Tournament) -> list[str]:
    """What to tell a director who is about to correct one of its results."""
    has_sent = any(link.sent is not None for link in source.stage.playoffs.values())
    return [_TOO_LATE] if has_sent else []


def championship_names(
    connection: Connection, stages: Sequence[Mapping[str, Any]]
) -> dict[str, str]:
    """By the id of each stage's summary. A listed stage does not name an unlisted championship."""
    heads = {
        id: PROJECTION.read(connection, id) for id in {s["championship"] for s in stages} if id
    }
    written = texts.read(connection, (head["name"] for head in heads.values())) if heads else {}
    return {
        stage["id"]: written.get(head["name"], "")
        for stage in stages
        if (head := heads.get(stage["championship"]))
        and (stage["unlisted"] or not head["unlisted"])
    }


def with_names(connection: Connection, summaries: Sequence[AnySummary]) -> list[AnySummary]:
    """Fill in the names of sections and championships."""
    hashes = [section["name"] for summary in summaries for section in summary["sections"]]
    written = texts.read(connection, hashes) if hashes else {}
    heads = championship_names(connection, summaries)

    def named(summary: AnySummary) -> AnySummary:
        shown = summary.copy()
        shown["sections"] = [{**s, "name": written.get(s["name"], "")} for s in summary["sections"]]
        shown["championship_name"] = heads.get(cast(Mapping[str, Any], summary)["id"])
        return shown

    return list(map(named, summaries))


def _titles(
    connection: Connection, others: Iterable[Tournament], seen_from: Tournament
) -> dict[str, str]:
    """By id."""
    terms = {each.id: each.terms for each in others}
    written = texts.read(connection, (each.name for each in terms.values()))
    return {
        id: UNNAMED
        if each.unlisted and not seen_from.terms.unlisted
        else written.get(each.name, "")
        for id, each in terms.items()
    }


def _stages(connection: Connection, members: Members, seen_from: str) -> list[views.StageView]:
    titles = _titles(connection, members.values(), members[seen_from])
    return [
        views.StageView(
            tournament=each.id,
            name=titles[each.id],
            role=_role(each),
            format=each.terms.format,
            status=each.status,
            players=len(each.active()),
            playoffs=list(each.stage.playoffs),
            is_extra=each.stage.is_extra,
        )
        for each in championship.in_order(members)
    ]


def _role(tournament: Tournament) -> views.Role:
    if tournament.terms.sections:
        return "entry-list"
    if tournament.stage.entry_list:
        return "section"
    return "playoff" if tournament.terms.qualifiers else "first-stage"
