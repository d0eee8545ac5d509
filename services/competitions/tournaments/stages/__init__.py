"""Sections, playoffs, and the championship that they make together."""
