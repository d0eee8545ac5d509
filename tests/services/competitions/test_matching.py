from itertools import combinations
from random import Random

import networkx
import pytest

from wyps._services.competitions.tournaments.formats.dutch_speed import Matching


@pytest.mark.parametrize("heaviest", [0, 3, 50, 2**2000], ids=int.bit_length)
def test_the_matching_is_as_large_and_as_cheap_as_that_of_networkx(heaviest):
    random = Random(heaviest)
    for _ in range(250):
        density = random.choice([0.1, 0.3, 1])
        # Points that cluster make the odd cycles that are hard to match.
        places = [random.randint(0, heaviest) for _ in range(random.randint(0, 26))]
        noise = random.choice([heaviest // 10, 4 * heaviest])
        edges = [
            (a, b, abs(places[a] - places[b]) + random.randint(0, noise))
            for a, b in combinations(range(len(places)), 2)
            if random.random() < density
        ]
        graph = networkx.Graph()
        graph.add_weighted_edges_from(edges)
        ours, theirs = Matching.min_weight_matching(edges), networkx.min_weight_matching(graph)
        assert networkx.is_matching(graph, set(ours))
        assert len(ours) == len(theirs)
        assert sum(graph.edges[e]["weight"] for e in ours) == sum(
            graph.edges[e]["weight"] for e in theirs
        )
