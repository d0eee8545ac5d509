"""What a tournament's facts do to its games and its players' inboxes, in the same transaction."""

from collections.abc import Sequence
from typing import assert_never

from wyps._engine.board import COLOURS
from wyps._services.competitions.acts import Act
from wyps._services.competitions.entry.effects import tell_directors, tell_invited
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.teams import notices as team_notices
from wyps._services.competitions.teams.events import TeamFact
from wyps._services.competitions.tournaments import countdown, events
from wyps._services.competitions.tournaments.events import Pair, Result, TournamentFact
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.formats.rules import seated
from wyps._services.competitions.tournaments.stages.events import StageFact
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import StateConflict
from wyps._services.core.streams import Replayed
from wyps._services.games import commands as games
from wyps._services.games import decide as game_rules
from wyps._services.games import queries as game_queries
from wyps._services.games import real_boards
from wyps._services.games.events import GameCreated
from wyps._services.games.notices import forget_endings
from wyps._services.games.state import Game
from wyps._services.notices import commands as notices

_SAID_TO_BE_PLAYED = (real_boards.REPORTED, real_boards.IMPORTED)
_CAUSES = {
    "no-shows": "you did not start two of your games",
    "no-team": "it started while you were in no team",
    "not-checked-in": "you had not checked in",
    "not-admitted": "it started before your entry was approved",
}


def result_of(game: Game) -> Result:
    """As FIDE has it, a game in which both moved was played, however it ended."""
    moved = tuple(filter(game.has_moved, COLOURS))
    is_played = len(moved) == 2 or game.reason in ("resignation", *_SAID_TO_BE_PLAYED)
    played = game.winner is not None and is_played
    return Result(game.winner, game.reason or "", played, moved)


def recorded(tournament: Tournament, game: Game) -> events.ResultRecorded:
    """Of a game that is over. What counts is when it ended, however late that is reported."""
    is_late = bool(tournament.floor and tournament.floor.is_time_up(game.ended_at or 0))
    return events.ResultRecorded(game.id, result_of(game), late=is_late)


def carry_out(transaction: Transaction, after: Replayed[Tournament], fact: TournamentFact) -> None:
    tournament = after.state
    match fact:
        case events.RoundPaired():
            _start_games(transaction, tournament, fact.pairing.pairs)
        case events.MatchContinued():
            _start_games(transaction, tournament, [fact.pair])
        case events.MatchReseated():
            for game in fact.annulled:
                games.rule(transaction, game, None, "annulled")
            if fact.pair:
                _start_games(transaction, tournament, [fact.pair])
        case events.ResultRecorded(act=Act()):
            games.rule(transaction, fact.game, fact.result.winner, fact.result.reason)
        case events.GameAnnulled():
            games.rule(transaction, fact.game, None, "annulled")
            if fact.replay:
                _start_games(transaction, tournament, [tournament.pair_of(fact.replay)])
        case events.RoundReplayed():
            for game in (*fact.taken_back, *fact.annulled):
                games.rule(transaction, game, None, "annulled")
            # Asked again now that they are over, since a first move may have slipped in.
            if any(game_queries.current(transaction.begin(), id).ply for id in fact.taken_back):
                raise StateConflict("play has just begun in a later round")
            _start_games(transaction, tournament, fact.pairs)
        case events.ClocksSet():
            for game in _running_in(tournament, fact.rounds):
                games.stop_clocks(transaction, game, stopped=fact.stopped)
        case events.PlayInterrupted():
            for game in _running_in(tournament, fact.rounds):
                games.stop_clocks_as_of(transaction, game, fact.since)
        case events.PlayResumed():
            for game in _running_in(tournament, fact.rounds):
                games.stop_clocks(transaction, game, stopped=False)
        case InvitationSet():
            tell_invited(transaction, after, fact)
        case events.GameTakenToBoard():
            real_boards.take_to_board(transaction, fact.game)
        case events.TimeGiven():
            games.add_time(transaction, fact.game, fact.colours, fact.amount)
        case (
            events.TournamentCreated()
            | events.TermsChanged()
            | events.DirectorsNamed()
            | OfficersSet()
            | events.PlayerEntered()
            | events.PlayerCheckedIn()
            | TeamFact()
            | StageFact()
            | events.PlayerLeft()
            | events.RoundSkipped()
            | events.PlayerPaused()
            | events.PairForbidden()
            | events.TournamentStarted()
            | events.RoundProposed()
            | events.ProposalAnswered()
            | events.ResultRecorded()
            | events.PauseSet()
            | events.DeadlinePassed()
            | events.TournamentEnded()
            | events.TournamentReopened()
            | events.ResultsImported()
            | events.ResultsDeclaredFinal()
        ):
            pass
        case _:
            assert_never(fact)
    _settle_waiting_entries(transaction, after.head.stream, fact)
    _tell_players(transaction, after, fact)
    team_notices.tell(transaction, tournament, after.head, fact)


def _running_in(tournament: Tournament, rounds: Sequence[int]) -> list[str]:
    return [game for game in tournament.unfinished() if tournament.round_of(game) in rounds]


def end_games_that_cannot_go_on(
    transaction: Transaction, tournament: Tournament
) -> list[TournamentFact]:
    """Those of players who have left, and all of them after a deadline or a cancellation."""
    ended = []
    for id, pair in tournament.unfinished().items():
        seats = zip(COLOURS, (pair.black, pair.white), strict=True)
        absent = [colour for colour, player in seats if not tournament.can_play(player)]
        if tournament.status == "cancelled":
            ended.append(games.end(transaction, id, None, "cancelled"))
        elif knockout.is_superfluous(tournament, id):
            ended.append(games.end(transaction, id, None, "superfluous"))
        elif absent:
            ended.append(games.forfeit(transaction, id, absent))
        elif tournament.is_past_deadline and not goes_by_time_left(tournament, id):
            ended.append(games.end(transaction, id, None, "deadline"))
        elif tournament.is_past_deadline:
            ended.append(games.end_on_time_left(transaction, id, "deadline"))
    return [recorded(tournament, game) for game in ended]


def goes_by_time_left(tournament: Tournament, game: str) -> bool:
    """At a deadline. A game at a real board has no clock to go by."""
    return tournament.terms.deadline_rule != "no-result" and not tournament.is_over_the_board(game)


def game_terms(tournament: Tournament, pair: Pair) -> GameCreated:
    terms = tournament.terms
    return game_rules.create(
        terms.variant,
        terms.size,
        pair.black,
        pair.white,
        rated=terms.rated,
        clock=None if terms.over_the_board else terms.clock,
        tournament=tournament.id,
        first_move_within=None if terms.over_the_board else terms.first_move_within,
        vacation=terms.vacation,
        exchange=terms.exchange,
        lexicon=terms.lexicon,
    )


def _start_games(transaction: Transaction, tournament: Tournament, pairs: Sequence[Pair]) -> None:
    if tournament.terms.over_the_board:
        for pair in pairs:
            if pair.game:
                real_boards.create(transaction, pair.game, game_terms(tournament, pair))
        return
    delay = countdown.begin(transaction, tournament, len(pairs))
    for pair in pairs:
        if pair.game is None:
            continue
        games.create(transaction, pair.game, game_terms(tournament, pair), delay)
        if tournament.round_of(pair.game) in tournament.stopped_rounds:
            games.stop_clocks(transaction, pair.game, stopped=True)


def _settle_waiting_entries(transaction: Transaction, stream: str, fact: TournamentFact) -> None:
    if isinstance(fact, events.TournamentEnded):
        notices.settle(transaction.begin(), stream, "entry-waiting")
    elif isinstance(fact, events.PlayerLeft) or (
        isinstance(fact, events.PlayerEntered) and not fact.pending
    ):
        notices.settle(transaction.begin(), stream, "entry-waiting", fact.player)


def _tell_players(
    transaction: Transaction, after: Replayed[Tournament], fact: TournamentFact
) -> None:
    tournament, head = after.state, after.head

    def notify(player: str, kind: str, **details: object) -> None:
        title = tournament.terms.name
        notices.notify(transaction, player, kind, head.stream, head.version, title=title, **details)

    def tell_pair(pair: Pair, kind: str, **details: object) -> None:
        for player, other in ((pair.black, pair.white), (pair.white, pair.black)):
            if player and tournament.is_active(player):
                notify(player, kind if other else "bye", other=other, game=pair.game, **details)

    match fact:
        case events.TournamentStarted() if tournament.floor:
            for player in tournament.active():
                notify(player, "arena-started")
        case events.RoundPaired() if tournament.floor:
            # Players are paired many times in an evening, so the last game's notice goes.
            people = filter(None, map(tournament.floor.people.get, seated(fact.pairing.pairs)))
            forget_endings(transaction, {one.last_game for one in people if one.last_game})
        case events.RoundPaired() if tournament.terms.all_at_once:
            for player in tournament.active() if fact.pairing.round == 1 else ():
                notify(player, "games-started")
        case events.RoundPaired():
            for pair in fact.pairing.pairs:
                tell_pair(pair, "round-paired", round=fact.pairing.round)
        case events.MatchContinued():
            tell_pair(fact.pair, "game-added")
        case events.MatchReseated(pair=Pair() as pair):
            tell_pair(pair, "round-paired", round=len(tournament.rounds))
        case events.PlayerEntered(pending=True):
            tell_directors(transaction, after, fact.player)
        case events.RoundReplayed():
            for pair in fact.pairs:
                tell_pair(pair, "game-added", round=fact.round)
        case events.PlayInterrupted():
            for director in tournament.directors:
                notify(director, "play-interrupted")
        case events.GameAnnulled(replay=str(replay)):
            tell_pair(tournament.pair_of(replay), "game-added")
        case events.PlayerEntered(act=Act(by=director)) if director != fact.player:
            notify(fact.player, "entered", other=director)
        case events.PlayerLeft(cause="removed", act=Act() as act):
            notify(fact.player, "removed", cause=f"a {act.role} removed you")
        case events.PlayerLeft() if fact.cause in _CAUSES:
            notify(fact.player, "removed", cause=_CAUSES[fact.cause])
        case events.TournamentEnded(status="cancelled"):
            for player in tournament.active():
                notify(player, "cancelled")
        case (
            events.TournamentCreated()
            | events.TermsChanged()
            | events.DirectorsNamed()
            | OfficersSet()
            | InvitationSet()
            | events.PlayerEntered()
            | events.PlayerCheckedIn()
            | TeamFact()
            | StageFact()
            | events.PlayerLeft()
            | events.RoundSkipped()
            | events.PlayerPaused()
            | events.PairForbidden()
            | events.TournamentStarted()
            | events.RoundProposed()
            | events.ProposalAnswered()
            | events.MatchReseated()
            | events.ResultRecorded()
            | events.GameAnnulled()
            | events.PauseSet()
            | events.ClocksSet()
            | events.PlayResumed()
            | events.TimeGiven()
            | events.DeadlinePassed()
            | events.TournamentEnded()
            | events.TournamentReopened()
            | events.GameTakenToBoard()
            | events.ResultsImported()
            | events.ResultsDeclaredFinal()
        ):
            pass
        case _:
            assert_never(fact)
