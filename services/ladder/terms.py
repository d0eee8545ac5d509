"""What every game of the ladder is: the board on which the house bots were measured."""

from wyps._services.games.events import TimeControl

VARIANT, SIZE = "standard", 10
CLOCK = TimeControl(initial=180_000, increment=2000)
FIRST_MOVE_WITHIN = 60_000

SEAT_SECONDS = 15
VERSION_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._+-]{0,39}\Z"
VERSION_RULE = "up to 40 letters, digits and ._+- that begin with a letter or digit"
