"""The `wyps` command: one file for each subcommand."""
