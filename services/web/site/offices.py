"""What templates ask about the things that the visitor is in charge of."""

from wyps._services.clubs import queries as clubs
from wyps._services.clubs.state import CLUBS
from wyps._services.players import invitations
from wyps._services.web.http.context import backend, site
from wyps._services.web.site import visitor
from wyps._services.web.site.address import asked_id

_MOST_OFFERED = 50


def invitation_link(path: str) -> str | None:
    """Of what has this page. It is a secret, so only a page for those in charge may show it."""
    kinds, id = path.strip("/").split("/")
    with backend().connection() as connection:
        code = invitations.code_of(connection, f"{kinds.removesuffix('s')}/{id}")
    return code and invitations.link(site(), code)


def clubs_to_host() -> list[tuple[str, str]]:
    """The id and name of each open club of which the visitor is an officer."""
    me, wanted = visitor.required(), asked_id("club")
    with backend().connection() as connection:
        found = clubs.search(connection, officer=me.name, status="open", limit=_MOST_OFFERED)
        names = {club["id"]: club["name"] for club in found.items}
        # The list may lag behind a club that was founded a moment ago.
        if wanted and (club := CLUBS.find(connection, wanted)) and me.id in club.state.officers:
            names |= clubs.names_of(connection, [wanted])
    return sorted(names.items(), key=lambda pair: pair[1].casefold())
