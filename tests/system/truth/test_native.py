"""The truth, the judge and libfwalk, as they are built for the host."""
import re

import pytest

from support import machine, oracle
from support.harness import BUILD, FRAMEWALK, execute


def replay(arch, elf, tmp_path):
    """The chain at each step of qemu-user's run, and the judge's log."""
    trace = "".join(" ".join(step) + "\n" for step in
                    oracle.registers(arch, elf, tmp_path / "trace"))
    done = execute(BUILD / "host" / "replay", arch, elf,
                   BUILD / arch / "vdso.elf", input=trace)
    return ([[int(word, 16) for word in line.split()]
             for line in done.stdout.splitlines()], done.stderr)


@pytest.mark.parametrize("task", [
    "hard/long_jump.c", pytest.param("demo.c", marks=pytest.mark.full)])
def test_a_trace_of_qemu_user_gives_the_firmwares_truth(arch, build, task,
                                                        tmp_path):
    elf = build(arch, task)
    chains, log = replay(arch, elf, tmp_path)
    steps = machine.boot(
        arch, elf, "mode=verify walkers=frame log-steps=1").all("step")
    assert chains == [[] if step.get("unjudged") else step["truth"]
                      for step in steps]

    # With no stack to read, exact is right only until a call saves the link.
    totals = dict(re.findall(r"(\w+)=(\d+)",
                             re.search(" walker .*", log).group()))
    assert int(totals["exact"]) > 0 and totals["wrong"] == "0"
    assert (int(totals["exact"]) + int(totals["truncated"])
            == sum(map(bool, chains)))


def test_the_command_holds_both_isas():
    names = execute("nm", "--format=just-symbols", FRAMEWALK).stdout.split()
    for name in "fwalk_table_build", "truth_follow", "judge_walks":
        assert names.count(name) == 2
