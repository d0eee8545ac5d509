"""Problems, reviews and analysis."""
