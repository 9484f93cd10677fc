"""Times a step of `verify` on a dynamic hello world, beside one of the demo.

Each time is that of the whole command, with its set-up. The least of several
runs is one that found the libraries' tables in the cache.
"""
import pathlib
import tempfile

from stepping import least_times
from support.glibc import build_dynamic
from support.harness import ARCHES, DEMO, framewalk, one_run

RUNS = 3


def measure(arch, directory):
    demo, hello = directory / "demo", directory / "hello"
    framewalk("build", "--arch", arch, DEMO, "-o", demo)
    build_dynamic(arch, "hello.c", hello)
    times = least_times(RUNS, lambda: framewalk("verify", demo),
                        lambda: framewalk("verify", hello))
    costs = []
    for elf, seconds in zip((demo, hello), times):
        steps = one_run("run", elf, status=None)["steps"]
        costs.append(seconds / steps)
        print(f"{arch:8} {elf.name:6}{steps:8} steps{seconds:6.2f} s"
              f"{costs[-1] * 1e6:6.1f} us a step{costs[-1] / costs[0]:6.2f} x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in ARCHES:
            measure(each, pathlib.Path(scratch))
