"""Hunting for each fault of frogger-faults.txt in the C Frogger sample, with default settings."""

import json
import re
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .work import C_SAMPLE, Work, report

SECONDS_ALLOWED = 10


@dataclass
class Fault:
    name: str
    source: str
    known_input: list[str]


@dataclass
class Finding:
    fault: Fault
    lines: list[str]
    runs: int
    seconds: float


def read_faults() -> list[Fault]:
    right = re.sub(r"\n +", "\n", C_SAMPLE.read_text())
    faults = []
    for block in Path(__file__).with_name("frogger-faults.txt").read_text().strip().split("\n\n")[1:]:
        name, *fields = block.split("\n")
        old, new, known_input = (field[2:].replace("\\n", "\n") for field in fields)
        if right.count(old) != 1:
            raise SystemExit(f"{name}: its text is in the sample {right.count(old)} times")
        faults.append(Fault(name, right.replace(old, new), known_input.split("; ")))
    return faults


def shows_fault(work: Work, lines: list[str]) -> bool:
    """Judges by plain pipes, so that the hunt does not mark its own work."""
    typed = "".join(line + "\n" for line in lines).encode()
    commands = ([str(work.gradeline), "play", "frogger"], [str(work.folder / "frogger")])
    expected, actual = (
        subprocess.run(command, input=typed, capture_output=True, check=False) for command in commands
    )
    return expected.stdout != actual.stdout


def hunt(work: Work, fault: Fault) -> Finding | None:
    work.write("frogger.c", fault.source)
    work.time("gcc", "-w", "frogger.c", "-o", "frogger")
    timed = work.time(work.gradeline, "hunt", "frogger", "frogger.c", "--format", "json", statuses=(0, 1))
    outcome = json.loads(timed.output)
    for lines in (fault.known_input, outcome["input"]):
        if lines is not None and not shows_fault(work, lines):
            raise SystemExit(f"{fault.name}: {lines} does not show it")
    shown = "; ".join(outcome["input"] or ["MISSED"])
    print(f"  {fault.name:54} {outcome['runs']:5} runs {timed.seconds:4.1f} s  {shown}", flush=True)
    return (
        None if outcome["input"] is None else Finding(fault, outcome["input"], outcome["runs"], timed.seconds)
    )


def planted_faults(work: Work) -> None:
    faults = read_faults()
    found = [finding for fault in faults if (finding := hunt(work, fault))]
    for unit, values in {
        "runs": [float(one.runs) for one in found],
        "seconds": [one.seconds for one in found],
    }.items():
        print(f"  {unit}: median {statistics.median(values):.1f}, most {max(values):.1f}")
    excess = [len(one.lines) - len(one.fault.known_input) for one in found]
    print(
        f"  no longer than the known input: {sum(more <= 0 for more in excess)}; at most {max(excess)} lines more"
    )
    lines = sum(len(one.lines) for one in found)
    print(f"  lines in all: {lines}, against {lines - sum(excess)}")
    in_time = sum(one.seconds <= SECONDS_ALLOWED for one in found)
    result = f"{in_time} of {len(faults)} found within {SECONDS_ALLOWED} s"
    report("Faults planted in Frogger", result)
