"""The tournament among the house bots that `wyps up --demo` starts."""

from engine.bots.levels import LEVELS
from services.core import texts
from services.core.backend import Transaction
from services.core.ids import derived_id
from services.players.names import HOUSE_PREFIX
from services.tournaments import commands, terms
from services.tournaments.events import TournamentCreated
from services.tournaments.state import TOURNAMENTS

# A fixed id, so that it is created only once in any database.
DEMO = derived_id("demo tournament")


def start_demo(transaction: Transaction) -> None:
    if TOURNAMENTS.find(transaction.connection, DEMO):
        return
    bots = [HOUSE_PREFIX + level for level in LEVELS]
    demo = terms.with_defaults(
        name=texts.keep(transaction.connection, "House bots' round robin"),
        format="round-robin",
        variant="standard",
        size=10,
        starts_at=transaction.now,
    )
    commands.create(transaction, DEMO, TournamentCreated(bots[-1], demo), dict.fromkeys(bots))
