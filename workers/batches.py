"""The jobs that every move calls for, which cost far less when many are done at once."""

from collections.abc import Callable, Sequence

from services.core.backend import Transaction
from services.core.work import Work
from services.notices.games import notify_players_of_all
from services.projections.commands import project_all

TOGETHER: dict[str, Callable[[Transaction, Sequence[str]], None]] = {
    Work.PROJECT.kind: project_all,
    Work.NOTIFY_PLAYERS.kind: notify_players_of_all,
}
