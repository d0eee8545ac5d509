"""Tournaments, from the first entry to the final table."""
