"""Evidence of help: measuring moves, and weighing them against simulated honest players."""
