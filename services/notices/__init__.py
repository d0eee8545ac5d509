"""The inbox, and e-mail. These are ordinary tables: a rebuild tells nobody anything."""
