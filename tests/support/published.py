"""What the exhibition publishes."""


def exhibited(pages):
    """From its other pages, by name."""
    embeds = {f"embedded-{name}": f"/embed{pages[name]}" for name in ("standings", "game")}
    return embeds | {"club-calendar": f"{pages['club']}/calendar"}
