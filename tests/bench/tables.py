"""Times `framewalk table` on the cross toolchains' libraries, with no cache."""
import json
import os
import pathlib
import subprocess

from support.harness import ARCHES, FRAMEWALK

LIBRARIES = ["libgcc_s.so.1", "libm.so.6", "libc.so.6", "libstdc++.so.6"]
RUNS = 5


def measure(path):
    """The CPU seconds of one build, and its report."""
    command = [FRAMEWALK, "table", "--json", path, "-o", os.devnull]
    with subprocess.Popen(command, stdout=subprocess.PIPE,
                          env={"XDG_CACHE_HOME": os.devnull}) as process:
        [run] = json.load(process.stdout)["runs"]
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, run


print(f"{'':24}{'code':>10}{'table':>9}{'ms':>6}{'memory':>12}"
      f"{'ns/byte':>9}{'bytes/byte':>12}")
for arch in ARCHES:
    for name in LIBRARIES:
        path = pathlib.Path(f"/usr/{arch}-linux-gnu/lib") / name
        seconds, run = min((measure(path) for _ in range(RUNS)),
                           key=lambda result: result[0])
        code, peak = run["code_bytes"], run["peak"]
        print(f"{arch:8}{name:16}{code:10,}{run['size']:9,}"
              f"{seconds * 1e3:6.0f}{peak:12,}{seconds * 1e9 / code:9.0f}"
              f"{peak / code:12.1f}")
