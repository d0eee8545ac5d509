"""Round robins by the Berger tables. The first-named player of a table's pair is our Black."""

from collections.abc import Sequence

PAIRER = "berger 1"


def rounds_in_cycle(players: int) -> int:
    return players - 1 + players % 2


def pair(seeding: Sequence[str], round: int) -> list[tuple[str, str | None]]:
    """Round 1 is the first. Every second cycle has the colours reversed; a bye comes last."""
    circle = rounds_in_cycle(len(seeding))
    cycle, turn = divmod(round - 1, circle)
    # The last seed stands still while the others go round. With an odd field it is nobody.
    pivot = turn * (circle + 1) // 2 % circle
    pairs = [
        (seeding[(pivot + step) % circle], seeding[(pivot - step) % circle])
        for step in range(1, (circle + 1) // 2)
    ]
    byes: list[tuple[str, str | None]] = []
    if len(seeding) % 2:
        byes = [(seeding[pivot], None)]
    else:
        pairs.insert(
            0, (seeding[-1], seeding[pivot]) if turn % 2 else (seeding[pivot], seeding[-1])
        )
    return [*((white, black) if cycle % 2 else (black, white) for black, white in pairs), *byes]
