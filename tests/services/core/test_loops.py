from wyps._services.core.loops import repeat


def test_a_loop_outlives_failures_and_logs_each_run_of_them_once(caplog):
    divisors = [0, 0, 1, 0, 1]
    repeat("dividing", 0, lambda: 1 / divisors.pop(0), until=lambda: not divisors).join(30)
    assert not divisors
    assert [message.partition(",")[0] for message in caplog.messages] == ["dividing failed"] * 2
