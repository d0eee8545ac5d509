"""Limits on what one client may ask of the web server. docs/operating.md states them."""
