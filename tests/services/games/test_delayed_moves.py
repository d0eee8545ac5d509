import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.client import longest_move, ok


def test_a_move_that_arrives_in_time_beats_the_flag_however_long_it_is_held_up(stack, ada, bob):
    # Loads the kernels, before any clock runs.
    longest_move(ada.challenge("bot-novice"))
    game = ada.start_game(bob, clock={"initial": 3, "increment": 60})
    with ThreadPoolExecutor() as background, stack.connect() as connection:
        with connection.transaction():
            # The web server needs this table for the move, and the flag's worker does not.
            connection.execute("LOCK tokens")
            sent = background.submit(ada.send, game, longest_move(game))
            time.sleep(4.5)
        assert ok(sent.result(), 201)["status"] == "playing"
