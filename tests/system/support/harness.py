"""What the system tests share: paths, and ways to run the command and tasks.

Every helper has a time-out, and fails with the command's own words.
"""
import functools
import json
import pathlib
import re
import shutil
import subprocess

ROOT = pathlib.Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"
TASKS = ROOT / "tests" / "tasks"
SUITE = ROOT / "tools" / "suite"
DEMO = TASKS / "demo.c"
FRAMEWALK = BUILD / "bin" / "framewalk"

ARCHES = ["riscv64", "s390x"]
COMPILERS = ["gcc", "clang"]
VERDICTS = ["exact", "truncated", "missing", "extra", "wrong", "crashed"]


def find_task(name):
    """The source of this name in the default suite, or else in tests/tasks."""
    return SUITE / name if (SUITE / name).exists() else TASKS / name


def execute(*command, status=0, timeout=300, **options):
    """Runs a command, and checks its exit status unless `status` is None.

    Other keywords go to subprocess.run(). Output is text unless text=False.
    """
    options.setdefault("text", True)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run([str(word) for word in command], timeout=timeout,
                          capture_output=True, **options)
    assert status in (None, done.returncode), (
        f"{' '.join(done.args)}\nexited with {done.returncode}, not {status}\n"
        f"{done.stdout[-3000:]}\n{done.stderr[-3000:]}")
    return done


def framewalk(*arguments, **options):
    """execute() for the host command."""
    return execute(FRAMEWALK, *arguments, **options)


def runs(command, *arguments, **options):
    """The list of runs that `framewalk COMMAND --json ...` prints."""
    done = framewalk(command, "--json", *arguments, **options)
    document = json.loads(done.stdout)
    assert document["format"] == 1
    return document["runs"]


def one_run(command, *arguments, **options):
    """The same, where there is one ISA."""
    [run] = runs(command, *arguments, **options)
    return run


def walkers(run):
    """The walkers of a run of `verify`, by name."""
    return {walker["name"]: walker for walker in run["walkers"]}


def json_lines(path):
    """Yields the objects in a file from --steps or --samples."""
    with open(path) as lines:
        yield from map(json.loads, lines)


def qemu_user(arch, elf, *arguments, **options):
    """Runs a task under qemu-user, with an empty environment."""
    return execute("env", "-i", shutil.which(f"qemu-{arch}") or f"qemu-{arch}",
                   elf, *arguments, **options)


def binutil(arch, tool, *arguments):
    """What one of the ISA's binutils prints."""
    return execute(f"{arch}-linux-gnu-{tool}", *arguments).stdout


@functools.lru_cache
def gcc_version(arch):
    return int(binutil(arch, "gcc", "-dumpversion").split(".")[0])


@functools.lru_cache
def qemu_version():
    text = execute("qemu-system-riscv64", "--version").stdout
    return int(re.search(r"version (\d+)", text)[1])


def pmu_interrupts():
    """In QEMU 10 they never reach S-mode. test_bringup.py shows that."""
    return qemu_version() != 10


class Symbols:
    """The functions of an ELF file, according to nm."""

    def __init__(self, arch, elf):
        self.ranges = []
        for line in binutil(arch, "nm", "-S", elf).splitlines():
            fields = line.split()
            if len(fields) == 4 and fields[2] in "tTwW":
                start, size = int(fields[0], 16), int(fields[1], 16)
                self.ranges.append((fields[3], range(start, start + size)))

    def range(self, name):
        return dict(self.ranges)[name]

    def name(self, address):
        """The function at an address (a number, or "0x..."), or None."""
        if isinstance(address, str):
            address = int(address, 16)
        return next((name for name, span in self.ranges if address in span),
                    None)

    def names(self, chain):
        """The functions of a chain. A call lies before its return address."""
        return [self.name(int(entry, 16) - (index > 0))
                for index, entry in enumerate(chain)]
