"""The tournament among the house bots that `wyps up --demo` starts."""

from engine.bots.levels import LEVELS
from services.core import texts
from services.core.backend import Transaction
from services.core.ids import derived_id
from services.games.events import TimeControl
from services.players.names import HOUSE_PREFIX
from services.tournaments import commands
from services.tournaments.events import TournamentCreated

# A fixed id, so that it is created only once in any database.
DEMO = derived_id("demo tournament")


def start_demo(transaction: Transaction) -> None:
    bots = [HOUSE_PREFIX + level for level in LEVELS]

    def terms() -> TournamentCreated:
        name = texts.keep(transaction.connection, "House bots' round robin")
        clock = TimeControl(300_000, 5_000)
        return TournamentCreated(name, bots[-1], "round-robin", "standard", 10, True, clock, 1)

    commands.create(transaction, DEMO, terms, bots)
    commands.start(transaction, DEMO, bots[-1])
