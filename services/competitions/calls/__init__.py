"""A player calls the directors to a game. A call stays open until either side closes it."""
