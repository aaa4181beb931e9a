"""`python3 -c THIS SCRIPT` reports the script's first syntax error, in the form that gcc would."""

import sys

del sys.path[0]  # The student's files must not stand in for the library's.
name = sys.argv[1]
with open(name, "rb") as file:
    try:
        compile(file.read(), name, "exec")
    except (SyntaxError, ValueError) as error:
        line, text = getattr(error, "lineno", 1) or 1, getattr(error, "text", "") or ""
        sys.exit(f"{name}:{line}: error: {getattr(error, 'msg', error)}\n{text}")
