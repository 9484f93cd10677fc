"""Times `replay` on a recording of Duktape, beside the full stepping of it.

Times are CPU time, user and system, of all the processes, each the least of
several runs. They include the start, and the building of tables.
"""
import pathlib
import sys
import tempfile

from stepping import least_times
from support.corpus import DUKTAPE
from support.harness import ARCHES, TASKS, framewalk, one_run
from support.recordings import bytes_of_steps

STEPS = 1_000_000
SCRIPT = (TASKS / "corpus" / "script.js").read_text()


def measure(arch, folder, runs):
    elf, saved = folder / "duktape.elf", folder / "duktape.rec"
    framewalk("build", "--arch", arch, TASKS / "corpus" / "duktape_main.c",
              f"{DUKTAPE}/duktape.c", "--cflags", f"-I{DUKTAPE} -w -g0",
              "-o", elf)

    def verify(*options):
        framewalk("verify", elf, "--walker", "exact", "--max-steps", STEPS,
                  *options, input=SCRIPT)

    def replay(walker):
        framewalk("replay", saved, "--walker", walker)

    actions = {"verify, exact": verify,
               "the same, with --save": lambda: verify("--save", saved),
               "replay, exact": lambda: replay("exact"),
               "replay, libdw": lambda: replay("libdw")}
    times = least_times(runs, *actions.values())
    steps = one_run("replay", saved, "--walker", "exact")["steps"]
    print(f"{arch}: {steps} steps, {bytes_of_steps(saved) / steps:.2f} bytes "
          f"a step beside the modules, {saved.stat().st_size} bytes in all")
    for name, seconds in zip(actions, times):
        print(f"  {name:22}{seconds:6.2f} s{steps / seconds:9.0f} steps/s"
              f"{times[0] / seconds:7.2f} x full stepping's speed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in ARCHES:
            measure(each, pathlib.Path(scratch), int(sys.argv[1]))
