"""Watching and administering a platform: probes, metrics, accounts, backups."""
