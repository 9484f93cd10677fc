"""Records a hundred thousand samples and a million, with three outputs.

Prints the CPU time of the command and its QEMU together, and the most memory
that the command itself held. Fails if a sample is lost, or if either grows
faster than it should.
"""
import json
import pathlib
import re
import resource
import subprocess
import tempfile
import time

from support.harness import ARCHES, FRAMEWALK, TASKS, execute, framewalk

PERIOD = 101
COUNTS = [100_000, 1_000_000]


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def peak_kilobytes(command):
    """Follows the process to its end. getrusage() would give QEMU's peak."""
    peak = 0
    while command.poll() is None:
        status = pathlib.Path(f"/proc/{command.pid}/status").read_text()
        peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
        time.sleep(0.01)
    return peak


def measure(elf, count, directory):
    before = cpu_seconds()
    with open(directory / "json", "w+") as results:
        command = subprocess.Popen(
            [FRAMEWALK, "record", elf, "--json", "--event", "timer",
             "--period", str(PERIOD), "--max-steps", str(count * PERIOD + 1),
             "-o", "perf.data", "--folded", "folded", "--svg", "svg"],
            cwd=directory, stdin=subprocess.DEVNULL, stdout=results)
        peak = peak_kilobytes(command)
        results.seek(0)
        [run] = json.load(results)["runs"]
    seconds = cpu_seconds() - before
    assert (run["samples"], run["lost"]) == (count, 0)
    counted = execute("perf", "report", "--stats", cwd=directory).stdout
    assert re.search(rf"SAMPLE events: +{count}\b", counted)
    print(f"{run['arch']:8} {run['source']:10} {count:9,} samples, 0 lost: "
          f"{seconds:5.1f} s, {peak / 1024:4.1f} MB", flush=True)
    return seconds, peak


def main():
    for arch in ARCHES:
        with tempfile.TemporaryDirectory() as name:
            directory = pathlib.Path(name)
            elf = directory / "split.elf"
            framewalk("build", "--arch", arch, TASKS / "profile" / "split.c",
                      "--cflags", "-DROUNDS=1000000", "-o", elf)
            few, many = (measure(elf, count, directory) for count in COUNTS)
        assert many[0] < 13 * few[0] and many[1] < 1.5 * few[1]


if __name__ == "__main__":
    main()
