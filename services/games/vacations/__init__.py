"""Vacation from a yearly allowance, which stops a player's slow clocks."""
