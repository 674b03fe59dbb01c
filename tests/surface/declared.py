"""The part of the public surface that can be read without running a command: one line for each fact."""

import ast
import dataclasses
import inspect
from collections import defaultdict
from pathlib import Path

import anyio
import click
from mcp import Client

import strata
from scripts.command_reference import every_command
from strata.features.agents.mcp.server import build, tools_for

MCP_MODES = {
    "mcp": {"read_only": False, "propose_only": False},
    "mcp-propose-only": {"read_only": False, "propose_only": True},
    "mcp-read-only": {"read_only": True, "propose_only": False},
}


def _need(owner, argument, required):
    return f"{owner} takes {argument} {'required' if required else 'optional'}"


def public_methods():
    return {name: method for name, method in inspect.getmembers(strata.Store, callable) if not name.startswith("_")}


def python_names():
    for name in strata.__all__:
        yield f"strata.{name}"
        if dataclasses.is_dataclass(found := getattr(strata, name)):
            yield from (f"strata.{name}.{field.name}" for field in dataclasses.fields(found))
    for name, method in {"__init__": strata.Store.__init__, **public_methods()}.items():
        yield f"Store.{name}"
        parameters = [each for each in inspect.signature(method).parameters.values() if each.name != "self"]
        for place, each in enumerate(parameters):
            yield f"Store.{name} {each.name}"
            if each.kind is not each.KEYWORD_ONLY:
                yield f"Store.{name} {each.name} at {place}"
            variadic = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            yield _need(f"Store.{name}", each.name, each.default is each.empty and not variadic)


def command_line():
    for path, command in every_command(groups=True):
        owner = f"strata {path}".strip()
        yield owner
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for each in command.params:
            # A positional argument is known by its place: no caller sees its name.
            names = [f"argument-{arguments.index(each) + 1}"] if each in arguments else each.opts + each.secondary_opts
            for name in names:
                yield f"{owner} {name}"
                yield _need(owner, name, each.required)
                if each.multiple or each.nargs < 0:
                    yield f"{owner} {name} repeats"
                if isinstance(each, click.Option):
                    yield f"{owner} {name} values {0 if each.is_flag else each.nargs}"
                yield from (f"{owner} {name} = {choice}" for choice in getattr(each.type, "choices", ()))


def _schema(owner, schema):
    kinds = schema.get("type", ())
    yield from (f"{owner} is {kind}" for kind in ([kinds] if isinstance(kinds, str) else kinds))
    yield from (f"{owner} = {value}" for value in schema.get("enum", ()))
    for alternative in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from _schema(owner, alternative)
    if "items" in schema:
        yield from _schema(f"{owner}[]", schema["items"])
    for name, inner in schema.get("properties", {}).items():
        yield f"{owner}.{name}"
        yield _need(owner, name, name in schema.get("required", ()))
        yield from _schema(f"{owner}.{name}", inner)


def mcp_tools():
    async def listed(options):
        async with Client(build(None, tools_for(**options))) as client:
            return (await client.list_tools()).tools

    for mode, options in MCP_MODES.items():
        for tool in anyio.run(listed, options):
            yield f"{mode} {tool.name}"
            yield from _schema(f"{mode} {tool.name}", tool.input_schema)


def _parameters(node):
    if isinstance(node, ast.FunctionDef):
        return [each.arg for each in node.args.args if each.arg not in ("self", "cls")]
    for each in node.body:
        if isinstance(each, ast.FunctionDef) and each.name == "__init__":
            return _parameters(each)
    return [ast.unparse(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]


def _literals(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value:
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*_literals(node.body), *_literals(node.orelse))


def _given_as_code(node, places):
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        yield from (each for place, each in enumerate(node.args) if place in places.get(name, ()))
        yield from (each.value for each in node.keywords if each.arg == "code")
    elif isinstance(node, ast.Assign):
        target, value = node.targets[0], node.value
        several = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
        pairs = zip(target.elts, value.elts, strict=False) if several else [(target, value)]
        yield from (given for name, given in pairs if getattr(name, "id", None) == "code")


def codes():
    """Codes of errors and of `check` problems, as one list, since `check` reports errors as problems.

    A code is a literal that is given to a parameter, field or variable named `code`, anywhere in the package.
    """
    files = Path(strata.__file__).parent.rglob("*.py")
    wanted = (ast.FunctionDef, ast.ClassDef, ast.Call, ast.Assign)
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, wanted)]
    places = defaultdict(set)
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and "code" in (names := _parameters(node)):
            places[node.name].add(names.index("code"))
    for node in nodes:
        yield from (f"code {code}" for given in _given_as_code(node, places) for code in _literals(given))


def lines():
    return {*python_names(), *command_line(), *mcp_tools(), *codes()}
