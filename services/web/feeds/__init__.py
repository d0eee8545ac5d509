"""Feeds in the formats of other programs: iCalendar and Atom."""
