"""What the tests of the walkers' accuracy share."""
import collections
import json
import re

import pytest

from support.harness import (Symbols, binutil, framewalk, gcc_version,
                             json_lines, one_run, walkers)

WITHOUT_LINKS = {"riscv64": "-fomit-frame-pointer", "s390x": "-mno-backchain"}
LINUX = {"riscv64": ["linux-2019", "linux-2024"],
         "s390x": ["linux-2023", "linux-2024"]}

# The longest switch is riscv64's longjmp, which loads 26 registers and returns.
STEPS_OF_A_SWITCH = 27

# How GCC returns with -march=z900.
Z900_RETURN = "br %r4" if gcc_version("s390x") < 14 else "br %r5"

# For parametrize: the Clang case runs in `make test-full`.
GCC_AND_CLANG = ["gcc", pytest.param("clang", marks=pytest.mark.full)]


def without_cfi(arch, elf):
    """A copy with its symbols, and no unwind information."""
    copy = elf.with_suffix(".stripped")
    binutil(arch, "objcopy", "-R", ".eh_frame", "-R", ".eh_frame_hdr",
            "-R", ".debug_frame", elf, copy)
    assert "_frame" not in binutil(arch, "readelf", "-SW", copy)
    return copy


def stripped(arch, elf):
    """A copy with its CFI, and no symbols."""
    copy = elf.with_suffix(".nameless")
    binutil(arch, "objcopy", "--strip-all", elf, copy)
    return copy


def score(elf, output, names="exact", switches=0, machine=(), **options):
    """Verifies walkers through to the task's end, and checks its output.

    Every step must be judged, but for a few in each of the task's `switches`:
    its calls of longjmp, swapcontext and the like.
    """
    done = framewalk("verify", "--json", "--walker", names, "--max-stack",
                     1024, *machine, elf, timeout=1200, **options)
    [run] = json.loads(done.stdout)["runs"]
    assert run["status"] == 0
    assert output in done.stderr
    without_truth = run["unjudged"] - run.get("skipped", 0)
    assert without_truth <= switches * STEPS_OF_A_SWITCH
    return run, walkers(run)["exact"], run["steps"] - run["unjudged"]


def failures(elf, walker):
    """The worst sites, for the message of a failed assertion."""
    return "\n".join([f"{elf}: {walker['stops']}"] + [
        f"{site['count']} at {site['instruction']}: {site['chain_names'][:3]}"
        f" ({site.get('stop')}), not {site['truth_names'][:3]}"
        for site in walker["sites"][:8]])


def assert_exact(elf, run, judged):
    """Right and claimed at every step, from a table smaller than the CFI."""
    exact, table = walkers(run)["exact"], tables(run)["exact"]
    assert exact["exact"] == exact["claimed"] == judged, failures(elf, exact)
    assert 0 < table["size"] <= table["eh_frame"]


def assert_needs_no_cfi(elf, run, judged, name):
    walker = walkers(run)[name]
    assert tables(run)[name]["eh_frame"] == 0
    assert walker["exact"] == judged, failures(elf, walker)
    assert walker["silent"] == walker["crashed"] == 0, failures(elf, walker)


def tables(run):
    return {table["name"]: table for table in run["tables"]}


def check_exact(elf, output="", **options):
    run, _, judged = score(elf, output, **options)
    assert_exact(elf, run, judged)


def check_without_cfi(arch, elf, output="", **options):
    elf = without_cfi(arch, elf)
    run, _, judged = score(elf, output, **options)
    assert_needs_no_cfi(elf, run, judged, "exact")


def check_both_ways(elf, output="", **options):
    """Both checks in one run: `code` is `exact` with the CFI withheld."""
    run, _, judged = score(elf, output, "exact,code", **options)
    assert_exact(elf, run, judged)
    assert_needs_no_cfi(elf, run, judged, "code")


Step = collections.namedtuple("Step", "pc truth chains")


class Trace:
    """Every judged step of a task, with each walker's chain, as numbers."""

    def __init__(self, arch, elf, directory, *arguments):
        def numbers(chain):
            return [int(entry, 16) for entry in chain]

        path = directory / "steps.jsonl"
        self.arch, self.elf, self.symbols = arch, elf, Symbols(arch, elf)
        self.run = one_run("verify", "--steps", path, elf, *arguments)
        assert self.run["status"] == 0
        self.steps = [
            Step(int(line["truth"][0], 16), numbers(line["truth"]),
                 {name: numbers(chain)
                  for name, chain in line["chains"].items()})
            for line in json_lines(path) if not line.get("unjudged")]

    def within(self, function, first=None, last=None):
        """The steps in a function, or in addresses first to last of it."""
        span = self.symbols.range(function)
        steps = [step for step in self.steps
                 if (first or span[0]) <= step.pc <= (last or span[-1])]
        assert steps, f"nothing ran there in {function}"
        return steps

    def names(self, chain):
        return self.symbols.names([hex(entry) for entry in chain])

    def code(self, function):
        """{address: "mnemonic operands"}"""
        text = binutil(self.arch, "objdump", "--no-show-raw-insn",
                       f"--disassemble={function}", self.elf)
        return {int(address, 16): " ".join(words.split()) for address, words
                in re.findall(r"^ +([0-9a-f]+):\t(.*)", text, re.MULTILINE)}

    def find(self, function, pattern):
        """The addresses of the instructions that match. There must be some."""
        code = self.code(function)
        found = [at for at, text in code.items() if re.match(pattern, text)]
        assert found, f"no {pattern} in {function}: {list(code.values())}"
        return found
