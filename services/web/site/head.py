"""The styles and scripts that a page names in its head."""

from functools import cache

from markupsafe import Markup

from wyps._services.web.site.assets import address, imports_of

_STYLES = ("theme", "layout", "controls", "board")
# As game.html has them.
_STYLES_OF_A_GAME, _SCRIPT_OF_A_GAME = ("table", "chart"), "js/pages/game.js"


def links(
    styles: list[str], script: str | None, *, before_a_game: bool = False, main: str = "js/site.js"
) -> Markup:
    """`before_a_game` fetches the board's files early, so that a round's start needs only pages."""
    return _links(tuple(styles), script, before_a_game, main)


@cache
def _links(styles: tuple[str, ...], script: str | None, before_a_game: bool, main: str) -> Markup:
    sheets = [f"css/{style}.css" for style in (*_STYLES, *styles)]
    modules = [main, *([f"js/pages/{script}.js"] if script else [])]
    imported = dict.fromkeys(name for module in modules for name in imports_of(module))
    of_a_game = [f"css/{style}.css" for style in _STYLES_OF_A_GAME]
    of_a_game += [_SCRIPT_OF_A_GAME, *imports_of(_SCRIPT_OF_A_GAME)]
    ahead = [name for name in of_a_game if name not in (*sheets, *modules, *imported)]
    tags = (
        ('<link rel="stylesheet" href="{}">', sheets),
        ('<script type="module" src="{}"></script>', modules),
        ('<link rel="modulepreload" href="{}">', imported),
        ('<link rel="prefetch" href="{}">', ahead if before_a_game else ()),
    )
    return Markup("\n".join(tag.format(address(name)) for tag, names in tags for name in names))
