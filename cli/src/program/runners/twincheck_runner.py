"""Runs program.py as a script or a generator, or calls its function: once, or in a fork for each case.

Usage: twincheck_runner.py script|generator|call:NAME [ARGUMENT...]. The protocol is described in warm.rs.
"""

from __future__ import annotations

import atexit
import gc
import os
import sys
from types import CodeType, FrameType, ModuleType

# Importing it for real would slow every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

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


def compile_program(function: str, namespace: dict[str, object]) -> CodeType:
    with open(PROGRAM, "rb") as file:
        source = file.read()
    if not function:
        return compile(source, PROGRAM, "exec", dont_inherit=True)
    import ast

    import twincheck_call

    module = ast.parse(source, PROGRAM)
    left_out = twincheck_call.trials(module, function)
    module.body = [statement for statement in module.body if statement not in left_out]
    namespace.update(twincheck_call.prelude(module))
    return compile(module, PROGRAM, "exec", dont_inherit=True)


def empty_module(function: str) -> ModuleType:
    module = ModuleType("solution" if function else "__main__")
    module.__file__ = os.path.abspath(PROGRAM)
    vars(module)["__builtins__"] = sys.modules["builtins"]
    return module


def run(code: CodeType, module: ModuleType, function: str) -> int:
    """Runs the program, then does what the interpreter would do on exit, less the slow parts."""
    sys.modules[module.__name__] = module
    status = 0
    try:
        exec(code, vars(module))  # noqa: S102 - running it is the job
        if function:
            sys.modules["twincheck_call"].call(vars(module), function)
    except SystemExit as request:
        if isinstance(request.code, int):
            status = request.code & 0xFF
        elif request.code is not None:
            print(request.code, file=sys.stderr)
            status = 1
    except BaseException as error:  # noqa: BLE001 - reported as Python would
        trace = error.__traceback__
        while trace and trace.tb_next and is_ours(trace.tb_frame):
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


def is_ours(frame: FrameType) -> bool:
    return os.path.basename(frame.f_code.co_filename).startswith("twincheck_")


def flush_streams() -> None:
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        try:
            if stream is not None:
                stream.flush()
        except (AttributeError, OSError, ValueError):
            pass


def run_generator(program: Callable[[], int], requests: int, replies: int) -> int:
    import twincheck_random

    dialogue = twincheck_random.Dialogue(requests, replies)
    twincheck_random.take_over(dialogue)
    status = program()
    dialogue.end()
    return status


def serve(code: CodeType, work: Callable[[], int], requests: int, replies: int) -> None:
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
            os._exit(work())
        send(os.waitpid(child, 0)[1])


def main() -> None:
    mode, _, function = sys.argv[1].partition(":")
    sys.argv[:2] = [PROGRAM]
    # Whatever is made before the fork spares each case the pages that it would touch.
    module = empty_module(function)
    code = compile_program(function, vars(module))

    def program() -> int:
        return run(code, module, function)

    pipes = os.environ.pop("TWINCHECK_PIPES", None)
    if pipes is None:
        os._exit(program())
    requests, replies = map(int, pipes.split())
    if mode == "generator":
        __import__("twincheck_random")
        serve(
            code, lambda: run_generator(program, requests, replies), requests, replies
        )
    else:
        serve(code, program, requests, replies)


main()
