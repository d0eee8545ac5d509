"""Importing a finished tournament from a file."""
