"""What every feature stands on: settings, transactions, typed streams and jobs."""
