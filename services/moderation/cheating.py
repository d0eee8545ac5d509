"""Annulling the games of a player who cheated, and restoring them if the sanction is lifted.

An account may have thousands. The request deals with the first batch, and a job with the rest.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from wyps._engine.board import COLOURS
from wyps._events import store
from wyps._services.competitions import holding
from wyps._services.competitions.acts import Act
from wyps._services.competitions.leagues import commands as leagues
from wyps._services.competitions.leagues import decide as league_rules
from wyps._services.competitions.leagues.events import LeagueFact
from wyps._services.competitions.leagues.state import LEAGUES, League
from wyps._services.competitions.tournaments import commands as tournaments
from wyps._services.competitions.tournaments.effects import result_of
from wyps._services.competitions.tournaments.events import Result, TournamentFact
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.refusals import StateConflict
from wyps._services.games import blocking, rulings
from wyps._services.games import queries as games
from wyps._services.games.events import ModeratorsAct
from wyps._services.games.state import GAMES, Game
from wyps._services.moderation import decide, effects
from wyps._services.moderation.effects import Effect
from wyps._services.notices.commands import notify
from wyps._services.players import sanctions
from wyps._services.players.sanctions import Sanction
from wyps._services.ratings import queries as ratings
from wyps._services.ratings.commands import rate_game

BATCH = 50


def impose(transaction: Transaction, sanction: Sanction) -> None:
    connection, player, act = transaction.begin(), sanction.player, _act(sanction)
    for game in games.unfinished_of(connection, player):
        if game.status == "invited" and game.terms.rated:
            blocking.close_invitation(transaction, game.id, player)
    for tournament in holding.tournaments_with(transaction, [player]):
        if not tournament.is_over:
            _annul_in_tournament(transaction, sanction, tournament.id)
    for league in holding.leagues_with(transaction, [player]):
        if not league.is_over:
            leagues.change(
                transaction, league.id, partial(league_rules.remove, act=act, player=player)
            )
            effects.note(connection, sanction.id, Effect(LEAGUES.stream(league.id)))
    settle(transaction, sanction.id)


def settle(transaction: Transaction, id: str) -> None:
    """The job: a batch of whatever the sanction still calls for."""
    connection = transaction.begin()
    if known := sanctions.find(connection, id):
        store.lock(connection, f"sanctions/{known.player}")
    # It may have been lifted meanwhile, or erased with its player.
    if sanction := sanctions.find(connection, id):
        has_more = (_restore_some if sanction.lifted else _annul_some)(transaction, sanction)
        if has_more:
            transaction.enqueue(JobKind.SETTLE_SANCTION, id)


def _act(sanction: Sanction) -> Act:
    """Of imposing it or, once it is lifted, of lifting it."""
    author = sanction.lifted_by or sanction.moderator
    return Act(author, sanction.lifting_reason or sanction.reason, as_moderator=True)


def _rule(transaction: Transaction, sanction: Sanction, id: str, result: Result | None) -> None:
    act = _act(sanction)
    outcome = (result.winner, result.reason) if result else (None, "annulled")
    rulings.rule(transaction, id, ModeratorsAct(act.by, act.reason or ""), *outcome)


def _annul_some(transaction: Transaction, sanction: Sanction) -> bool:
    """Newest first, which takes ratings back the way that they came."""
    connection = transaction.begin()
    done = effects.of(connection, sanction.id)
    played = games.ids_played_by(connection, sanction.player, sanction.since or 0)
    waiting = [id for id in played if GAMES.stream(id) not in done]
    for id in waiting[:BATCH]:
        game = games.current(connection, id)
        effects.note(connection, sanction.id, Effect(GAMES.stream(id)))
        if not _is_to_annul(sanction, game):
            continue
        if game.terms.tournament:
            _annul_in_tournament(transaction, sanction, game.terms.tournament)
        else:
            _rule(transaction, sanction, id, None)
            _note_annulled(transaction, sanction, game, result_of(game))
    return len(waiting) > BATCH


def _is_to_annul(sanction: Sanction, game: Game) -> bool:
    return decide.covers(sanction, game) and game.status != "aborted"


def _annul_in_tournament(transaction: Transaction, sanction: Sanction, id: str) -> None:
    """All its games at once, or a knockout would go on from a half-annulled match."""
    connection, player = transaction.begin(), sanction.player
    annulled: list[tuple[Game, Result]] = []

    def decision(tournament: Tournament) -> list[TournamentFact]:
        own = [p.game for p in tournament.pairs() if p.game and player in (p.black, p.white)]
        for game in (games.current(connection, game) for game in reversed(own)):
            if _is_to_annul(sanction, game):
                annulled.append((game, tournament.results.get(game.id) or result_of(game)))
        facts = decide.disqualify(tournament, _act(sanction), player, [g.id for g, _ in annulled])
        if len(facts) > len(annulled):
            effects.note(connection, sanction.id, Effect(TOURNAMENTS.stream(id)))
        return facts

    tournaments.change(transaction, id, decision)
    for game, result in annulled:
        _note_annulled(transaction, sanction, game, result)


def _note_annulled(transaction: Transaction, sanction: Sanction, game: Game, had: Result) -> None:
    connection, stream = transaction.begin(), GAMES.stream(game.id)
    version = GAMES.load(connection, game.id).head.version
    effects.note(connection, sanction.id, Effect(stream, version, had if game.is_over else None))
    _rate_and_tell(transaction, sanction, game, "refund")


def _rate_and_tell(transaction: Transaction, sanction: Sanction, game: Game, kind: str) -> None:
    """Each opponent gets one notice, however many games they played."""
    # Here and not by a job, since the order of the games changes the ratings.
    rate_game(transaction, GAMES.stream(game.id))
    for opponent in {game.black or "", game.white or ""} - {sanction.player}:
        about = {"other": sanction.player, "game": game.id}
        notify(transaction, opponent, kind, f"sanction/{sanction.id}", 0, **about)


def _restore_some(transaction: Transaction, sanction: Sanction) -> bool:
    """Oldest first. The player is taken back into competitions once their results are."""
    connection = transaction.begin()
    done = effects.of(connection, sanction.id)
    ids = [GAMES.id_of(stream) for stream in done if stream.startswith(GAMES.stream(""))]
    waiting = games.oldest_first(connection, ids)
    by_tournament = defaultdict(list)
    for id, tournament in waiting:
        by_tournament[tournament or id].append(done[GAMES.stream(id)])
    for together in list(by_tournament.values())[:BATCH]:
        _restore(transaction, sanction, together)
        effects.forget(connection, sanction.id, [effect.stream for effect in together])
    if len(by_tournament) > BATCH:
        return True
    competitions = [stream for stream in done if not stream.startswith(GAMES.stream(""))]
    _readmit(transaction, sanction, competitions)
    effects.forget(connection, sanction.id, competitions)
    return False


def _restore(transaction: Transaction, sanction: Sanction, together: Sequence[Effect]) -> None:
    """One game, or all those of one tournament."""
    connection, restored = transaction.begin(), list[tuple[Game, Result]]()
    for effect in together:
        now = GAMES.load(connection, GAMES.id_of(effect.stream))
        # A game that anyone has ruled on since keeps that ruling.
        if effect.result is None or now.head.version != effect.version:
            continue
        if other := _also_covering(transaction, now.state):
            effects.note(connection, other.id, effect)
        else:
            restored.append((now.state, effect.result))
    if restored and (tournament := restored[0][0].terms.tournament):
        results = {game.id: result for game, result in restored}
        decision = partial(decide.restore, act=_act(sanction), results=results)
        tournaments.change(transaction, tournament, decision)
    for game, result in restored:
        if not game.terms.tournament:
            _rule(transaction, sanction, game.id, result)
        if games.current(connection, game.id).winner:
            _rate_and_tell(transaction, sanction, game, "games-restored")


def _also_covering(transaction: Transaction, game: Game) -> Sanction | None:
    seats = [game.player(colour) or "" for colour in COLOURS]
    in_force = sanctions.in_force_among(transaction.begin(), seats, "cheating").values()
    return next((sanction for sanction in in_force if decide.covers(sanction, game)), None)


def _readmit(transaction: Transaction, sanction: Sanction, streams: Iterable[str]) -> None:
    connection, player, act = transaction.begin(), sanction.player, _act(sanction)
    newer = sanctions.in_force_among(connection, [player], "cheating").get(player)

    def admit(league: League) -> list[LeagueFact]:
        rating = ratings.points_of(connection, player, league.terms.variant)
        with suppress(StateConflict):
            return league_rules.admit(league, act, player, rating)
        return []

    for stream in streams:
        if newer:
            effects.note(connection, newer.id, Effect(stream))
        elif stream.startswith(LEAGUES.stream("")):
            leagues.change(transaction, LEAGUES.id_of(stream), admit)
        else:
            back = partial(decide.readmit, act=act, player=player)
            tournaments.change(transaction, TOURNAMENTS.id_of(stream), back)
