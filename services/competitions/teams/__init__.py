"""Teams, in tournaments and leagues alike. Their players are ordinary entrants or members."""
