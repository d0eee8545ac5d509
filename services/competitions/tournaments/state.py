"""A tournament as its events leave it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar, assert_never

from wyps._services.competitions.acts import Act
from wyps._services.competitions.entry.events import Invitation, InvitationSet
from wyps._services.competitions.hosting.officers import OfficersSet, in_charge
from wyps._services.competitions.teams import rounds as team_rounds
from wyps._services.competitions.teams import state as team_state
from wyps._services.competitions.teams.events import TeamFact
from wyps._services.competitions.tournaments import events, proposals
from wyps._services.competitions.tournaments.arena import floor as floors
from wyps._services.competitions.tournaments.events import (
    LeavingCause,
    Pair,
    Pairing,
    Recurrence,
    Result,
    Terms,
)
from wyps._services.competitions.tournaments.stages import state as stages
from wyps._services.competitions.tournaments.stages.events import (
    AnyStageFact,
    PlayersAssigned,
    StageFact,
)
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import NotFound, StateConflict
from wyps._services.core.streams import StreamKind, UnknownEvent
from wyps._services.games.real_boards import REPORTED

Status = Literal["open", "playing", "finished", "cancelled"]
Item = TypeVar("Item")

ANNULLED = Result(None, "annulled", played=False, moved=())


@dataclass(frozen=True)
class Entrant:
    rating: int
    status: Literal["pending", "entered"] | LeavingCause
    checked_in: bool = False
    # Whether they have ever been in the running tournament, and so have a row in its table.
    in_table: bool = False
    skips: frozenset[int] = frozenset()
    # The games that they have failed to turn up for since they last entered.
    no_shows: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Tournament:
    id: str
    director: str
    co_directors: tuple[str, ...]
    terms: Terms
    recurrence: Recurrence | None
    league: str | None
    created_at: int
    status: Status = "open"
    cause: str | None = None
    cause_text: str | None = None
    # In the order of first entry.
    entrants: Mapping[str, Entrant] = field(default_factory=dict)
    invitations: Mapping[str, Invitation] = field(default_factory=dict)
    forbidden: frozenset[frozenset[str]] = frozenset()
    # As it was at the start. A Swiss seeds late entries too: see `by_rating`.
    seeding: tuple[str, ...] = ()
    planned_rounds: int | None = None
    rounds: tuple[tuple[Pair, ...], ...] = ()
    results: Mapping[str, Result] = field(default_factory=dict)
    # Where each game is: its round's index, and its index in the round.
    places: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    replays: Mapping[str, str] = field(default_factory=dict)
    proposal: Pairing | None = None
    approved: bool = False
    # What has become of a director's own pairings since they saved them, if anything.
    hand_pairings: Literal["amended", "discarded"] | None = None
    # The `id_of` each proposal that became a round.
    started_proposals: frozenset[str] = frozenset()
    # For each round, those who were in the tournament and had no seat.
    sat_out: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    rules: int = 1
    paused: bool = False
    stopped_rounds: frozenset[int] = frozenset()
    interruption: events.PlayInterrupted | None = None
    # When play was last interrupted or resumed.
    interruption_changed_at: int = 0
    # How often a round has been replayed. A round that is paired afresh needs new ids for games.
    round_replays: int = 0
    requests: frozenset[str] = frozenset()
    last_result_at: int | None = None
    is_past_deadline: bool = False
    # When each round was paired.
    paired_at: tuple[int, ...] = ()
    # The games that a director has moved to a real board, each with its table.
    taken_to_boards: Mapping[str, int | None] = field(default_factory=dict)
    imported_at: int | None = None
    last_day: int | None = None
    # For each game that was ruled on: its own result, or None if a ruling ended it.
    before_rulings: Mapping[str, Result | None] = field(default_factory=dict)
    ruled_by_moderators: frozenset[str] = frozenset()
    tiebreaks_at_start: tuple[events.TieBreak, ...] | None = None
    final_at: int | None = None
    teams: team_state.Teams = field(default_factory=team_state.Teams)
    stage: stages.Stage = field(default_factory=stages.Stage)
    # Only an arena has one.
    floor: floors.Floor | None = None
    officers: tuple[str, ...] = ()

    @property
    def directors(self) -> tuple[str, ...]:
        return (*in_charge(self.director, self.officers), *self.co_directors)

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def is_final(self) -> bool:
        return self.final_at is not None

    def require_not_over(self) -> None:
        if self.is_over:
            raise StateConflict(f"the tournament is {self.status}")

    def is_active(self, player: str | None) -> bool:
        entrant = self.entrants.get(player or "")
        return entrant is not None and entrant.status == "entered"

    def can_play(self, player: str | None) -> bool:
        """Whether a game of theirs can go on."""
        return self.is_active(player) and not self.teams.has_left_with_team(player)

    @property
    def field_size(self) -> int:
        """How many teams or players are seeded."""
        return len(self.teams.seeding or self.seeding)

    def active(self) -> list[str]:
        return list(filter(self.is_active, self.entrants))

    def was_removed(self, player: str) -> bool:
        return player in self.entrants and self.entrants[player].status == "removed"

    def everyone(self) -> list[str]:
        return list(self.entrants)

    def by_rating(self) -> list[str]:
        """Everyone in the table. Equal ratings keep the order of entry: names never count."""
        field = [p for p, e in self.entrants.items() if e.in_table or e.status == "entered"]
        if self.terms.qualifiers:
            # They were entered in the order in which they qualified, which is their seeding.
            return field
        return sorted(field, key=lambda player: -self.entrants[player].rating)

    def pairs(self) -> Iterator[Pair]:
        return (pair for round in self.rounds for pair in round)

    def unfinished(self) -> dict[str, Pair]:
        return {game: self.pair_of(game) for game in self.places if game not in self.results}

    def pair_of(self, game: str) -> Pair:
        if game not in self.places:
            raise NotFound("this tournament has no such game")
        round, index = self.places[game]
        return self.rounds[round][index]

    def round_of(self, game: str) -> int:
        return self.places[game][0] + 1

    def counts(self, game: str) -> bool:
        """Whether a game scores: one that ended after its arena's time was up does not."""
        if self.floor is None:
            return True
        return game not in self.floor.late and (game in self.results or self.status != "finished")

    def is_over_the_board(self, game: str) -> bool:
        return self.terms.over_the_board or game in self.taken_to_boards

    def id_of(self, proposal: Pairing) -> str:
        """The same exactly when a director would approve the same."""
        if proposal.matches:
            # The boards are the captains' to name, until the round starts.
            return derived_id(self.id, proposal.round, [(m.home, m.away) for m in proposal.matches])
        seats = [(pair.black, pair.white) for pair in proposal.pairs]
        return derived_id(self.id, proposal.round, seats, sorted(proposal.absent))

    def winner_of(self, pair: Pair) -> str | None:
        result = self.results.get(pair.game or "")
        if result is None or result.winner is None:
            return None
        return pair.black if result.winner == "black" else pair.white


def begin(id: str, fact: events.TournamentFact, time: int) -> Tournament:
    if not isinstance(fact, events.TournamentCreated):
        raise UnknownEvent(f"tournament {id} does not begin with its creation")
    state = Tournament(
        id, fact.director, fact.co_directors, fact.terms, fact.series, fact.league, time
    )
    return replace(state, floor=floors.Floor()) if fact.terms.duration else state


def evolve(state: Tournament, fact: events.TournamentFact, time: int) -> Tournament:
    after = _evolved(state, fact, time)
    if state.floor:
        floor = floors.evolve(state.floor, fact, time, state.terms, state.pair_of, state.results)
        return replace(after, floor=floor)
    if state.terms.boards:
        return team_rounds.followed(state, after, fact)
    return proposals.followed(state, after, fact)


def _evolved(state: Tournament, fact: events.TournamentFact, time: int) -> Tournament:
    match fact:
        case events.TermsChanged():
            planned = state.planned_rounds
            if planned and fact.terms.rounds != state.terms.rounds:
                planned = fact.terms.rounds
            return replace(state, terms=fact.terms, planned_rounds=planned)
        case events.DirectorsNamed():
            return replace(state, co_directors=fact.co_directors)
        case OfficersSet():
            others = fact.others_among(state.co_directors)
            return replace(state, officers=fact.officers, co_directors=others)
        case InvitationSet():
            return replace(state, invitations={**state.invitations, fact.player: fact.invitation})
        case events.PlayerEntered():
            return _entered(state, fact)
        case events.PlayerCheckedIn():
            return _with_entrant(state, fact.player, checked_in=True)
        case events.PlayerLeft():
            return _with_entrant(state, fact.player, status=fact.cause, checked_in=False)
        case events.RoundSkipped():
            skips = _toggled(state.entrants[fact.player].skips, {fact.round}, fact.skipped)
            return _with_entrant(state, fact.player, skips=skips)
        case events.PlayerPaused():
            # It changes only the floor.
            return state
        case events.PairForbidden():
            pair = {frozenset(fact.players)}
            return replace(state, forbidden=_toggled(state.forbidden, pair, fact.forbidden))
        case events.TournamentStarted():
            seeded = {p: replace(state.entrants[p], in_table=True) for p in fact.seeding}
            return replace(
                state,
                status="playing",
                entrants={**state.entrants, **seeded},
                seeding=fact.seeding,
                planned_rounds=fact.rounds,
                rules=fact.rules,
                tiebreaks_at_start=state.terms.tiebreaks,
            )
        case events.RoundProposed():
            fate = None if fact.act else state.hand_pairings
            return replace(state, proposal=fact.pairing, approved=False, hand_pairings=fate)
        case events.ProposalAnswered():
            proposal = state.proposal if fact.approved else None
            return replace(state, proposal=proposal, approved=fact.approved, hand_pairings=None)
        case events.RoundPaired():
            state = replace(state, paired_at=(*state.paired_at, time))
            return _paired(state, fact.pairing)
        case events.MatchContinued():
            return _with_round(state, len(state.rounds) - 1, (*state.rounds[-1], fact.pair))
        case events.MatchReseated():
            return _reseated(state, fact, time)
        case events.ResultRecorded():
            if fact.act:
                state = _ruled(state, fact.game, fact.result, fact.act)
            return _with_result(state, fact.game, fact.result, time)
        case events.GameAnnulled() if fact.replay:
            state = _to_be_replayed(state, {fact.game: fact.replay})
            return _replayed(_with_result(state, fact.game, ANNULLED, time), fact.game, fact.replay)
        case events.GameAnnulled():
            state = _ruled(state, fact.game, ANNULLED, fact.act)
            return _with_result(state, fact.game, ANNULLED, time)
        case events.PauseSet():
            return replace(state, paused=fact.paused)
        case events.ClocksSet():
            stopped = _toggled(state.stopped_rounds, set(fact.rounds), fact.stopped)
            return replace(state, stopped_rounds=stopped)
        case events.PlayInterrupted():
            state = replace(state, interruption=fact, interruption_changed_at=time)
            return replace(state, stopped_rounds=state.stopped_rounds.union(fact.rounds))
        case events.PlayResumed():
            state = replace(state, interruption=None, interruption_changed_at=time)
            return replace(state, stopped_rounds=state.stopped_rounds.difference(fact.rounds))
        case events.RoundReplayed():
            return _round_replayed(state, fact, time)
        case events.TimeGiven():
            return replace(state, requests=state.requests | {fact.request})
        case events.DeadlinePassed():
            return replace(state, is_past_deadline=True)
        case events.TournamentEnded():
            text = fact.act.reason if fact.act else None
            return replace(
                state, status=fact.status, cause=fact.cause, cause_text=text, proposal=None
            )
        case events.TournamentReopened():
            return replace(state, status="playing", cause=None)
        case events.GameTakenToBoard():
            return replace(state, taken_to_boards={**state.taken_to_boards, fact.game: fact.table})
        case events.ResultsImported():
            return _imported(state, fact, time)
        case events.ResultsDeclaredFinal():
            return replace(state, final_at=time)
        case StageFact():
            return _staged(state, fact, time)
        case TeamFact():
            return replace(state, teams=team_state.evolve(state.teams, fact))
        case events.TournamentCreated():
            raise UnknownEvent(f"tournament {state.id} is created twice")
        case _:
            assert_never(fact)


def _toggled(items: frozenset[Item], changed: set[Item], present: bool) -> frozenset[Item]:
    return items | changed if present else items - changed


def _with_entrant(state: Tournament, player: str, **changes: Any) -> Tournament:
    entrant = replace(state.entrants[player], **changes)
    return replace(state, entrants={**state.entrants, player: entrant})


def _entered(state: Tournament, fact: events.PlayerEntered) -> Tournament:
    before = state.entrants.get(fact.player, Entrant(fact.rating, "pending"))
    is_late = state.status == "playing" and not fact.pending
    entrant = replace(
        before,
        rating=fact.rating,
        status="pending" if fact.pending else "entered",
        in_table=before.in_table or is_late,
        checked_in=before.checked_in or is_late,
        no_shows=frozenset(),
    )
    return replace(state, entrants={**state.entrants, fact.player: entrant})


def _staged(state: Tournament, fact: AnyStageFact, time: int) -> Tournament:
    for entry in stages.entered_by(fact):
        state = evolve(state, events.PlayerEntered(entry.player, entry.rating), time)
        state = _with_entrant(state, entry.player, skips=frozenset(entry.skips))
    if isinstance(fact, PlayersAssigned) and state.status == "open":
        forbidden = frozenset(map(frozenset, fact.forbidden))
        state = replace(state, forbidden=forbidden, paused=fact.paused)
    keeps_trophies = state.is_final or state.league is not None
    stage = stages.evolve(state.stage, fact, is_over=state.is_over, keeps_trophies=keeps_trophies)
    return replace(state, stage=stage)


def _paired(state: Tournament, pairing: Pairing) -> Tournament:
    reviewed = {state.id_of(state.proposal)} if state.proposal else set()
    state = replace(
        state,
        proposal=None,
        approved=False,
        hand_pairings=None,
        started_proposals=state.started_proposals | reviewed,
        sat_out={**state.sat_out, pairing.round: tuple(filter(state.is_active, pairing.absent))},
    )
    return _with_round(state, len(state.rounds), pairing.pairs)


def _reseated(state: Tournament, fact: events.MatchReseated, time: int) -> Tournament:
    for game in fact.annulled:
        state = _with_result(state, game, ANNULLED, time)
    pairs = [pair for pair in state.rounds[-1] if pair.match != fact.match]
    if fact.pair:
        place = [pair.match for pair in state.rounds[-1]].index(fact.match)
        pairs.insert(place, fact.pair)
    new = fact.pair.game if fact.pair else None
    state = replace(
        state,
        places={game: place for game, place in state.places.items() if game not in fact.annulled},
        replays={**state.replays, **(dict.fromkeys(fact.annulled, new) if new else {})},
    )
    return _with_round(state, len(state.rounds) - 1, tuple(pairs))


def _round_replayed(state: Tournament, fact: events.RoundReplayed, time: int) -> Tournament:
    gone = {*fact.annulled, *fact.taken_back}
    kept = len(state.rounds) if state.terms.all_at_once else fact.round
    successors = {frozenset((pair.black, pair.white)): pair.game for pair in fact.pairs}
    replays = {
        game: replay
        for game in reversed(fact.annulled)
        for pair in [state.pair_of(game)]
        if (replay := successors.get(frozenset((pair.black, pair.white))))
    }
    state = _to_be_replayed(state, replays)
    for game in sorted(gone):
        state = _with_result(state, game, ANNULLED, time)
    state = replace(
        state,
        rounds=state.rounds[:kept],
        paired_at=state.paired_at[:kept],
        sat_out={round: players for round, players in state.sat_out.items() if round <= kept},
        stopped_rounds=frozenset(round for round in state.stopped_rounds if round <= kept),
        places={game: place for game, place in state.places.items() if game not in gone},
        replays={**state.replays, **replays},
        round_replays=state.round_replays + 1,
        proposal=None,
        approved=False,
        hand_pairings=None,
        started_proposals=frozenset(),
    )
    return _with_round(state, fact.round - 1, fact.pairs)


def _with_round(state: Tournament, index: int, pairs: tuple[Pair, ...]) -> Tournament:
    places = {pair.game: (index, place) for place, pair in enumerate(pairs) if pair.game}
    rounds = (*state.rounds[:index], pairs, *state.rounds[index + 1 :])
    return replace(state, rounds=rounds, places={**state.places, **places})


def _with_result(state: Tournament, game: str, result: Result, time: int) -> Tournament:
    pair = state.pair_of(game)
    for colour, player in (("black", pair.black), ("white", pair.white or "")):
        is_loser = result.winner not in (colour, None)
        is_no_show = is_loser and not result.played and colour not in result.moved
        no_shows = _toggled(state.entrants[player].no_shows, {game}, is_no_show)
        if no_shows != state.entrants[player].no_shows:
            state = _with_entrant(state, player, no_shows=no_shows)
    last = state.last_result_at if game in state.results else time
    return replace(state, results={**state.results, game: result}, last_result_at=last)


def _ruled(state: Tournament, game: str, result: Result, act: Act) -> Tournament:
    """Before the result is changed. A result that a director enters first is the game's own."""
    if result.reason == REPORTED and game not in state.results:
        return state
    own = state.before_rulings.get(game, state.results.get(game))
    ruled = {**state.before_rulings, game: own}
    if own == result:
        del ruled[game]
    by_moderators = state.ruled_by_moderators | ({game} if act.as_moderator else set())
    return replace(state, before_rulings=ruled, ruled_by_moderators=by_moderators)


def _to_be_replayed(state: Tournament, replays: Mapping[str, str]) -> Tournament:
    """A replay that takes the place of a result counts as a ruling on that result."""
    replaced = {
        replay: own
        for game, replay in replays.items()
        if (own := state.before_rulings.get(game, state.results.get(game)))
    }
    return replace(state, before_rulings={**state.before_rulings, **replaced})


def _imported(state: Tournament, fact: events.ResultsImported, time: int) -> Tournament:
    for index, games in enumerate(fact.rounds):
        state = _with_round(state, index, tuple(game.pair for game in games))
    entrants = {
        past.player: Entrant(past.rating, "withdrew" if past.withdrew else "entered", in_table=True)
        for past in fact.players
    }
    results = {g.pair.game or "": g.result for games in fact.rounds for g in games if g.result}
    return replace(
        state,
        status="finished",
        created_at=state.terms.starts_at or time,
        entrants=entrants,
        seeding=tuple(sorted(entrants, key=lambda player: -entrants[player].rating)),
        planned_rounds=len(fact.rounds),
        results=results,
        imported_at=time,
        last_day=fact.last_day,
    )


def _replayed(state: Tournament, game: str, replay: str) -> Tournament:
    """The new game takes the old one's place."""
    index = state.round_of(game) - 1
    pairs = tuple(replace(p, game=replay) if p.game == game else p for p in state.rounds[index])
    state = replace(
        state,
        places={other: place for other, place in state.places.items() if other != game},
        replays={**state.replays, game: replay},
    )
    return _with_round(state, index, pairs)


TOURNAMENTS: StreamKind[Tournament, events.TournamentFact] = StreamKind(
    "tournament", events.FACTS, begin, evolve
)
