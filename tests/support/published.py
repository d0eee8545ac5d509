"""What the exhibition publishes."""


def exhibited(pages):
    """Embeds of some of these pages, by name."""
    embedded = ("standings", "bracket", "boards", "league", "game")
    return {f"embedded-{name}": f"/embed{pages[name]}" for name in embedded}
