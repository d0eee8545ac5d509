"""Clubs, with their officers and members. `competitions.hosting` ties competitions to them."""
