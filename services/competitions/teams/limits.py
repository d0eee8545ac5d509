"""How large a team event can be."""

MOST_BOARDS = 16
LARGEST_SQUAD = 32
MOST_TEAMS = 64
MOST_TEAMS_IN_A_LEAGUE = 128
