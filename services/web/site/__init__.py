"""The web site: pages that read from the API, and scripts that write to it."""
