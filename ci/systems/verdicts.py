"""Checks every sample, and compares each case's outcome with what it is on Linux."""

import shutil
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from .machine import CHECKOUT, LABS, Machine, expect

# By case.
Outcomes = dict[str, dict[str, Any]]

# All that a system may leave undecided, and must: a pattern for the sample, and one for its cases.
UNDECIDED_ON = {
    "win32": [
        ("snake/*", "*"),
        ("mean/right-fork.c", "*"),
        ("mean/right-long.c", "three"),
        ("mean/right-long.c", "redirected"),
        ("mean/wrong-winsound.py", "*"),
        ("files/*", "a name that Windows keeps for a device"),
    ],
}
# Each system's generator draws otherwise, so a mistake shows at another turn, in other words.
RANDOM_GAMES = ("hangman/", "twenty-four/", "snake/")
# This mistake shows in this case only if the word that is drawn has a guessed letter twice.
BY_THE_DRAW = ("hangman/wrong-first-place-only", "losing on any word")
# There is no Windows linker for these under Wine.
NOT_UNDER_WINE = (".rs", ".go")
# The languages in which a system cannot find the line behind wrong output or a crash.
WITHOUT_LINES = {"win32": ("rust", "go"), "darwin": ("c", "cpp", "rust", "go")}


def samples() -> dict[str, Path]:
    found = [*LABS.glob("*/samples/*"), *CHECKOUT.glob("cases/*/samples/*")]
    return {f"{path.parents[1].name}/{path.name}": path for path in found}


def outcomes(machine: Machine, name: str, sample: Path) -> Outcomes:
    assignment = sample.parents[1].name
    if sample.is_relative_to(LABS):
        shutil.copytree(sample.parents[1], machine.home / assignment, dirs_exist_ok=True)
    copy = machine.home / "samples" / name
    copy.parent.mkdir(parents=True, exist_ok=True)
    (shutil.copytree if sample.is_dir() else shutil.copyfile)(sample, copy)
    submission = machine.check(assignment, machine.path(copy))
    return {case["name"]: outcome(case, submission.get("language")) for case in submission["cases"]}


def outcome(case: Any, language: str | None) -> dict[str, Any]:
    fields = ["verdict", "cause", "turn", "location", "extra_credit"]
    if case.get("cause") == "windows-header" or case["verdict"] == "grader-error":
        fields.append("explanation")
    return {"language": language} | {field: case[field] for field in fields if field in case}


def is_alike(system: str, name: str, own: dict[str, Any], on_linux: dict[str, Any]) -> bool:
    if name.startswith(RANDOM_GAMES):
        return bool(own["verdict"] == on_linux.get("verdict"))
    if own["language"] in WITHOUT_LINES.get(system, ()) and own["verdict"] != "build-failed":
        return own | {"location": None} == on_linux | {"location": None}
    # A loop is found wherever it happens to be, and Linux's linker names no line.
    is_free = own["verdict"] == "timeout" or own["verdict"] == "build-failed" and "location" not in on_linux
    ignored = {"location": None} if is_free else {}
    return own | ignored == on_linux | ignored


def verify(machine: Machine, name: str, here: Outcomes, on_linux: Outcomes | None) -> None:
    patterns = [cases for sample, cases in UNDECIDED_ON.get(machine.system, []) if fnmatch(name, sample)]
    faults, decided = [], []
    for case, own in here.items():
        if any(fnmatch(case, pattern) for pattern in patterns):
            if own.get("cause") != "undecided":
                faults.append(f"{case}: {own} should be undecided")
            continue
        if not own.get("extra_credit"):
            decided.append(own["verdict"])
        if own["verdict"] == "grader-error":
            faults.append(f"{case}: {own}")
        elif (name, case) == BY_THE_DRAW:
            continue
        elif on_linux is not None and not is_alike(machine.system, name, own, on_linux.get(case, {})):
            faults.append(f"{case}: {own}, but on Linux {on_linux.get(case)}")
    expect(not faults, "\n".join([f"{len(faults)} of {len(here)} cases differ", *faults[:3]]))
    expect(here and (on_linux is None or here.keys() == on_linux.keys()), "the cases are not Linux's")
    is_right = all(verdict == "pass" for verdict in decided)
    expect(not decided or is_right == ("/right-" in name), f"it got {sorted(set(decided))}")
