"""Hiding a name or a text, and showing it again. Nothing is deleted, so no hash is disturbed."""

from typing import TypedDict

from wyps._events.connection import Connection
from wyps._services.competitions import written
from wyps._services.competitions.announcements import commands as announcements
from wyps._services.competitions.announcements import queries as announced
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.teams.events import TeamEntered
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.ids import new_id
from wyps._services.core.refusals import Invalid, StateConflict
from wyps._services.games.chat import commands as chat
from wyps._services.games.chat import queries as messages
from wyps._services.moderation import accounts, log
from wyps._services.moderation.reports import Subject
from wyps._services.moderation.subjects import COMPETITIONS, as_written
from wyps._services.notices.commands import notify
from wyps._services.players import hidden_names, stamps
from wyps._services.players import queries as players

_BY_HAND = "moderator"


class Text(TypedDict):
    """A name with its description, or with `entry` the reason for that act in its log."""

    entry: int | None
    by: str
    text: str
    hidden: bool


def set_hidden(
    transaction: Transaction,
    moderator: str,
    subject: Subject,
    *,
    hidden: bool,
    entry: int | None = None,
    reason: str | None = None,
) -> str:
    """Gives its author. A name goes with its description; `entry` means that act's reason."""
    connection, author = transaction.begin(), subject.player or ""
    if entry and subject.kind not in COMPETITIONS:
        raise Invalid("entry: only a competition or a club has a log")
    action: log.Action = "hid a text by" if hidden else "restored a text by"
    if subject.kind == "player":
        action = "hid the name of" if hidden else "restored the name of"
        has_changed = _set_name_hidden(transaction, subject.id, hidden)
    elif subject.kind == "message":
        has_changed = chat.set_hidden(connection, subject.id, hidden=hidden)
    elif subject.kind == "announcement":
        has_changed = announcements.set_hidden(connection, int(subject.id), hidden=hidden)
    elif entry:
        if not (found := _texts_of_acts(connection, subject.kind, subject.id).get(entry)):
            raise Invalid("entry: the log has no act with a reason at that version")
        author, digests = found
        has_changed = _set_texts_hidden(connection, set(digests), hidden)
    else:
        has_changed = _set_texts_hidden(connection, _titles(connection, subject), hidden)
    if not hidden and _is_still_hidden(connection, subject):
        raise StateConflict("a sanction for abuse hides that: lift the sanction to show it")
    if has_changed:
        stamps.outdate_pages(connection)
        log.note(connection, moderator, action, author, reason, subject.path)
    return author


def _is_still_hidden(connection: Connection, subject: Subject) -> bool:
    if subject.kind == "message":
        return messages.is_hidden(connection, subject.id)
    return subject.kind == "announcement" and announced.is_hidden(connection, int(subject.id))


def _set_name_hidden(transaction: Transaction, player: str, hidden: bool) -> bool:
    connection = transaction.begin()
    accounts.require_answerable(connection, player)
    if players.is_erased(connection, player):
        raise StateConflict("that account has been erased, so it has no name")
    if not hidden:
        return hidden_names.restore(connection, player)
    if is_new := hidden_names.hide(connection, player):
        notify(transaction, player, "name-hidden", f"name/{new_id()}", 0, other=player)
    return is_new


def _set_texts_hidden(connection: Connection, hashes: set[str], hidden: bool) -> bool:
    return texts.set_hidden(connection, hashes, _BY_HAND if hidden else None)


def _titles(connection: Connection, competition: Subject) -> set[str]:
    """Earlier names too, which notices and records repeat, and those of a league's divisions."""
    streams = [COMPETITIONS[competition.kind].stream(competition.id)]
    if competition.kind == "league":
        seasons = LEAGUES.load(connection, competition.id).state.seasons
        streams += [TOURNAMENTS.stream(d.tournament) for s in seasons for d in s.divisions]
    titles = {title for stream in streams for title in written.titles_in(connection, stream)}
    if competition.kind == "tournament":
        titles |= _name_as_a_section(connection, competition.id)
        titles |= written.names_made_from(connection, streams, titles)
    return titles


def _name_as_a_section(connection: Connection, id: str) -> set[str]:
    """Its entry list shows that part of its name by itself."""
    if not (parent := TOURNAMENTS.load(connection, id).state.stage.entry_list):
        return set()
    whole = TOURNAMENTS.load(connection, parent).state
    own = (section for section in whole.stage.sections if section.tournament == id)
    return {whole.terms.sections[section.number - 1].name for section in own}


def _texts_of_acts(connection: Connection, kind: str, id: str) -> dict[int, tuple[str, list[str]]]:
    """By version: the author, and the hashes of their reason and of any new name of a team."""
    found, named = {}, set[str]()
    for event, fact, _ in COMPETITIONS[kind].steps(connection, id):
        if act := getattr(fact, "act", None):
            is_new_name = isinstance(fact, TeamEntered) and fact.name not in named
            digests = [*filter(None, [act.reason]), *([fact.name] if is_new_name else [])]
            named.update(digests)
            if digests:
                found[event.version] = act.by, digests
    return found


def texts_of(connection: Connection, kind: str, id: str) -> list[Text]:
    """As they were written: the name, and then each reason and team's name, newest first."""
    competition = COMPETITIONS[kind].load(connection, id).state
    # Several acts may share one text, as those of a sanction do.
    found: dict[str, tuple[int | None, str]] = {
        competition.terms.name: (None, competition.director)
    }
    for version, (by, digests) in reversed(_texts_of_acts(connection, kind, id).items()):
        for digest in digests:
            found.setdefault(digest, (version, by))
    wording = texts.read(connection, found, hidden_too=True)
    wording[competition.terms.name] = as_written(connection, competition.terms)
    hidden = texts.hidden_among(connection, found)
    names = players.names_of(connection, (author for _, author in found.values()))
    return [
        Text(entry=entry, by=names[by], text=wording.get(digest, ""), hidden=digest in hidden)
        for digest, (entry, by) in found.items()
    ]
