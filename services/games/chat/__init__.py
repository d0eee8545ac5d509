"""What a game's two players write to each other. It decides nothing, so it is no event."""
