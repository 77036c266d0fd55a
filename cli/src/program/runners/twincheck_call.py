"""Calls a function on the JSON list in twincheck.case, and writes its value to twincheck.answer."""

from __future__ import annotations

import ast
import builtins
import importlib
import inspect
import json
import sys
from typing import Any

# LeetCode imports these modules, and all that is in them, for a `class Solution`.
PRELUDE = [
    "string",
    "math",
    "bisect",
    "heapq",
    "functools",
    "itertools",
    "typing",
    "collections",
]


def without_trial_calls(module: ast.Module, function: str) -> ast.Module:
    """Drops what calls the function, reads input or exits at the top level, and what uses that."""
    dropped = {function, "exit", "quit", "input", "stdin"}
    attributes = {function, "exit", "stdin"}
    kept = []
    for statement in module.body:
        nodes = list(ast.walk(statement))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        used = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        used |= {getattr(node, "attr", "") for node in nodes} & attributes
        if isinstance(statement, (ast.FunctionDef, ast.ClassDef)) or function in bound:
            kept.append(statement)
        elif used & dropped:
            dropped |= bound
        else:
            kept.append(statement)
            dropped -= bound
    if any(getattr(statement, "name", "") == "Solution" for statement in kept):
        add_prelude()
    module.body = kept
    return module


def add_prelude() -> None:
    for name in PRELUDE:
        module = importlib.import_module(name)
        public = [it for it in vars(module) if not it.startswith("_")]
        for member in getattr(module, "__all__", public):
            if member not in ("pow", "open"):
                setattr(builtins, member, getattr(module, member))
        setattr(builtins, name, module)
    vars(builtins)["sys"] = sys


def as_json(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, (set, frozenset)):
        return sorted(value)
    return list(value) if hasattr(value, "__iter__") else repr(value)


def call(namespace: dict[str, Any], name: str) -> None:
    with open("twincheck.case", encoding="utf-8") as case:
        arguments = json.load(case)
    owner = namespace.get("Solution")
    function = getattr(owner(), name, None) if owner else None
    function = function or namespace.get(name)
    if not callable(function):
        sys.exit(f"the call does not fit: there is no function {name}")
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError as error:
        sys.exit(f"the call does not fit: {error}")
    answer = function(*arguments)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    with open("twincheck.answer", "w") as file:
        file.write(json.dumps(answer, default=as_json, sort_keys=True))
