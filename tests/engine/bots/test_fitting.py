import numpy as np
import pytest

from wyps._engine.bots.fitting import fit
from wyps._engine.bots.networks import Network, aligned, shipped_network
from wyps._engine.bots.search import rules_of
from wyps._engine.bots.self_play import self_play
from wyps._engine.kernels.learning import ERRORS, add_slopes
from wyps._engine.kernels.network import ACTIVATIONS, SINGLE_ROWS
from wyps._engine.kernels.records import blank
from wyps._engine.variants import VARIANTS
from wyps._services.cli.main import main

# They compile kernels that nothing else needs.
pytestmark = pytest.mark.slow


def losses_and_slopes(variant, weights, lessons):
    rules, _ = rules_of(VARIANTS[variant], 10, VARIANTS[variant].lexicon)
    weights, transposed, slopes = aligned(weights), aligned(weights), aligned(0 * weights)
    transposed[SINGLE_ROWS:] = weights[SINGLE_ROWS:].reshape(-1, 32, 32).mT.reshape(-1, 32)
    errors, rows = blank(ERRORS), np.arange(len(lessons.targets))
    add_slopes(rules, weights, transposed, *lessons, rows, 1.0, blank(ACTIVATIONS), errors, slopes)
    return errors["losses"].copy(), slopes


@pytest.mark.parametrize("variant", ["standard", "modern"])
def test_the_slopes_are_those_of_the_losses(variant):
    weights = shipped_network(variant).weights
    lessons = self_play(variant, 10, weights, 2, range(2))
    _, slopes = losses_and_slopes(variant, weights, lessons)
    parts = [
        *range(SINGLE_ROWS),
        *(slice(at, at + 32) for at in range(SINGLE_ROWS, len(weights), 32)),
    ]
    for part in (part for part in parts if slopes[part].any()):
        step = np.zeros_like(weights)
        step[part] = 0.01 * slopes[part] / (slopes[part] ** 2).sum()
        up, down = (
            losses_and_slopes(variant, weights + s, lessons)[0].sum() for s in (step, -step)
        )
        assert up - down == pytest.approx(0.02, rel=0.1), part


def test_fitting_lowers_the_errors_on_other_games():
    untaught = Network.untaught("standard")
    taught, unseen = (
        self_play("standard", 10, shipped_network("standard").weights, 1, seeds)
        for seeds in (range(200), range(200, 260))
    )
    weights, _ = fit(untaught, {10: taught}, steps=80, rate=0.02, seed=0)
    before, after = (
        losses_and_slopes("standard", w, unseen)[0] for w in (untaught.weights, weights)
    )
    assert (after < before).all()


def test_the_command_resumes_and_starts_from_another_variants_network(tmp_path, capsys):
    out = tmp_path / "network.json"

    def run(*more):
        assert main(["fit", str(out), "--games", "6", "--jobs", "1", *more]) == 0
        network = Network.from_json(out.read_text())
        return (network.variant, network.generations, network.games), capsys.readouterr().err

    out.write_text('{"hidden": [[1]]}')
    made, said = run("--generations", "1")
    assert (made, "will be replaced" in said) == (("standard", 1, 6), True)
    made, said = run("--generations", "3")
    assert made == ("standard", 3, 18)
    assert ("generation 1 of" in said, "generation 2 of 3" in said) == (False, True)
    assert run("--generations", "2")[0] == made
    assert run("--generations", "1", "--variant", "modern")[0] == ("modern", 1, 6)
