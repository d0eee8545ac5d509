"""`wyps monitor`: an outsider's mirror of the log, and the checks that need no database."""
