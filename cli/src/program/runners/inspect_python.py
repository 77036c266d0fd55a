"""Checks a program's syntax, and prints as JSON what is needed to run it in another folder.

Usage: inspect_python.py FILE NAME, where NAME is what messages call the file.
"""

import sys

# A file in the current folder must not stand in for a module that is needed here.
sys.path = [folder for folder in sys.path if folder]
sys.tracebacklimit = 0


def main() -> None:
    import ast
    import json
    import os
    from importlib.util import decode_source

    with open(sys.argv[1], "rb") as file:
        source = file.read()
    # `compile` lets bad bytes in a comment pass, but running the file would not.
    decode_source(source)
    compile(source, sys.argv[2], "exec")
    imports: list[str] = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            imports.append(node.module)
    path = [os.path.abspath(folder) for folder in sys.path]
    print(json.dumps({"executable": sys.executable, "path": path, "imports": imports}))


main()
