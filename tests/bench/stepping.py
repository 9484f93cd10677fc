"""Times `verify` on the demo, beside bare stepping and gdb's stepi.

Times are CPU time, user and system, of all the processes involved, so a busy
host matters little; each is the least of several runs. gdb and QEMU wait for
each other, so CPU time flatters gdb.
"""
import pathlib
import resource
import subprocess
import tempfile
import time

from support.harness import ARCHES, DEMO, execute, framewalk
from support.machine import boot, qemu_command

RUNS = 5
GDB_RUNS = 2
GDB_STEPS = 2000

# On s390x the firmware has the same addresses as the task.
IN_USER_MODE = {"riscv64": "1", "s390x": "($pswm >> 48) & 1"}


def children_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def least_times(runs, *actions):
    """The actions take turns, so that they all meet the same host."""
    times = [[] for _ in actions]
    for _ in range(runs):
        for action, taken in zip(actions, times):
            start = children_time()
            action()
            taken.append(children_time() - start)
    return [min(taken) for taken in times]


def step_in_gdb(arch, elf, steps):
    socket = elf.with_suffix(".socket")
    script = elf.with_suffix(".gdb")
    socket.unlink(missing_ok=True)
    script.write_text(f"target remote {socket}\n"
                      f"hbreak qsort if {IN_USER_MODE[arch]}\n"
                      "continue\ndelete\n" + "stepi\nbacktrace\n" * steps)
    qemu = subprocess.Popen(
        ["timeout", "120", *qemu_command(arch, elf, "mode=run"), "-S",
         "-gdb", f"unix:{socket},server=on,wait=off"],
        stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL)
    try:
        while not socket.exists() and qemu.poll() is None:
            time.sleep(0.01)
        shown = execute("gdb-multiarch", "-nx", "-batch", "-x", script, elf)
        assert shown.stdout.count("\n#0 ") == steps, shown.stdout[-2000:]
    finally:
        qemu.terminate()
        qemu.wait()


def measure(arch, directory):
    elf = directory / f"{arch}.elf"
    framewalk("build", "--arch", arch, DEMO, "-o", elf)
    steps = boot(arch, elf).end["steps"]
    times = least_times(
        RUNS, lambda: boot(arch, elf, "mode=run stepping=1", one_cpu=False),
        lambda: boot(arch, elf, "mode=verify", one_cpu=False),
        lambda: boot(arch, elf, "mode=run stepping=1"),
        lambda: boot(arch, elf, "mode=verify"),
        lambda: framewalk("verify", elf))
    idle, busy = least_times(GDB_RUNS, lambda: step_in_gdb(arch, elf, 0),
                             lambda: step_in_gdb(arch, elf, GDB_STEPS))
    gdb_rate = GDB_STEPS / (busy - idle)

    print(f"{arch}: {steps} steps")
    for name, seconds, bare in zip(
            ["bare, plain QEMU", "verify, plain QEMU", "bare, on one CPU",
             "verify, on one CPU", "framewalk verify"],
            times, 2 * [times[0]] + 3 * [times[2]]):
        print(f"  {name:18}{seconds:6.2f} s{steps / seconds:9.0f} steps/s"
              f"{seconds / bare:6.2f} x bare stepping's time"
              f"{steps / seconds / gdb_rate:6.0f} x gdb's speed")
    print(f"  {'gdb':26}{gdb_rate:9.0f} steps/s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in ARCHES:
            measure(each, pathlib.Path(scratch))
