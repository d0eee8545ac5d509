"""A game from a match's file, played through again and drawn."""

from pathlib import Path

from wyps._engine.errors import IllegalMove, InvalidPosition
from wyps._engine.game import Game
from wyps._services.botkit.matches import records
from wyps._services.botkit.matches.terms import Played, Terms
from wyps._services.core.refusals import CannotRun


class WrongRecord(Exception):
    pass


def lines(path: Path, number: str | None, ply: int | None) -> list[str]:
    saved = records.read(path)
    if not (saved and saved.games):
        raise CannotRun(f"{path} holds no game yet")
    games = {str(n): played for n, played in sorted(saved.games.items())}
    if number is None and len(games) == 1:
        (number,) = games
    if number not in games:
        some = ", ".join(list(games)[:5])
        raise CannotRun(f"{path} holds {len(games)} games: choose one with --game, such as {some}")
    played = games[number]
    steps = _replayed(saved.terms, played)
    if ply is not None and ply > len(played.moves):
        raise CannotRun(f"--ply: the game has reached only ply {len(played.moves)}")
    ply = len(played.moves) if ply is None else ply
    result = f"{played.winner} won ({played.reason})"
    heading = [
        f"Game: {played.game}",
        f"Variant: {saved.terms.variant}, size {saved.terms.size}",
        f"Black: {played.black}",
        f"White: {played.white}",
        f"Result: {result}: {played.fault}" if played.fault else f"Result: {result}",
    ]
    return [*heading, "", *_moves(played, steps, ply), "", *str(steps[ply]).splitlines()]


def _moves(played: Played, steps: list[Game], ply: int) -> list[str]:
    found = []
    for index in range(ply + 1):
        # What a program said before it failed comes after the last move.
        if index < ply or ply == len(played.moves):
            found += [f"     info {text}" for at, text in played.info or () if at == index]
        if index < ply:
            found.append(f"{index + 1:>3}. {played.moves[index]}  {steps[index].position.to_move}")
    return found


def _replayed(terms: Terms, played: Played) -> list[Game]:
    try:
        steps = [Game.new(terms.variant, terms.size, bag=played.bag, rules=terms.rules)]
        for move in played.moves:
            steps.append(steps[-1].play(move))
    except (IllegalMove, InvalidPosition) as error:
        raise WrongRecord(f"game {played.game} does not replay: {error}") from error
    is_forfeit = played.fault and steps[-1].position.to_move != played.winner
    if steps[-1].winner != (None if is_forfeit else played.winner):
        raise WrongRecord(f"the moves of game {played.game} do not give its result")
    return steps
