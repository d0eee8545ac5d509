"""Word lists that operators add, kept by their hashes."""
