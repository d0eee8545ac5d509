"""Proving what happened: records, their verifier, checkpoints, and the audit of the store."""
