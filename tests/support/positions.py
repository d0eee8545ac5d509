"""Positions for tests, and the reference cases from a separate implementation of the rules."""

import json
from pathlib import Path

from wyps import Position

DATA = Path(__file__).parents[1] / "engine" / "data"


def cases(name):
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text().splitlines()]


def position(variant, size, **fields):
    blank = {"black": {}, "white": {}, "to_move": "black", "rack": "", "pool": ""}
    return Position.from_json({"variant": variant, "size": size} | blank | fields)


def standard(size, **fields):
    return position("standard", size, **fields)


def modern(size=7, mine="TESAO", theirs="NRIOL", to_move="black", **fields):
    other = "white" if to_move == "black" else "black"
    blank = {"black": {}, "white": {}, "to_move": to_move, "racks": {to_move: mine, other: theirs}}
    return Position.from_json({"variant": "modern", "size": size} | blank | fields)
