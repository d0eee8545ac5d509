"""For bot authors: matches and `wyps connect`. Neither needs a database."""
