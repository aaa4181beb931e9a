"""Grading whole classes."""

import shutil
from dataclasses import replace
from pathlib import Path
from statistics import median

from .work import C_SAMPLE, CASES, CHECKOUT, CORES, FROGGERS, Timed, Work, expect, report

# The levels of on-terminal.c.
FLOORS = ["terminal", "turns", "sandbox", "files"]


def prepare_floors(work: Work) -> str:
    """Builds on-terminal.c, and gives the variables that load gradeline's library and hooks into a program."""
    work.time("gcc", "-O2", Path(__file__).with_name("on-terminal.c"), "-o", "on-terminal")
    languages = CHECKOUT / "src/language"
    parts = [CHECKOUT / "src/run/linux/shim/shim.c", *languages.glob("*/preload.c")]
    work.write("shim.c", "".join(f'#include "{part}"\n' for part in parts))
    lean = "-Wl,-z,noseparate-code,-z,norelro"
    work.time(
        "gcc", "-O2", "-shared", "-fPIC", "-s", "-nostartfiles", lean, "shim.c", "-ldl", "-o", "shim.so"
    )
    for hook in (languages / "python/sitecustomize.py", languages / "javascript/hooks.cjs"):
        work.write(f"hooks/{hook.name}", hook.read_text())
    work.time("python3", "-m", "compileall", "hooks")
    hooks = work.folder / "hooks"
    return f"LD_PRELOAD={work.folder}/shim.so PYTHONPATH={hooks} NODE_OPTIONS=--require={hooks}/hooks.cjs"


def against_loop(
    work: Work, sample: Path, students: int, commands: tuple[str, str], rounds: int, levels: int = 1
) -> float:
    """The loop has no sandbox, no terminal and no report. Taking turns evens out a machine whose speed drifts."""
    students = work.write_class("class", sample, students)
    build, run = commands
    hooks = prepare_floors(work)
    on_pipes = (
        "for case in ../../pairs/*.in; do\n"
        f'    {run} <"$case" | diff -qZ - "${{case%.in}}.out" >/dev/null && echo pass\n'
        "done\n"
    )

    def afresh() -> None:
        for leftover in ("cache", "class-out", "loop"):
            shutil.rmtree(work.folder / leftover, ignore_errors=True)

    def loop(cases: str) -> float:
        afresh()
        shutil.copytree(work.folder / "class", work.folder / "loop")
        work.write("one.sh", f'cd "loop/$1" && {build} || exit\n{cases}')
        timed = work.time("sh", "-c", f"ls loop | xargs -P{CORES} -n1 sh one.sh")
        expect("cases passed in the loop", timed.output.count("pass"), students * CASES)
        return timed.seconds

    def gradeline() -> float:
        afresh()
        return work.grade("class", students).seconds

    def floor(level: str) -> float:
        command = run if level == "terminal" else f"{hooks} {run}"
        return loop(f"exec ../../on-terminal {level} ../../pairs {CASES} {command}")

    ours: list[float] = []
    theirs: list[float] = []
    floors: dict[str, list[float]] = {level: [] for level in FLOORS[:levels]}
    for _ in range(rounds):
        for level, times in floors.items():
            times.append(floor(level))
        theirs.append(loop(on_pipes))
        ours.append(gradeline())

    def times_as_fast(times: list[float]) -> str:
        ratios = sorted(loop / own for loop, own in zip(theirs, times))
        return f"{median(ratios):.2f}" + (f" ({ratios[0]:.2f} to {ratios[-1]:.2f})" if rounds > 1 else "")

    cells = [
        f"{median(ours):.1f} s",
        f"{median(theirs):.1f} s",
        *map(times_as_fast, [ours, *floors.values()]),
    ]
    report(f"{students} variants of `{sample.name}`", " | ".join(cells))
    return median(ours)


def c_class(work: Work) -> None:
    first = against_loop(work, C_SAMPLE, 200, (f"gcc {C_SAMPLE.name} -lm", "./a.out"), rounds=5, levels=4)
    again = work.grade("class", len(list((work.folder / "class").iterdir()))).seconds
    report(
        "Regrading them unchanged",
        f"{again:.2f} s, {first / again:.0f} times as fast",
    )


def cpp_class(work: Work) -> None:
    against_loop(work, FROGGERS / "right-cpp.cpp", 200, ("g++ right-cpp.cpp", "./a.out"), rounds=3)


def java_class(work: Work) -> None:
    [sample] = (FROGGERS / "right-java").glob("*.java")
    against_loop(work, sample, 50, (f"javac {sample.name}", f"java {sample.stem}"), rounds=3)


def python_class(work: Work) -> None:
    # The interpreter that gradeline will find, past a version manager's shim, which would slow the loop.
    python = work.time("python3", "-c", "import sys; print(sys.executable)").output.strip()
    commands = ("true", f"{python} right-python.py")
    against_loop(work, FROGGERS / "right-python.py", 50, commands, rounds=9, levels=4)


def javascript_class(work: Work) -> None:
    # With this set, as behind some proxies, Node reads certificates at each start, and only in the loop.
    commands = ("unset NODE_EXTRA_CA_CERTS", "node right-javascript.js")
    against_loop(work, FROGGERS / "right-javascript.js", 20, commands, rounds=5, levels=4)


def go_class(work: Work) -> None:
    # Go's own cache is under XDG_CACHE_HOME too, so the loop compiles what gradeline must.
    commands = ("go build -o program right-go.go", "./program")
    against_loop(work, FROGGERS / "right-go.go", 200, commands, rounds=1)


def around(work: Work, short: tuple[str, int], long: tuple[str, int]) -> tuple[Timed, Timed]:
    """Each is a class and its number of full marks. The short one is timed before and after the long one."""

    def afresh(name: str, full_marks: int) -> Timed:
        for leftover in ("cache", f"{name}-out"):
            shutil.rmtree(work.folder / leftover, ignore_errors=True)
        return work.grade(name, full_marks, watch_memory=True)

    before, between, after = afresh(*short), afresh(*long), afresh(*short)
    return replace(before, seconds=(before.seconds + after.seconds) / 2), between


def runaways(work: Work) -> None:
    students = work.write_class("calm", C_SAMPLE, 200)
    shutil.copytree(work.folder / "calm", work.folder / "wild")
    endless = {number: 'puts("Enter command: ")' for number in range(7, students, 20)}
    endless |= {number: "" for number in range(50, students, 100)}
    for number, body in endless.items():
        with open(work.folder / f"wild/{number:04}/{C_SAMPLE.name}", "a") as source:
            source.write(f"__attribute__((constructor)) static void run_away(void) {{ for (;;) {body}; }}\n")
    calm, wild = around(work, ("calm", students), ("wild", students - len(endless)))
    ratio = wild.seconds / calm.seconds
    result = f"{wild.seconds:.1f} s against {calm.seconds:.1f} s, {ratio:.2f} times the time"
    report(f"{students} C submissions of which {len(endless)} never end", result)


def scale(work: Work) -> None:
    few, many = work.write_class("few", C_SAMPLE, 500), work.write_class("many", C_SAMPLE, 5000)
    small, large = around(work, ("few", few), ("many", many))
    ratio = large.seconds / small.seconds
    result = f"{large.seconds:.0f} s against {small.seconds:.1f} s, {ratio:.1f} times the time"
    report(f"{many} submissions against {few}", result)
    report_memory(f"{many}", large)


def failing(work: Work) -> None:
    """Evidence is kept only of failures. The programs are built already, to spare the time."""
    prompt = 'printf("Enter command: ");'
    slip = '{ static int turn; static char own[] = "STUDENT0000"; if (++turn > 1 + own[10] % 8) puts(own); }'
    work.write("slip.c", C_SAMPLE.read_text().replace(prompt, prompt + slip))
    work.time("gcc", "slip.c", "-o", "slip")
    program, students = (work.folder / "slip").read_bytes(), round(5000 * work.size)
    (work.folder / "class").mkdir()
    for number in range(students):
        own = program.replace(b"STUDENT0000", b"STUDENT%04d" % (number % 10_000))
        (work.folder / f"class/{number}").write_bytes(own)
    graded = work.grade("class", 0, watch_memory=True)
    expect("summaries with a mean of 0", graded.output.count("Mean 0 "), 1)
    report_memory(f"{students} that fail every case, each in its own way", graded)


def report_memory(of: str, graded: Timed) -> None:
    megabytes = graded.peak_megabytes
    report(f"Memory for {of}", f"{megabytes:.0f} MB resident")
