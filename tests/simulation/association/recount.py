"""Counting as a person would, from the games alone. It uses nothing of the product's."""

from collections import Counter


def sides(game):
    return game["black"], game["white"]


def winner(game):
    return game[game["winner"]] if game["winner"] else None


def loser(game):
    return next(name for name in sides(game) if name != winner(game))


def wins(games):
    return Counter(filter(None, map(winner, games)))


def have_played(games):
    return {name for game in games if game["ply"] > 1 for name in sides(game)}


def ranks(merits):
    """Higher is better, and equals share a rank."""
    return {
        name: 1 + sum(other > merit for other in merits.values()) for name, merit in merits.items()
    }


def assert_table(shown, due, key, *columns):
    """`due` has each row's columns by its key, with its rank first."""
    found = {row[key]: tuple(row[column] for column in ("rank", *columns)) for row in shown}
    assert found == due, f"the table shows {found}, and the recount gives {due}"
    assert [row["rank"] for row in shown] == sorted(rank for rank, *_ in due.values())


def check_by_wins(shown, field, games):
    """A table with no tie-breaks. Gives each player's wins."""
    won = {name: wins(games)[name] for name in field}
    due = {name: (rank, won[name]) for name, rank in ranks(won).items()}
    assert_table(shown, due, "player", "points")
    return won
