"""The jobs that every move calls for, which cost far less when many are done at once."""

from collections.abc import Callable, Sequence

from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.games.notices import notify_players_of_all
from wyps._services.projections.commands import project_all

TOGETHER: dict[str, Callable[[Transaction, Sequence[str]], None]] = {
    JobKind.PROJECT.kind: project_all,
    JobKind.NOTIFY_PLAYERS.kind: notify_players_of_all,
}
