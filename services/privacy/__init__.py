"""All that is held about one player: giving it to them, and erasing it."""
