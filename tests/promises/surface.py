"""All that a program can rely on, as sets of short sentences that no later release may lose."""

import argparse
import inspect
import re
from ast import literal_eval
from collections import Counter, defaultdict
from hashlib import sha256

import wyps
from tests.support.stack import ROOT
from wyps._services.cli.main import _parser
from wyps._services.core.schema import MIGRATIONS

METHODS = ("get", "post", "put", "patch", "delete")


def of_the_code():
    return {*_commands(_parser(), "wyps"), *_library(), *_settings(), *_targets(), *_migrations()}


def _commands(parser, name):
    yield f"command: {name}"
    needed = [a for a in parser._actions if a.required and a.nargs != argparse.PARSER]
    yield f"command: {name} needs {[(a.option_strings, a.nargs) for a in needed]}"
    for action in parser._actions:
        if action.nargs == argparse.PARSER:
            for word, inner in action.choices.items():
                yield from _commands(inner, f"{name} {word}")
            continue
        for flag in action.option_strings or [action.dest]:
            yield f"command: {name} {flag}{' (no value)' if action.nargs == 0 else ''}"
            yield from (f"command: {name} {flag} {choice}" for choice in action.choices or ())


def _library():
    for name in wyps.__all__:
        yield f"python: {name}"
        if not inspect.isclass(thing := getattr(wyps, name)):
            continue
        yield from (f"python: {name} is a {kind.__name__}" for kind in thing.__mro__[1:])
        for member in {*vars(thing), *getattr(thing, "__annotations__", ())}:
            if not member.startswith("_"):
                yield from _member(f"python: {name}.{member}", getattr(thing, member, None))


def _member(name, member):
    yield f"{name}{'()' if callable(member) else ''}"
    parameters = inspect.signature(member).parameters.values() if callable(member) else ()
    yield f"{name} needs {[p.name for p in parameters if p.default is p.empty]}"
    for place, parameter in enumerate(parameters):
        yield f"{name} takes {parameter.name}"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{name} takes {parameter.name} in place {place}"


def _settings():
    for package in ("engine", "services", "workers"):
        for source in (ROOT / package).rglob("*.py"):
            yield from (
                f"setting: {n}" for n in re.findall(r'"(WYPS_[A-Z_]+)"', source.read_text())
            )


def _targets():
    found = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    return (f"make: {target}" for target in found)


def _migrations():
    """A database that has applied a migration never sees a change to it."""
    for owner, folder in MIGRATIONS.items():
        for path in folder.glob("*.sql"):
            yield f"migration: {owner}/{path.name} {sha256(path.read_text().encode()).hexdigest()}"


def lost(then, now):
    """What was offered then and is not now. To need fewer fields or arguments is no loss."""
    needs = defaultdict(Counter)
    for what, names in map(_needs, now):
        needs[what] |= names
    return {
        line
        for line, (what, names) in ((line, _needs(line)) for line in then - now)
        if not (what and what in needs and needs[what] <= names)
    }


def _needs(line):
    found = re.fullmatch(r"(.* needs.*) (\[.*\])", line)
    return (found[1], Counter(map(repr, literal_eval(found[2])))) if found else (None, Counter())


def of_the_api(document):
    return {
        f"{method.upper()} {re.sub(r'{[^}]*}', '{}', path)}{detail}"
        for path, item in document["paths"].items()
        for method in METHODS
        if method in item
        for detail in _operation(document, item[method])
    }


def _operation(document, operation):
    yield ""
    if not operation.get("security"):
        yield " needs no token"
    parameters = [p for p in operation.get("parameters", ()) if p["in"] != "path"]
    yield f" needs the parameters {sorted(p['name'] for p in parameters if p.get('required'))}"
    for parameter in parameters:
        yield from _schema(document, parameter["schema"], f" takes {parameter['name']}", True)
    for media, content in operation.get("requestBody", {}).get("content", {}).items():
        yield from _schema(document, content.get("schema", {}), f" takes {media}", True)
    for status, response in operation["responses"].items():
        if status.startswith("2"):
            yield f" answers {status}"
            for media, content in response.get("content", {}).items():
                name = f" answers {status} {media}"
                yield from _schema(document, content.get("schema", {}), name, False)


def _schema(document, schema, name, is_input):
    """An input may come to take more, and an answer to hold more; neither may ever have less."""
    yield name
    if reference := schema.get("$ref"):
        schema = document["components"]["schemas"][reference.rpartition("/")[2]]
    for part in (*schema.get("anyOf", ()), *schema.get("allOf", ()), *schema.get("oneOf", ())):
        yield from _schema(document, part, name, is_input)
    kinds = schema.get("type", [])
    yield from (f"{name} as {kind}" for kind in ([kinds] if isinstance(kinds, str) else kinds))
    yield from (f"{name} = {value}" for value in schema.get("enum", ()))
    required = sorted(schema.get("required", ()))
    if not is_input:
        yield from (f"{name}.{field} always" for field in required)
    elif "properties" in schema:
        yield f"{name} needs {required}"
    for field, inner in schema.get("properties", {}).items():
        yield from _schema(document, inner, f"{name}.{field}", is_input)
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            yield from _schema(document, schema[key], f"{name}[]", is_input)
