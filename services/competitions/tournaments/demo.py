"""The tournament among the house bots that `wyps up --demo` starts."""

from wyps._engine.bots.levels import LEVELS
from wyps._services.competitions.tournaments import commands, terms
from wyps._services.competitions.tournaments.events import TournamentCreated
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import derived_id
from wyps._services.players.names import HOUSE_PREFIX

# A fixed id, so that it is created only once in any database.
DEMO = derived_id("demo tournament")


def start_demo(transaction: Transaction) -> None:
    if TOURNAMENTS.find(transaction.begin(), DEMO):
        return
    bots = [HOUSE_PREFIX + level for level in LEVELS]
    demo = terms.with_defaults(
        name=texts.keep(transaction.begin(), "House bots' round robin"),
        format="round-robin",
        variant="standard",
        size=10,
        starts_at=transaction.now,
    )
    commands.create_automatically(
        transaction, DEMO, TournamentCreated(bots[-1], demo), dict.fromkeys(bots)
    )
