"""Writing and rebuilding the projections of every feature."""
