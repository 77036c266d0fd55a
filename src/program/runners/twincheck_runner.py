"""Runs program.py as a script, or calls its `solution`: once, or in a fork for each case.

Usage: twincheck_runner.py script|function [ARGUMENT...]. The protocol is described in warm.rs.
"""

from __future__ import annotations

import atexit
import gc
import os
import sys
from types import CodeType, ModuleType

PROGRAM = "program.py"
# Imported before forking if the program names them. None keeps state that a fork would not renew.
PRELOADED = [
    "array",
    "bisect",
    "collections",
    "copy",
    "dataclasses",
    "decimal",
    "fractions",
    "functools",
    "heapq",
    "io",
    "itertools",
    "math",
    "operator",
    "pprint",
    "queue",
    "random",
    "re",
    "string",
    "threading",
    "time",
    "typing",
]


def compile_program(as_function: bool) -> CodeType:
    """The program's code. A function's file loses trial calls, what uses them, and exits."""
    with open(PROGRAM, "rb") as file:
        source = file.read()
    if not as_function:
        return compile(source, PROGRAM, "exec", dont_inherit=True)
    import ast

    module = ast.parse(source, PROGRAM)
    dropped = {"solution", "exit", "quit"}
    kept = []
    for statement in module.body:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        used = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        used |= {
            "exit"
            for node in ast.walk(statement)
            if getattr(node, "attr", "") == "exit"
        }
        if (
            isinstance(statement, (ast.FunctionDef, ast.ClassDef))
            or "solution" in bound
        ):
            kept.append(statement)
        elif used & dropped:
            dropped |= bound
        else:
            kept.append(statement)
            dropped -= bound
    module.body = kept
    return compile(module, PROGRAM, "exec", dont_inherit=True)


def call_solution(namespace: dict[str, object]) -> None:
    with open("twincheck.case") as case:
        m, n, *board = case.read().split()
    solution = namespace["solution"]
    assert callable(solution)
    answer = solution(int(m), int(n), board)
    # The judge compares with ==, to which 4.0 is 4.
    if isinstance(answer, float) and answer.is_integer():
        answer = int(answer)
    with open("twincheck.answer", "w") as file:
        print(repr(answer) if isinstance(answer, str) else answer, file=file)


def run(code: CodeType, as_function: bool) -> int:
    """Runs the program, then does what the interpreter would do on exit, less the slow parts."""
    module = ModuleType("solution" if as_function else "__main__")
    module.__file__ = os.path.abspath(PROGRAM)
    vars(module)["__builtins__"] = sys.modules["builtins"]
    sys.modules[module.__name__] = module
    status = 0
    try:
        exec(code, vars(module))  # noqa: S102 - running it is the job
        if as_function:
            call_solution(vars(module))
    except SystemExit as request:
        if isinstance(request.code, int):
            status = request.code & 0xFF
        elif request.code is not None:
            print(request.code, file=sys.stderr)
            status = 1
    except BaseException as error:  # noqa: BLE001 - reported as Python would
        trace = error.__traceback__
        while trace and trace.tb_next and trace.tb_frame.f_globals is globals():
            trace = trace.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        status = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush_streams()
    # Files that the program left open are flushed as they are dropped.
    vars(module).clear()
    flush_streams()
    return status


def flush_streams() -> None:
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        try:
            if stream is not None:
                stream.flush()
        except (AttributeError, OSError, ValueError):
            pass


def serve(code: CodeType, as_function: bool, requests: int, replies: int) -> None:
    def send(number: int) -> None:
        os.write(replies, number.to_bytes(4, sys.byteorder))

    for name in PRELOADED:
        if name in code.co_names and not os.path.exists(name + ".py"):
            __import__(name)
    # A collection in the child would touch, and so copy, every page that it inherited.
    if hasattr(gc, "freeze"):
        gc.freeze()
    send(0)
    while os.read(requests, 1):
        child = os.fork()
        if child == 0:
            os.setpgid(0, 0)
            send(os.getpid())
            os._exit(run(code, as_function))
        send(os.waitpid(child, 0)[1])


def main() -> None:
    as_function = sys.argv[1] == "function"
    sys.argv[:2] = [PROGRAM]
    code = compile_program(as_function)
    pipes = os.environ.pop("TWINCHECK_PIPES", None)
    if pipes is None:
        os._exit(run(code, as_function))
    requests, replies = pipes.split()
    serve(code, as_function, int(requests), int(replies))


main()
