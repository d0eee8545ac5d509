"""What a record that has passed does and does not establish, in plain words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import assert_never

from wyps._services.audit import series_records, stages
from wyps._services.audit.findings import Report, counted
from wyps._services.audit.games import fell_by_flag
from wyps._services.audit.leagues import Seasons
from wyps._services.audit.proceedings import Proceedings, Ruling
from wyps._services.audit.series import Tally
from wyps._services.competitions.competition import Directed
from wyps._services.competitions.leagues.placement import labels
from wyps._services.competitions.teams.standings import team_standings
from wyps._services.competitions.tournaments.formats.catalogue import rules_of
from wyps._services.competitions.tournaments.proposals import BY_HAND
from wyps._services.competitions.tournaments.rulings import as_played, rulings_of
from wyps._services.competitions.tournaments.standings import standings
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.games import real_boards
from wyps._services.games.events import (
    ClockHeld,
    ClockReleased,
    GameCreated,
    GameEnded,
    GameRuled,
    GameStarted,
    InvitationClosed,
    ModeratorsAct,
    MovePlayed,
    ResultImported,
    ResultReported,
    TakenToBoard,
    TimeAdded,
)
from wyps._services.games.past import Step, result_in_words, seconds, written_time
from wyps._services.players.names import is_house

Found = list[Step] | Proceedings | Seasons | Tally


@dataclass(frozen=True)
class Voice:
    names: Mapping[str, str]
    texts: Mapping[str, str]

    def name(self, player: str | None) -> str:
        return self.names.get(player, player) if player else "an open seat"

    def text(self, digest: str) -> str:
        return self.texts.get(digest, "(a text that the record does not give)")


def report_on(
    found: Found, games: Mapping[str, Sequence[Step]], voice: Voice, season: int | None
) -> Report:
    if isinstance(found, list):
        return _on_a_game(found, voice)
    report = Report()
    if isinstance(found, Proceedings):
        state = found.state
        report.title = f"Tournament {state.id}, {voice.text(state.terms.name)}: {state.status}."
        report.established.append(
            f"Its {counted(found.head.version, 'event')} form an unbroken chain."
        )
        _add_tournament(report, found, voice, "")
        stages.add_to(report, state, voice.name, "")
        for tied in found.tied:
            of = f" of {voice.text(tied.state.terms.name)} ({tied.state.id})"
            _add_tournament(report, tied, voice, of)
            stages.add_to(report, tied.state, voice.name, of)
    elif isinstance(found, Tally):
        series_records.add_to(report, found, voice.name, voice.text)
        _add_moderators(report, (r.act.by for r in found.rulings if r.act.as_moderator), voice)
        report.lists["Acts of the series' directors"] = _rulings(found.rulings, voice)
    else:
        _add_season(report, found, voice, season or 0)
    _add_officers(report, found.state, voice)
    _add_games(report, games.values())
    report.unchecked.append(
        "The ratings by which players were seeded: those are the server's word."
    )
    return report


def _on_a_game(steps: Sequence[Step], voice: Voice) -> Report:
    game = steps[-1].after
    report = Report(
        f"Game {game.id}, {game.terms.variant} on size {game.terms.size}: "
        f"{voice.name(game.black)} (Black) against {voice.name(game.white)} (White).",
        [f"Its {counted(len(steps), 'event')} form an unbroken chain."],
    )
    if game.started_at is None:
        what = f"was {game.reason}" if game.is_over else "is waiting for an answer"
        report.established.append(f"The invitation {what}, so nothing has been played.")
        return report
    if game.over_the_board:
        _add_real_board(report, steps, voice)
        return report
    report.established.append(
        f"Every move is legal: {game.ply} replayed, with word list {game.terms.lexicon[:12]}."
    )
    if game.seed:
        report.established.append(
            "Every stone was drawn as the revealed seed dictates, and the server had committed "
            "to that seed before the first draw."
        )
        _add_result(report, steps, voice)
    else:
        report.established.append("Every stone that was drawn was still in the bag.")
        report.unchecked.append(
            "The game is still running, so there is no result yet, and the draws cannot be "
            "checked yet: the seed stays secret until the end."
        )
    if game.clock:
        report.established.append(
            "The clocks add up, and no move came late. Time left at the last event: "
            f"Black {seconds(game.clock.black)}, White {seconds(game.clock.white)}."
        )
        _add_credits(report, [steps])
        if is_house(game.black) or is_house(game.white):
            report.unchecked.append("How long a house bot thought, which is all that it pays for.")
    if acts := [line for step in steps if (line := _act_on_a_game(step, voice))]:
        report.lists["Clock stops and rulings"] = acts
    return report


def _add_real_board(report: Report, steps: Sequence[Step], voice: Voice) -> None:
    game = steps[-1].after
    if game.is_imported:
        report.established.append("It has no moves: its result was imported from a file.")
    elif game.ply:
        report.established.append(
            f"It was moved to a real board after {counted(game.ply, 'move')}, each legal and with "
            "fair draws. It has no moves from there on."
        )
    else:
        report.established.append("It has no moves: it was played at a real board.")
    if game.is_over:
        confirmed = "Both players have" if real_boards.is_confirmed(game) else "Not both have"
        report.established.append(
            f"The result: {result_in_words(game)}."
            + ("" if game.is_imported else f" {confirmed} confirmed it.")
        )
    report.unchecked += [
        "Who really won. No move shows it, and players sign nothing."
        if game.is_over
        else "The game is still running, so there is no result yet.",
        f"What its tournament ordered: verify the record of tournament {game.terms.tournament}.",
    ]
    if acts := [line for step in steps if (line := _act_on_a_game(step, voice))]:
        report.lists["Reports and rulings"] = acts


def _add_result(report: Report, steps: Sequence[Step], voice: Voice) -> None:
    last = next(index for index, step in enumerate(steps) if step.after.is_over)
    (event, fact, game), before = steps[last], steps[last - 1].after
    winner = f"{voice.name(game.player(game.winner))} ({game.winner})" if game.winner else "nobody"
    ruler = "Its tournament" if game.terms.tournament else "A moderator"
    if isinstance(fact, MovePlayed):
        report.established.append(f"The board gives the result: {winner} won by {game.reason}.")
    elif fell_by_flag(before, fact, event.time):
        report.established.append(f"The clock gives the result: {winner} won on {game.reason}.")
    elif game.reason == "resignation":
        report.established.append(f"The game ended by resignation, and {winner} won.")
        report.unchecked.append("That the loser really resigned: players sign nothing.")
    else:
        report.established.append(f"{ruler} ended the game ({game.reason}): {winner} won.")
    if any(isinstance(step.fact, GameRuled) for step in steps):
        now = result_in_words(steps[-1].after)
        report.established.append(f"{ruler} changed that result afterwards, to: {now}.")
    acts = (step.fact.act for step in steps if isinstance(step.fact, GameEnded | GameRuled))
    _add_moderators(report, (act.by for act in acts if act), voice)
    if game.terms.tournament:
        report.unchecked.append(
            f"What its tournament ordered: verify the record of tournament {game.terms.tournament}."
        )


def _add_moderators(report: Report, moderators: Iterable[str], voice: Voice) -> None:
    for name in sorted(set(map(voice.name, moderators))):
        if (
            line := f"That {name} was a moderator: that is the server's word."
        ) not in report.unchecked:
            report.unchecked.append(line)


def _act_on_a_game(step: Step, voice: Voice) -> str | None:
    match step.fact:
        case ClockHeld(hold="director"):
            what = "a director stopped the clocks"
        case ClockHeld(hold=colour):
            what = f"{colour}'s vacation stopped their clock"
        case TimeAdded(colour=colour, amount=amount):
            what = f"a director gave {colour} {seconds(amount)}"
        case TakenToBoard(seed=str()):
            what = "a director moved the game to a real board"
        case ResultReported(by=colour, winner=winner):
            what = f"{colour} reported that {winner} won"
        case GameEnded(act=ModeratorsAct() as act) | GameRuled(act=ModeratorsAct() as act):
            what = (
                f"{voice.name(act.by)}, as a moderator, ruled that {result_in_words(step.after)}. "
                f"Reason: {voice.text(act.reason)}"
            )
        case GameRuled():
            what = f"a director ruled that {result_in_words(step.after)}"
        case (
            GameCreated()
            | InvitationClosed()
            | GameStarted()
            | MovePlayed()
            | GameEnded()
            | ClockReleased()
            | TakenToBoard()
            | ResultImported()
        ):
            return None
        case unknown:
            assert_never(unknown)
    return f"{written_time(step.event.time)}, event {step.event.version}: {what}"


def _add_credits(report: Report, games: Iterable[Sequence[Step]]) -> None:
    facts = [step.fact for steps in games for step in steps]
    outage = sum(f.outage for f in facts if isinstance(f, MovePlayed | GameEnded | ClockHeld))
    waited = sum(fact.waited for fact in facts if isinstance(fact, MovePlayed))
    report.unchecked.append(
        "The times themselves, which are the server's word. It charged nobody for "
        f"{seconds(outage)} of outage, and {seconds(waited)} in which moves waited to be stored."
    )


def _add_games(report: Report, games: Iterable[Sequence[Step]]) -> None:
    games = list(games)
    if at_boards := [steps[-1].after for steps in games if steps[-1].after.over_the_board]:
        how = "imported from a file" if at_boards[0].is_imported else "reported from real boards"
        confirmed = sum(real_boards.is_confirmed(g) and not g.is_imported for g in at_boards)
        report.established.append(
            f"{counted(len(at_boards), 'game')} with no moves to give a result: those are {how}. "
            f"Both players have confirmed {confirmed}."
        )
        report.unchecked.append("Who really won in games with no moves: that is people's word.")
    games = [steps for steps in games if steps[-1].after.commitment]
    if not games:
        return
    ends = [steps[-1].after for steps in games]
    report.established.append(
        f"In {counted(len(ends), 'game')}, with {counted(sum(end.ply for end in ends), 'move')}, "
        "every chain is unbroken, every move is legal and the clocks add up. In those that have "
        "ended, every stone was drawn as the revealed seed dictates."
    )
    if running := sum(not end.is_over for end in ends):
        report.unchecked.append(
            f"Still running: {counted(running, 'game')}. There the draws cannot be checked yet, "
            "since the seed stays secret until the end."
        )
    if resigned := sum(end.reason == "resignation" for end in ends):
        report.unchecked.append(
            f"That the loser really resigned, in {counted(resigned, 'game')}: players sign nothing."
        )
    _add_credits(report, games)


def _add_officers(report: Report, state: Directed, voice: Voice) -> None:
    if state.terms.club:
        report.established.append(
            f"Club {state.terms.club} hosts it. Each act's author was then a co-director, a "
            "moderator, or one of the officers that the record names. They are now: "
            f"{', '.join(map(voice.name, state.officers))}."
        )
        report.unchecked.append(
            "That the club had those officers, and who its members were: `wyps monitor` and "
            "`wyps audit` hold that against the club's own stream."
        )


def _add_tournament(report: Report, found: Proceedings, voice: Voice, of: str) -> None:
    state, rounds = found.state, defaultdict(list)
    if state.imported_at:
        report.established.append(
            f"It was not played here: {voice.name(state.director)} imported it, "
            f"{written_time(state.imported_at)}."
        )
        report.unchecked.append("Its date, players and pairings, which are the importer's word.")
    for round, pairer in enumerate(found.pairers, 1):
        rounds[pairer].append(str(round))
    for pairer, numbers in rounds.items():
        these = f"Round{'s' * (len(numbers) > 1)} {', '.join(numbers)}{of}"
        if state.floor:
            these = f"Every wave of games{of}, {len(numbers)} in all"
        if pairer == rules_of(state.terms).pairer:
            report.established.append(f"{these}: paired again by {pairer}, with the same outcome.")
        elif pairer == BY_HAND:
            report.established.append(f"{these}: changed by a director, within the rules.")
        else:
            report.established.append(f"{these}: legal, with everyone paired once and no rematch.")
            report.unchecked.append(
                f"{these}: made by another version of the pairer, {pairer}, so only checked to "
                f"be legal. This release has {rules_of(state.terms).pairer}."
            )
    report.established.append(
        f"Every result{of} is its game's own, or is listed below as a ruling."
    )
    report.lists[f"Standings{of}, recomputed"] = _table(state, voice)
    if rulings_of(state)["podium_changed"]:
        report.established.append(f"Rulings changed the podium{of}: both tables are below.")
        report.lists[f"The table{of} as it was played"] = _table(as_played(state), voice)
    if state.final_at:
        report.established.append(
            f"The results{of} were declared final, {written_time(state.final_at)}. "
            "Any later change is a moderator's."
        )
    _add_moderators(report, (r.act.by for r in found.rulings if r.act.as_moderator), voice)
    report.lists[f"Rulings and other acts of the directors{of}"] = _rulings(found.rulings, voice)


def _table(state: Tournament, voice: Voice) -> list[str]:
    of_teams = [
        f"{row.rank:>3}. {voice.text(state.teams.by_id[row.team].name)}: "
        f"{counted(row.match_points, 'match point')}, {counted(row.board_points, 'board point')}"
        + "".join(f", {name} {value:g}" for name, value in row.tiebreaks.items())
        for row in team_standings(state)
    ]
    return of_teams or [
        f"{row.rank:>3}. {voice.name(row.player)}: {counted(row.points, 'point')}"
        + "".join(f", {name} {value:g}" for name, value in row.tiebreaks.items())
        + (f" ({counted(row.ruled, 'result')} ruled)" if row.ruled else "")
        for row in standings(state)
    ]


def _add_season(report: Report, found: Seasons, voice: Voice, number: int) -> None:
    league = found.state
    season = league.seasons[number - 1]
    status = "ended" if season.ended_at else "not ended"
    report.title = (
        f"League {league.id}, {voice.text(league.terms.name)}, season {number}: {status}."
    )
    report.established += [
        f"The league's {counted(found.head.version, 'event')} form an unbroken chain.",
        "Every season's divisions follow from the entries and the tables of the season before.",
    ]
    if number < len(league.seasons):
        report.established.append(f"Season {number + 1} was placed from the tables below.")
    if number > 1:
        report.unchecked.append(f"The tables of season {number - 1}: verify that season's record.")
    _add_moderators(report, (r.act.by for r in found.rulings if r.act.as_moderator), voice)
    report.lists["Rulings and other acts of the league's directors"] = _rulings(
        found.rulings, voice
    )
    for division, label in zip(season.divisions, labels(season.divisions), strict=True):
        _add_tournament(
            report, found.divisions[division.tournament], voice, f" of division {label}"
        )


def _rulings(rulings: Iterable[Ruling], voice: Voice) -> list[str]:
    lines = []
    for ruling in rulings:
        entry, act = ruling.entry, ruling.act
        what = entry.what.format(*map(voice.name, entry.players))
        game = f" (game {entry.more['game']})" if entry.more.get("game") else ""
        game += f" (tournament {entry.more['tournament']})" if "tournament" in entry.more else ""
        own = ", which touches a director's own game" if entry.more.get("own_game") else ""
        reason = f". Reason: {voice.text(act.reason)}" if act.reason else ""
        when = f"{written_time(ruling.event.time)}, event {ruling.event.version}"
        author = voice.name(act.by) + (", as a moderator," if act.as_moderator else "")
        lines.append(f"{when}: {author} {what}{game}{own}{reason}")
        for change in entry.changes:
            lines.append(
                "    {label}: from {old} to {new}".format_map(change.view(voice.name, voice.text))
            )
    return lines
