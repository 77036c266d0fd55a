"""Calls a function on the JSON list in twincheck.case, and writes its value to twincheck.answer.

value.rs describes what is written. Run as `twincheck_call.py FILE FUNCTION`, this prints the lines of
FILE that are left out.
"""

from __future__ import annotations

import ast
import builtins
import importlib
import inspect
import json
import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

# LeetCode imports these modules, and all that is in them, for a `class Solution`. A later name wins.
PRELUDE = [
    "string",
    "re",
    "datetime",
    "collections",
    "heapq",
    "bisect",
    "copy",
    "math",
    "random",
    "statistics",
    "itertools",
    "functools",
    "operator",
    "io",
    "sys",
    "json",
    "typing",
]
SORTED_CONTAINERS = {"SortedDict", "SortedKeyList", "SortedList", "SortedSet"}
RECURSION_LIMIT = 550_000
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
READERS = {"input", "stdin"}
OUTSIDE = {"exit", "quit", *READERS}


def names_in(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}


def globals_of(definition: ast.AST) -> set[str]:
    nodes = list(ast.walk(definition))
    own = names_in(definition, ast.Store)
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    declared = {
        it for node in nodes if isinstance(node, ast.Global) for it in node.names
    }
    return names_in(definition, ast.Load) - own | declared


def uses_system(tree: ast.AST, members: set[str]) -> bool:
    return any(
        isinstance(node, ast.Attribute)
        and node.attr in members
        and getattr(node.value, "id", "") in ("sys", "os")
        for node in ast.walk(tree)
    )


def calls(statement: ast.stmt, function: str, owners: set[str]) -> bool:
    """A method of the same name on anything but a `Solution` is another function."""
    return function in names_in(statement, ast.Load) or any(
        isinstance(node, ast.Attribute)
        and node.attr == function
        and bool(names_in(node.value, ast.Load) & owners)
        for node in ast.walk(statement)
    )


def prepares(statement: ast.stmt, needed: set[str]) -> bool:
    """Whether a statement that calls the function may be there to fill a table or a cache."""
    nodes = list(ast.walk(statement))
    if (
        "print" in names_in(statement, ast.Load)
        or uses_system(statement, {"stdout"})
        or any(isinstance(node, ast.Assert) for node in nodes)
    ):
        return False
    if isinstance(statement, ast.Assign):
        targets = ast.Tuple(statement.targets, ast.Load())
        return bool(names_in(targets, ast.expr_context) & needed)
    if isinstance(statement, ast.Expr):
        return not any(
            isinstance(node, ast.List) or isinstance(getattr(node, "value", 0), str)
            for node in nodes
        )
    return True


def trials(module: ast.Module, function: str) -> list[ast.stmt]:
    """The top-level statements that try the function, read input or exit, and those that use them."""
    definitions = [it for it in module.body if isinstance(it, DEFINITIONS)]
    needed = set().union(*map(globals_of, definitions))
    gone, owners, found = set(OUTSIDE), {"Solution"}, []
    for statement in module.body:
        bound, used = names_in(statement, ast.Store), names_in(statement, ast.Load)
        if isinstance(statement, DEFINITIONS):
            # As a `main` of its own does.
            is_driver = (
                uses_system(statement, READERS) or globals_of(statement) & READERS
            )
            if is_driver and statement.name not in (function, "Solution"):
                gone.add(statement.name)
        elif function in bound:
            continue
        elif (
            uses_system(statement, OUTSIDE)
            or used & gone
            or calls(statement, function, owners)
            and not prepares(statement, needed)
        ):
            gone |= bound
            found.append(statement)
        else:
            gone -= bound
            owners |= bound if used & owners else set()
    return found


def prelude(module: ast.Module) -> dict[str, Any]:
    """What LeetCode gives a `class Solution`, as far as the source names it."""
    if not any(getattr(it, "name", "") == "Solution" for it in module.body):
        return {}
    sys.setrecursionlimit(RECURSION_LIMIT)
    wanted = names_in(module, ast.Load) - set(vars(builtins))
    modules = {name: importlib.import_module(name) for name in PRELUDE}
    members = {
        member: getattr(library, member)
        for library in modules.values()
        for member in wanted & set(getattr(library, "__all__", vars(library)))
        if not member.startswith("_")
    }
    defined = {getattr(node, "name", "") for node in ast.walk(module)}
    for name in wanted & SORTED_CONTAINERS - defined:
        members[name] = getattr(importlib.import_module("sortedcontainers"), name)
    return {**members, **modules}


def as_declared(value: Any, annotation: Any) -> Any:
    """A string becomes a list of characters where the parameter takes one, as in `List[List[str]]`."""
    lists = re.match(r"((?:typing\.)?[lL]ist\[)*(?=str\])", str(annotation))

    def spelt(value: Any, depth: int) -> Any:
        is_whole = depth == 0 or not isinstance(value, (str, list))
        return value if is_whole else [spelt(item, depth - 1) for item in value]

    return spelt(value, lists[0].count("[") if lists else 0)


def written(value: Any) -> str:
    try:
        # This is much faster, and most values need no more.
        return json.dumps(value)
    except TypeError:
        pass
    if hasattr(value, "tolist"):
        return written(value.tolist())
    if isinstance(value, Mapping):
        pairs = (f"{written(key)}:{written(item)}" for key, item in value.items())
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, Iterable):
        items = ",".join(map(written, value))
        is_set = items and isinstance(value, (set, frozenset))
        return "{" + items + "}" if is_set else "[" + items + "]"
    if " at 0x" in repr(value):
        sys.exit(f"the value cannot be compared: it holds a {type(value).__name__}")
    return json.dumps(repr(value))


def call(namespace: dict[str, Any], name: str) -> None:
    with open("twincheck.case", encoding="utf-8") as case:
        arguments = json.load(case)
    owner = namespace.get("Solution")
    function = getattr(owner(), name, None) if owner else None
    function = function or namespace.get(name)
    if not callable(function):
        sys.exit(f"the call does not fit: there is no function {name}")
    signature = inspect.signature(function)
    try:
        signature.bind(*arguments)
    except TypeError as error:
        sys.exit(f"the call does not fit: {error}")
    for at, parameter in zip(range(len(arguments)), signature.parameters.values()):
        arguments[at] = as_declared(arguments[at], parameter.annotation)
    answer = function(*arguments)
    if inspect.iscoroutine(answer):
        answer = importlib.import_module("asyncio").run(answer)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    text = written(answer)
    with open("twincheck.answer", "w") as file:
        file.write(text)


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as source:
        print([it.lineno for it in trials(ast.parse(source.read()), sys.argv[2])])
