"""Every stream is public, so no event may hold anything that a person typed.

A new kind of event fails here until each of its strings is named in `event_strings.py`.
"""

import importlib
import re
from dataclasses import dataclass
from typing import Any

import msgspec
import pytest
from msgspec import inspect

from tests.support.event_strings import DECLARED, assert_all_are_as_declared
from tests.support.stack import ROOT
from wyps._events.search import fields_in
from wyps._services.projections.commands import PROJECTIONS

HARMLESS = (inspect.IntType, inspect.BoolType, inspect.NoneType, inspect.LiteralType)


def open_fields(shape, field=None):
    """Those that could hold any text, at any depth."""
    if isinstance(shape, inspect.DataclassType | inspect.StructType):
        for each in shape.fields:
            yield from open_fields(each.type, f"{shape.cls.__name__}.{each.name}")
    elif isinstance(shape, inspect.UnionType | inspect.TupleType):
        for inner in getattr(shape, "types", None) or shape.item_types:
            yield from open_fields(inner, field)
    elif isinstance(shape, inspect.CollectionType):
        yield from open_fields(shape.item_type, field)
    elif not isinstance(shape, HARMLESS):
        yield field


def every_fact():
    return {cls for projection in PROJECTIONS.values() for cls in projection.kind._written_as}


def test_every_string_in_every_kind_of_event_is_declared():
    found = {field for cls in every_fact() for field in open_fields(inspect.type_info(cls))}
    assert found == set(DECLARED)


def test_no_kind_of_stream_escapes_that():
    for path in (ROOT / "services").rglob("*.py"):
        for name in re.findall(r"^(\w+)(?::.*)? = StreamKind\(", path.read_text(), re.MULTILINE):
            module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            kind = getattr(importlib.import_module(f"wyps._{module}"), name)
            assert PROJECTIONS[kind.name].kind is kind


@pytest.mark.parametrize("kind", [str, Any, dict[str, int], tuple[str | None, ...], bytes])
def test_a_future_field_that_could_hold_text_is_seen(kind):
    @dataclass
    class Inner:
        remark: kind

    @dataclass
    class Future:
        inner: tuple[Inner, ...] | None

    assert set(open_fields(inspect.type_info(Future))) == {"Inner.remark"}


def test_stored_events_hold_only_what_is_declared(club):
    assert_all_are_as_declared(club)


def test_no_name_address_or_text_of_the_club_is_in_its_log(club):
    typed = club.sql(
        "SELECT name FROM players WHERE id NOT LIKE 'bot-%' UNION SELECT text FROM texts"
        " UNION SELECT address FROM mailboxes"
    )
    logged = {
        text
        for (canonical,) in club.sql("SELECT canonical FROM events")
        for _, text in fields_in(msgspec.json.decode(canonical))
    }
    assert len(typed) > 5
    assert not logged & {text for (text,) in typed}
