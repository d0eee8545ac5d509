"""Each table has one owner. Other packages call its functions, or borrow SQL from it."""

import ast
import re
from collections import defaultdict

from tests.support.stack import ROOT

_TABLE = re.compile(r"\b(?:FROM|JOIN|INTO|UPDATE) ([a-z_]+)\b")
_CHANGE = re.compile(r"(CREATE (?:UNLOGGED )?|DROP )TABLE (\w+)")


def tables():
    found = set()
    for path in sorted(ROOT.glob("[es]*/migrations/*.sql")):
        for verb, table in _CHANGE.findall(path.read_text()):
            (found.discard if verb == "DROP " else found.add)(table)
    return found


def named_in(source):
    strings = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return {table for text in strings if isinstance(text, str) for table in _TABLE.findall(text)}


def package_of(path):
    parts = path.relative_to(ROOT).parts
    return "/".join(parts[:2]) if parts[0] == "services" else parts[0]


def test_only_one_package_has_sql_on_a_table():
    users, known = defaultdict(set), tables()
    for folder in ("events", "services", "workers"):
        for path in (ROOT / folder).rglob("*.py"):
            for table in named_in(path.read_text()) & known:
                users[table].add(package_of(path))
    assert users["players"] == {"services/players"}
    assert {table: packages for table, packages in users.items() if len(packages) > 1} == {}


def test_a_join_in_a_formatted_string_is_seen():
    assert named_in('f"SELECT {x} FROM games JOIN players ON true"') == {"games", "players"}
