"""The shadow stack: checked from outside, and on misleading branches."""
import itertools

import pytest

from support import machine, oracle
from support.accuracy import Z900_RETURN
from support.harness import Symbols, binutil, one_run, walkers
from support.machine import boot

MILLICODE = ("-Os", "--cflags", "-msave-restore -fomit-frame-pointer")

# An ISA, a task, its options, and an instruction that it must really run.
CASES = {
    "riscv64-demo": ("riscv64", "demo.c", (), "c.jalr "),
    "s390x-demo": ("s390x", "demo.c", (), "basr %r14,"),
    "riscv64-millicode": ("riscv64", "hard/saved_registers.c", MILLICODE,
                          "jal t0,"),
    "riscv64-jump-table": ("riscv64", "hard/false_returns.c",
                           ("--cc", "clang"), "c.jr a"),
    "s390x-jump-table": ("s390x", "hard/false_returns.c", ("--cc", "clang"),
                         "br %r14"),
    "s390x-z900": ("s390x", "hard/false_returns.c",
                   ("--cflags", "-march=z900"), Z900_RETURN),
    "riscv64-lr-sc": ("riscv64", "supervisor/interrupted.c", (), "sc.d"),
    "s390x-execute": ("s390x", "supervisor/interrupted.c", (), "exrl "),
}


def stepped(arch, elf, arguments="", **options):
    return boot(arch, elf,
                f"mode=verify walkers=frame log-steps=1 {arguments}",
                **options)


def named(arch, elf, chains):
    """The functions of each chain, with repeats of a chain left out."""
    symbols = Symbols(arch, elf)
    names = (symbols.names(map(hex, chain)) for chain in chains)
    return [chain for chain, _ in itertools.groupby(names)]


@pytest.mark.parametrize("case", CASES)
def test_truth_equals_that_rebuilt_from_qemu_user(case, build, tmp_path):
    arch, task, options, needed = CASES[case]
    elf = build(arch, task, *options)
    code = oracle.disassemble(arch, elf)
    pcs = oracle.trace(arch, elf, tmp_path / "trace")
    assert any(code[pc][0].startswith(needed) for pc in pcs)

    log = stepped(arch, elf)
    assert log.one("verify")["steps"] == len(pcs)
    assert log.one("verify")["unjudged"] == 0
    assert [step["n"] for step in log.all("step")] == list(range(len(pcs)))
    for step, (ours, theirs) in enumerate(
            zip(log.truths(), oracle.truths(arch, code, pcs), strict=True)):
        assert ours == theirs, f"step {step}"


def test_jump_table_through_r14_is_not_a_return(build):
    elf = build("s390x", "hard/false_returns.c", "--cc", "clang")
    code = oracle.disassemble("s390x", elf)
    truths = machine.truths("s390x", elf)
    jumps = [(before, after) for before, after in zip(truths, truths[1:])
             if code[before[0]][0] == "br %r14" and after[0] != before[1]]
    assert len(jumps) == 6
    assert all(before[1:] == after[1:] for before, after in jumps)


def test_reading_the_pc_is_not_a_call(arch, build):
    elf = build(arch, f"supervisor/odd_branches_{arch}.S")
    chains = named(arch, elf, machine.truths(arch, elf))
    main = next(chain for chain in chains if chain[0] == "main")
    # Reading the pc through the usual link register, over data, cannot be
    # told from a local call. It must leave nothing behind, loop or no loop.
    doubtful = ["skips_data", "skips_data"] + main
    assert [chain for chain in chains[chains.index(main):]
            if chain not in (main, ["skips_data"] + main)] == [
        ["reads_pc"] + main, doubtful, ["ends_in_call"] + main,
        ["follows", "ends_in_call"] + main]


@pytest.mark.parametrize("removal", ["--strip-all", "--discard-all"])
def test_a_call_to_the_next_function_needs_no_symbol(arch, build, source,
                                                     removal):
    elf = build(arch, source("""
        #include <stdlib.h>
        static _Noreturn void fatal(void);
        __attribute__((noinline)) void check(void) { fatal(); }
        __attribute__((noinline)) static void fatal(void) { exit(0); }
        int main(void) { check(); }"""), "--cc", "clang", "-Os")
    bare = elf.with_suffix(".bare")
    binutil(arch, "strip", removal, elf, "-o", bare)
    truths = stepped(arch, elf).truths()
    assert any(chain[:1] == chain[1:2] for chain in truths)
    assert stepped(arch, bare).truths() == truths


def test_execute_of_an_ordinary_instruction_is_two_steps(build, source):
    elf = build("s390x", source("""
        int main(void)
        {
            long n = 0;

            __asm__ volatile("exrl 0, 1f; j 2f; 1: aghi %0, 1; 2:" : "+d"(n));
            return n - 1;
        }"""))
    code = oracle.disassemble("s390x", elf)
    truths = machine.truths("s390x", elf)
    [at] = [step for step, truth in enumerate(truths)
            if code[truth[0]][0].startswith("exrl %r0")]
    after = [truths[at][0] + 6] + truths[at][1:]
    assert truths[at + 1] == truths[at + 2] == after != truths[at + 3]
    for period in 1, at + 1, at + 2:
        log = boot("s390x", elf, f"mode=record period={period}")
        assert log.end == {"result": "exited", "steps": len(truths),
                           "status": 0}
        assert ([sample["address"] for sample in log.all("sample")]
                == [truth[0] for truth in truths[period::period]])
    # Wherever a limit falls, each step that is counted has a verdict.
    for limit, steps in (at, at), (at + 1, at + 2), (at + 2, at + 2):
        run = one_run("verify", "--max-steps", limit, elf)
        assert run["steps"] == walkers(run)["exact"]["exact"] == steps


def test_longjmp_abandons_frames(arch, build):
    elf = build(arch, "hard/long_jump.c")
    log = stepped(arch, elf)
    steps = log.all("step")
    inside = Symbols(arch, elf).range("longjmp")
    unjudged = [step["n"] for step in steps if step.get("unjudged")]
    assert len(unjudged) == log.one("verify")["unjudged"] > 0
    assert all(steps[n]["truth"][0] in inside for n in unjudged)
    assert len(log.all("walk")) == len(steps) - len(unjudged)

    truths = log.truths()
    before = named(arch, elf, truths[:unjudged[0]])
    after = named(arch, elf, truths[unjudged[-1] + 1:])
    survivor = ["survivor", "main", "_start"]
    assert ["descend"] * 3 + survivor in before[-2:]
    assert after[:4] == [survivor, ["f"] + survivor, survivor, survivor[1:]]


def test_builtin_longjmp_needs_no_mark(arch, build, source):
    elf = build(arch, source("""
        static void *buffer[5];

        __attribute__((noipa)) void leap(void)
        {
            __builtin_longjmp(buffer, 1);
        }

        __attribute__((noipa)) int middle(void)
        {
            leap();
            return 1;
        }

        int main(void)
        {
            return __builtin_setjmp(buffer) ? 0 : middle() + 1;
        }"""))
    truths = named(arch, elf, stepped(arch, elf).truths())
    leap = truths.index(["leap", "middle", "main", "_start"])
    # Once sp is replaced, the steps are unjudged and have only their pc.
    assert truths[leap + 1:leap + 4] == [["leap"], ["main", "_start"],
                                         ["_start"]]


def test_recursion_deeper_than_max_stack(arch, build):
    elf = build(arch, "supervisor/descend.c", "--cflags", "-DDEPTH=300")
    log = boot(arch, elf, "mode=verify walkers=exact log-steps=1")
    deepest = max(log.truths(), key=len)
    assert named(arch, elf, [deepest]) == [
        ["descend"] * 298 + ["main", "_start"]]
    for truth, walk in zip(log.truths(), log.all("walk")):
        assert (walk["chain"], walk["verdict"]) == (truth[:127], "exact")
    assert log.one("walker")["claimed"] == sum(
        len(truth) <= 127 for truth in log.truths())


@pytest.mark.full
def test_recursion_50000_deep(arch, build):
    elf = build(arch, "supervisor/descend.c", "--cflags", "-DDEPTH=50000")
    run = one_run("verify", "--require", "exact", "--walker", "exact",
                  "--max-stack", 16, "--timeout", 1200, elf, timeout=1200)
    stops = walkers(run)["exact"]["stops"]
    assert stops["full"] + stops["end"] == run["steps"] > 6 * 50000
    assert 100 < stops["end"] < 1000
