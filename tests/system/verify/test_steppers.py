"""`verify` gives the same verdicts with every way of stepping."""
import functools
import json

import pytest

from support.harness import framewalk, one_run

full = pytest.mark.full

# The ISA, the stepper, and the options that lead to it.
WAYS = {
    "breakpoint": ("riscv64", "breakpoint", ["--stepper", "breakpoint"]),
    "hercules": ("s390x", "per", ["--machine", "hercules"]),
    "virt": ("riscv64", "breakpoint", ["--no-icount"]),
    "spike": ("riscv64", "breakpoint", ["--no-icount", "--machine", "spike"]),
    "sifive_u": ("riscv64", "breakpoint",
                 ["--no-icount", "--machine", "sifive_u"]),
}
ONE_FOR_EACH_ISA = ["breakpoint", "hercules"]

# What may differ: how the run was made, and what that cost.
MEANS = {"source", "stepper", "notices", "tables"}


@pytest.fixture(scope="session")
def verdicts(tmp_path_factory):
    """Gives a run's results and every step's chains, and its stepper."""
    @functools.cache
    def verify(*arguments, each_step):
        steps = tmp_path_factory.mktemp("steps") / "steps"
        logging = ["--steps", steps] if each_step else []
        done = framewalk("verify", "--json", *logging, "--timeout", 200,
                         *arguments, status=None)
        [run] = json.loads(done.stdout)["runs"]
        assert run["steps"] > 20, done.stderr
        chains = each_step and steps.read_text().splitlines()
        results = {key: run[key] for key in run.keys() - MEANS}
        return (done.returncode, results, chains), run.get("stepper")

    return verify


@pytest.fixture
def agree(verdicts):
    """Compares a way of stepping with exact interrupts. Gives the results."""
    def compare(way, *arguments, each_step=True):
        _, stepper, options = WAYS[way]
        expected, usual = verdicts(*arguments, each_step=each_step)
        found, used = verdicts(*options, *arguments, each_step=each_step)
        assert (usual, used) == (None, stepper)
        assert found == expected
        return found[1]

    return compare


@pytest.mark.parametrize("way", WAYS)
def test_every_kind_of_branch(way, build, agree):
    arch = WAYS[way][0]
    run = agree(way, build(arch, f"stepping/exits_{arch}.S"),
                "--walker", "frame")
    assert (run["result"], run["status"]) == ("exited", 0)


@pytest.mark.parametrize("way", ONE_FOR_EACH_ISA)
def test_atomics_and_system_calls(way, build, agree):
    run = agree(way, build(WAYS[way][0], "supervisor/interrupted.c"),
                "--walker", "frame")
    assert (run["result"], run["status"]) == ("exited", 0)


@full
@pytest.mark.parametrize("fault", ["null", "code", "jump", "privileged"])
@pytest.mark.parametrize("way", ONE_FOR_EACH_ISA)
def test_a_fault_comes_at_the_same_step(way, fault, build, agree):
    run = agree(way, build(WAYS[way][0], "supervisor/faults.c"),
                "--walker", "frame", "--", fault)
    assert run["result"] == "fault"


@full
@pytest.mark.parametrize("way", ONE_FOR_EACH_ISA)
def test_the_whole_suite(way, agree):
    """It has signals, calls into the vDSO, longjmp and coroutines."""
    # linux-2023 lists stale words, and after a signal those differ by machine.
    chosen = ["--walker", "linux-2024,frame,exact"] * (way == "hercules")
    run = agree(way, "--arch", WAYS[way][0], *chosen, each_step=False)
    assert run["steps"] > 20000 and run["unjudged"] > 0
    assert (run["result"], run["status"]) == ("exited", 0)


@full
@pytest.mark.parametrize("way", ONE_FOR_EACH_ISA)
def test_several_tasks(way, build, agree):
    arch = WAYS[way][0]
    run = agree(way, build(arch, "calls.c"), "--walker", "frame",
                "--max-steps", 12000,
                "--task", build(arch, "supervisor/interrupted.c"),
                "--task", build(arch, "hard/signals.c"))
    assert len(run["tasks"]) == 3


def test_a_breakpoint_of_the_tasks_own_is_its_fault(build, source, agree):
    run = agree("breakpoint", build("riscv64", source("""
        int main(void)
        {
            __asm__ volatile("nop; c.ebreak");
        }""")), "--walker", "frame")
    assert run["fault"]["cause"] == "breakpoint"


def test_an_endless_jump_to_itself_is_stepped(build, source):
    elf = build("riscv64", source("int main(void) { for (;;); }"))
    run = one_run("verify", elf, "--stepper", "breakpoint", "--walker",
                  "frame", "--max-steps", 3000)
    assert (run["result"], run["steps"]) == ("max-steps", 3000)


@pytest.mark.parametrize("arch, options, status, words", [
    ("s390x", ["--stepper", "per"], 3, "the stepper per is unusable"),
    ("s390x", ["--no-icount"], 3, "interrupts are not exact, and the stepper"),
    ("s390x", ["--stepper", "breakpoint"], 2, "breakpoint"),
    ("riscv64", ["--no-icount", "--stepper", "interrupt"], 3,
     "cannot interrupt at an exact instruction"),
])
def test_a_stepper_that_cannot_work_is_refused(arch, options, status, words,
                                               build):
    """QEMU's PER loses conditional branches, in releases 7.2 and 10 alike."""
    elf = build(arch, f"stepping/exits_{arch}.S")
    assert words in framewalk("verify", elf, *options, status=status).stderr


def test_a_stepper_that_loses_the_task_fails_the_run(build, source):
    """The store, last on its page, replaces the breakpoint that follows it."""
    elf = build("riscv64", source("""
        .section .written, "awx"
        .option norvc
        .globl main; .type main, @function
        .balign 4096
        .skip 4096 - 16
        main:
            lla t0, 1f
            li t1, 1
            sh t1, 0(t0)
        1:  .hword 1
            li a0, 0
            ret
        .size main, . - main
        .section .note.GNU-stack, "", @progbits
        """, "hides.S"))
    assert one_run("verify", elf)["status"] == 0
    done = framewalk("verify", "--stepper", "breakpoint", elf, status=3)
    assert "the stepper lost the task" in done.stderr
    assert "main+0xc" in done.stderr
