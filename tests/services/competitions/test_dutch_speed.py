from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

from tests.support.on_paper import OnPaper
from tests.support.plain_gacrux import plain_gacrux
from wyps._services.audit import pairings
from wyps._services.audit.findings import Fault
from wyps._services.competitions.tournaments import entries, progress


@pytest.mark.parametrize("players", [7, 12, 19, 45, 58, 83])
def test_every_round_is_paired_as_gacrux_alone_pairs_it(players):
    random, cup = Random(players), OnPaper("swiss", players, rounds=6).start()
    while not cup.state.is_over and (round := len(cup.state.rounds) + 1) <= 6:
        for game in cup.state.unfinished():
            cup.record(game, random.choice(["black", "white"]), played=random.random() > 0.05)
        if players > 10 and round % 2:
            cup.apply(entries.skip(cup.state, random.choice(cup.state.active()), None, round, True))
        with plain_gacrux():
            expected = progress.advance(cup.state, 1)
        assert progress.advance(cup.state, 1) == expected
        cup.apply(expected)


@pytest.mark.slow
def test_a_round_judged_in_another_process_is_blamed_before_any_later_fault():
    cup = OnPaper("swiss", 200)
    state = cup.apply(progress.start(cup.state, None)).state
    honest = progress.pairing_for(state, 1)
    rigged = replace(honest, pairs=honest.pairs[::-1])

    def judge_both():
        with pairings.Judge(2) as rounds:
            for version, pairing in enumerate((honest, rigged), 1):
                event = SimpleNamespace(stream="cup", version=version, type="round-paired")
                rounds.judge(event, state, pairing)
            raise Fault("something later")

    with pytest.raises(Fault, match=r"event 2 of cup .* pairs round 1 otherwise"):
        judge_both()
