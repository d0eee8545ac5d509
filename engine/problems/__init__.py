"""Positions with a forced win: proving them, finding them, and grading them."""
