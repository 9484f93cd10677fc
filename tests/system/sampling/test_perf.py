"""The distribution's own perf reads what `record -o` writes."""
import collections
import re
import shutil

import pytest

from support.harness import (BUILD, TASKS, Symbols, binutil, execute,
                             json_lines, one_run)

pytestmark = pytest.mark.full

SPLIT = TASKS / "profile" / "split.c"
CALLS_OUT = TASKS / "profile" / "calls_out.c"
KERNEL, USER = "0xffffffffffffff80", "0xfffffffffffffe00"


def perf(command, profile, *options):
    done = execute("perf", command, "-i", profile, *options)
    assert not done.stderr.strip()
    return done.stdout


def script(profile):
    """Each sample as perf sees it: (command, pid, names innermost first)."""
    samples = []
    for block in perf("script", profile, "-F", "comm,pid,ip,sym").split("\n\n"):
        if block.strip():
            head, *entries = block.strip("\n").splitlines()
            command, pid = head.strip().rsplit(None, 1)
            samples.append((command, int(pid),
                            [entry.split(None, 1)[1] for entry in entries]))
    return samples


def shares(profile, *options):
    report = perf("report", profile, "--stdio", "-g", "none", "--sort", "sym",
                  *options)
    return {name.strip(): float(share) for share, name in re.findall(
        r"^ +([\d.]+)% +(?:[\d.]+% +)?(\[.\] .*?)(?: +- +- *)?$", report, re.M)}


def names(symbols, chain):
    """The names of a chain, from whichever file has each entry."""
    return [next(filter(None, found), None)
            for found in zip(*(each.names(chain) for each in symbols))]


def test_report_script_and_annotate(arch, tmp_path):
    """From a C file, whose ELF file the command built and has removed."""
    directory = tmp_path / "a, é & 'b'"
    directory.mkdir()
    profile = directory / "perf.data"
    run = one_run("record", SPLIT, "--arch", arch, "--period", 101, "-o",
                  profile, "--samples", tmp_path / "samples")
    [elf] = [directory / name for name in run["elf_files"]]
    assert set(directory.iterdir()) == {profile, elf}
    samples = list(json_lines(tmp_path / "samples"))
    symbols = Symbols(arch, elf)

    assert script(profile) == [("split.c", 1, symbols.names(sample["chain"]))
                               for sample in samples]
    totals = shares(profile, "--children")
    assert totals["[.] major"] == pytest.approx(75, abs=1)
    assert totals["[.] minor"] == pytest.approx(25, abs=1)
    assert shares(profile, "--no-children")["[.] work"] > 99

    listing = perf("annotate", profile, "--stdio", "-n", "-s", "work",
                   "--objdump", f"{arch}-linux-gnu-objdump")
    assert "SPIN(turns);" in listing
    counted = {int(address, 16): int(count) for count, address in re.findall(
        r"^ +([1-9]\d*) +: +([0-9a-f]+):", listing, re.M)}
    assert counted == collections.Counter(
        int(sample["address"], 16) for sample in samples
        if symbols.name(sample["address"]) == "work")


def test_supervisor_vdso_and_two_tasks(arch, build, tmp_path):
    elves = [build(arch, CALLS_OUT), build(arch, "two_callers.c")]
    profile = tmp_path / "perf.data"
    run = one_run("record", elves[0], "--task", elves[1], "--kernel",
                  "--period", 3, "--max-steps", 4000, "-o", profile,
                  "--samples", tmp_path / "samples")
    firmware = Symbols(arch, BUILD / arch / "firmware.elf")
    vdso = Symbols(arch, BUILD / arch / "vdso.elf")
    tasks = [Symbols(arch, elf) for elf in elves]

    expected = []
    for sample in json_lines(tmp_path / "samples"):
        chain, inner = sample["chain"], []
        if chain[0] == KERNEL:
            split = chain.index(USER)
            inner = firmware.names(chain[1:split])
            # The task's pc lies after its system call.
            chain = [hex(int(chain[split + 1], 16) - 1), *chain[split + 2:]]
        task = sample["task"]
        expected.append((elves[task].name, task + 1,
                         inner + names([tasks[task], vdso], chain)))
    assert script(profile) == expected

    seen = {name for _, _, chain in expected for name in chain}
    assert {"leave", "often"} <= seen
    assert seen & dict(vdso.ranges).keys()
    busiest = next(each for each in run["functions"] if each.get("kernel"))
    assert shares(profile, "--no-children")[f"[k] {busiest['name']}"] > 0
    listing = perf("annotate", profile, "--stdio", "-n", "-s", busiest["name"],
                   "--objdump", f"{arch}-linux-gnu-objdump")
    assert sum(map(int, re.findall(r"^ +(\d+) +: +[0-9a-f]+:", listing, re.M))
               ) == sum(each["samples"] for each in run["functions"]
                        if each["name"] == busiest["name"] and "kernel" in each)


def test_a_later_run_leaves_an_earlier_profile_its_names(build, tmp_path):
    """Both programs have one name, and one of them has awkward symbols."""
    elf, profile = tmp_path / "a; <b>.elf", tmp_path / "perf.data"
    name = "x; \"y\" <z>"
    binutil("s390x", "objcopy", f"--redefine-sym=work={name}",
            build("s390x", SPLIT), elf)
    one_run("record", elf, "-o", profile)
    profile.rename(tmp_path / "old.data")
    shutil.copy(build("s390x", "demo.c"), elf)
    one_run("record", elf, "-o", profile)
    elf.unlink()

    assert (elf.name, 1, [name, "major", "main", "_start"]) in script(
        tmp_path / "old.data")
    assert (elf.name, 1, ["qsort", "main", "_start"]) in script(profile)
