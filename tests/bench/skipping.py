"""Times `verify --visits 2` on real programs, beside judging every step.

The first time is the whole command's, with its set-up. The second is that of
the steps alone: a run of one step is taken off. Both are CPU time.
"""
import functools
import os
import pathlib
import subprocess
import sys
import tempfile

from support.corpus import DUKTAPE
from support.harness import ARCHES, FRAMEWALK, TASKS, framewalk

STEPS = 200_000_000
FULL_STEPS = 200_000
SCRIPT = (TASKS / "corpus" / "script.js").read_text()

# The sources, the arguments and the input. Each runs for longer than STEPS.
PROGRAMS = {
    "call-heavy: Duktape": (
        ["duktape_main.c", f"{DUKTAPE}/duktape.c"], [],
        f"function run() {{\n{SCRIPT}\n}}\nfor (;;) run();"),
    "loop-heavy: stb's JPEG": (["stb_round_trip.c"], ["--", 10**6], ""),
}


def verify(elf, arguments, text, steps, *options):
    """Gives the CPU time, and the peak memory of the largest process."""
    command = [FRAMEWALK, "verify", "--max-steps", steps, *options, elf,
               *arguments]
    with subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write(text)
        process.stdin.close()
        report = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0 and "reached --max-steps" in report, report
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(arch, name, directory):
    (main, *sources), arguments, text = PROGRAMS[name]
    elf = directory / "task.elf"
    framewalk("build", "--arch", arch, TASKS / "corpus" / main, *sources,
              "--cflags", f"-I{DUKTAPE} -I/usr/include/stb -w -g0", "-o", elf)
    run = functools.partial(verify, elf, arguments, text)
    run(1)  # It puts the tables in the cache.
    full = FULL_STEPS / (run(FULL_STEPS)[0] - run(1)[0])
    print(f"{arch}, {name}\n  {'every step':26}{full:12,.0f} steps/s")
    for steps, *options in ([STEPS // 10, "--visits", 2],
                            [STEPS, "--visits", 2],
                            [STEPS, "--period", 10007]):
        seconds, memory = run(steps, *options)
        print(f"  {options[0]} {options[1]:<6}{steps // 10**6:4} M steps"
              f"{steps / seconds:11,.0f} steps/s{steps / seconds / full:6.0f} x"
              f"{memory:6.0f} MB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in sys.argv[1:] or ARCHES:
            for program in PROGRAMS:
                measure(each, program, pathlib.Path(scratch))
