"""What the forms call each term that can be changed, so that the log calls it the same."""

LABELS = {
    "name": "Name",
    "starts_at": "Starts at",
    "first_move_within": "First move within",
    "tiebreaks": "Tie-breaks",
    "allow_bots": "People's bots may join",
    "rounds": "Rounds",
    "min_players": "Fewest players",
    "max_players": "Most players",
    "approval": "I approve each entry",
    "check_in": "Players must check in",
    "review_pairings": "I review each round's pairings",
    "round_starts": "Earliest start of each round",
    "rest": "Rest between rounds",
    "repeat": "Repeats",
    "countdown": "Countdown",
    "duration": "Runs for",
    "bot_wait": "A bot fills in after",
    "timezone": "Time zone",
    "points": "Points by place",
    "further_points": "Points for any further place",
    "best": "Results that count",
    "shared_places": "A shared place",
    "count_house_bots": "House bots take places",
    "until": "Runs until",
    "group_size": "Players in a division",
    "up": "Promoted from each",
    "down": "Relegated from each",
    "branching": "Divisions below each",
    "cycles": "Games against each player",
    "all_at_once": "Start all games at once",
    "seasons": "Seasons",
    "season_length": "A season lasts at most",
    "season_break": "Break between seasons",
    "deadline_rule": "A game unfinished at the deadline",
}


def label_of(term: str) -> str:
    return LABELS.get(term) or term.replace("_", " ").capitalize()
