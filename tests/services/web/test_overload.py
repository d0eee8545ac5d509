import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
import requests
from werkzeug.exceptions import ServiceUnavailable

from tests.support.stack import eventually
from wyps._services.web.limits.overload import PageQueue, Urgency


def test_boards_are_served_before_other_pages_and_refreshes_last():
    queue, served = PageQueue(at_once=1), []
    first = queue.enter(Urgency.VISIT)

    def ask(urgency):
        entered = queue.enter(urgency)
        served.append(urgency)
        queue.leave(entered)

    threads = [threading.Thread(target=ask, args=(urgency,)) for urgency in reversed(Urgency)]
    for count, thread in enumerate(threads, 1):
        thread.start()
        eventually(lambda count=count: len(queue._line) == count)
    queue.leave(first)
    for thread in threads:
        thread.join()
    assert served == [Urgency.BOARD, Urgency.VISIT, Urgency.REFRESH]


def test_a_page_that_cannot_be_served_in_time_does_not_join_the_line():
    queue = PageQueue(at_once=1)
    queue.leave(queue.enter(Urgency.VISIT) - 1000)
    held = queue.enter(Urgency.VISIT)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(queue.enter, Urgency.BOARD)
        eventually(lambda: queue._line)
        with pytest.raises(ServiceUnavailable):
            queue.enter(Urgency.VISIT)
        assert len(queue._line) == 1
        queue.leave(held)
        waiting.result()


def test_while_pages_are_stuck_moves_and_the_heartbeat_go_on_and_the_503_says_why(stack, ada, bob):
    game = ada.start_game(bob)

    def page():
        with requests.Session() as session:
            session.trust_env = False
            return session.get(f"{stack.url}/players", headers={"Accept": "text/html"}, timeout=60)

    stack.settle()
    with stack.connect() as connection, ThreadPoolExecutor(32) as pool:
        with connection.transaction():
            connection.execute("LOCK ratings")
            # Each alone would take every connection that is not kept for moves.
            pages = [pool.submit(page) for _ in range(16)]
            reads = [pool.submit(ada.get, f"/players/{bob.name}") for _ in range(16)]
            refusal = next(as_completed(pages)).result()
            beat = stack.sql("SELECT beat FROM heartbeat")
            assert ada.move(game)["ply"] == 1
            eventually(lambda: stack.sql("SELECT beat FROM heartbeat") > beat, 5)
        assert all(read.result().status_code in (200, 503) for read in reads)
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "5")
    assert "too busy to show this page" in refusal.text
    assert "database" not in refusal.text
    assert page().status_code == 200
