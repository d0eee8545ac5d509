import pytest

from wyps._services.stack import sizing

GB = 2**30


@pytest.mark.parametrize(
    ("cores", "memory", "processes"),
    [(1, 8 * GB, 1), (2, 4 * GB, 2), (4, GB // 2, 1), (16, 4 * GB, 5), (64, 256 * GB, 8)],
)
def test_a_web_process_for_each_core_as_far_as_memory_goes(cores, memory, processes):
    assert sizing.fitting(cores, memory, most=8) == processes


def test_a_containers_quota_counts(tmp_path):
    unlimited = sizing.usable_cores(tmp_path)
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert sizing.usable_cores(tmp_path) == unlimited
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    assert sizing.usable_cores(tmp_path) == 1
