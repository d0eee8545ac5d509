"""The notices that go with invitations, and with entries that await approval."""

from wyps._services.competitions.competition import State
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.core.backend import Transaction
from wyps._services.core.streams import Replayed
from wyps._services.notices import commands as notices


def tell_invited(transaction: Transaction, after: Replayed[State], fact: InvitationSet) -> None:
    head, title = after.head, after.state.terms.name
    if fact.invitation == "taken-back":
        notices.settle(transaction.begin(), head.stream, "invited", to=fact.player)
    elif fact.invitation == "personal" and fact.act and fact.act.by != fact.player:
        about = {"other": fact.act.by, "title": title}
        notices.notify(transaction, fact.player, "invited", head.stream, head.version, **about)


def tell_directors(transaction: Transaction, after: Replayed[State], waiting: str) -> None:
    head, about = after.head, {"other": waiting, "title": after.state.terms.name}
    for director in after.state.directors:
        notices.notify(transaction, director, "entry-waiting", head.stream, head.version, **about)
