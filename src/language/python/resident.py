"""check.py as a resident compiler: see src/build/resident.rs. A script with an error ends it."""

import sys

del sys.path[0]  # The student's files must not stand in for the library's.
print(flush=True)
for request in sys.stdin:
    name = request.split("\0")[0]
    with open(name, "rb") as file:
        compile(file.read(), name, "exec")
    print(0, flush=True)
