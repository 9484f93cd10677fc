"""Shapes that have broken real unwinders: the tasks named hard/*.c.

Each test checks that the compiler made the shape, that the truth names the
functions of the source, and that `exact` gives the truth at every step.
"""
import pathlib

import pytest

from support.accuracy import (GCC_AND_CLANG, LINUX, WITHOUT_LINKS, Z900_RETURN,
                              Trace, check_without_cfi)
from support.harness import SUITE, TASKS, binutil, execute, gcc_version, walkers


@pytest.fixture
def hard(build, tmp_path):
    def check(arch, name, *options, chain=("f", "main", "_start")):
        elf = build(arch, pathlib.Path("hard", name), *options)
        trace = Trace(arch, elf, tmp_path)
        for step in trace.within(chain[0]):
            assert trace.names(step.truth) == list(chain)
        for step in trace.steps:
            assert step.chains["exact"] == step.truth, trace.names(step.truth)
        assert walkers(trace.run)["exact"]["claimed"] == len(trace.steps)
        check_without_cfi(arch, elf, switches=int(name == "long_jump.c"))
        return trace

    return check


def in_loop(trace, walker):
    """The names in a walker's chain, in the middle of the loop in f()."""
    steps = trace.within("f")
    return trace.names(steps[len(steps) // 2].chains[walker])


def test_stale_link_register(hard, arch):
    trace = hard(arch, "stale_link.c")
    assert in_loop(trace, "frame") == ["f", "main", "_start"]
    assert walkers(trace.run)["frame"]["silent"] == 0
    if arch == "riscv64":
        assert in_loop(trace, "linux-2024") == ["f", "f", "_start"]


def test_short_leaf_record(hard):
    trace = hard("riscv64", "leaf.c")
    assert in_loop(trace, "frame") == ["f", "main", "_start"]
    if gcc_version("riscv64") < 14:
        trace.find("f", r"sd s0,8\(sp\)")
        assert in_loop(trace, "linux-2024") == ["f", "main"]
    else:  # it saves ra in leaves too; positions.c has the short record
        trace.find("f", r"sd ra,8\(sp\)")
        assert in_loop(trace, "linux-2024") == ["f", "main", "_start"]


def test_wrong_save_area(hard):
    trace = hard("s390x", "dead_save_area.c")
    assert in_loop(trace, "frame") == ["f", "main", "_start"]
    assert in_loop(trace, "linux-2023") == ["f", "f", "main", "_start"]


def test_frameless_leaf(hard):
    trace = hard("s390x", "leaf.c")
    assert in_loop(trace, "frame") == ["f", "main", "_start"]
    assert in_loop(trace, "linux-2024") == ["f", "_start"]


@pytest.mark.parametrize("cc", GCC_AND_CLANG)
def test_shrink_wrapped_exit(hard, arch, cc):
    # GCC wraps more readily when it has no frame pointer to set up.
    trace = hard(arch, "shrink_wrap.c", "--cc", cc,
                 "--cflags", WITHOUT_LINKS[arch])
    if (arch, cc) != ("s390x", "clang"):
        prologue = trace.find("f", r"addi? sp,sp,-|stmg")[0]
        assert len(trace.within("f", prologue, prologue)) == 1
        assert len(trace.within("f", last=trace.symbols.range("f")[0])) == 2


@pytest.mark.parametrize("cc", [
    "gcc", pytest.param("clang-19", marks=pytest.mark.full)])
def test_cfi_fails_in_clangs_epilogues_only(hard, arch, cc, tmp_path):
    elf = hard(arch, "saved_registers.c", "--cc", cc).elf
    trace = Trace(arch, elf, tmp_path, "--walker", "cfi")
    failed = {step.pc for step in trace.within("f")
              if step.chains["cfi"] != step.truth}
    restored = trace.find("f", r"ld s0,|lmg")[-1]
    epilogue = {address for address in trace.code("f") if address > restored}
    assert epilogue
    assert failed == (epilogue if cc == "clang-19" else set())


@pytest.mark.parametrize("cc", GCC_AND_CLANG)
def test_millicode(hard, cc):
    trace = hard("riscv64", "saved_registers.c", "--cc", cc, "-Os",
                 "--cflags", "-msave-restore -fomit-frame-pointer")
    call = trace.find("f", r"jalr? t0,")[0]
    inside = [step for step in trace.steps if step.truth[1:2] == [call + 4]]
    assert len(inside) > 4
    for step in inside:
        assert trace.names(step.truth)[1:] == ["f", "main", "_start"]


def test_registers_in_fprs(hard):
    hard("s390x", "parked_registers.c").find("f", r"ldgr %f\d+,%r15")


@pytest.mark.parametrize("cc", GCC_AND_CLANG)
def test_stack_probes(hard, arch, cc):
    trace = hard(arch, "stack_probes.c", "--cc", cc, "--cflags",
                 "-fstack-clash-protection -w",
                 chain=["g", "f", "main", "_start"])
    # For riscv64, GCC 12 and Clang 19 lower sp in two jumps, with no probes.
    if arch == "s390x":
        steps = trace.within("f")
        assert len(steps) > 2 * 70000 // 4096
        # While r15 falls, it points at zeros.
        falling = steps[len(steps) // 2]
        assert falling.chains["linux-2024"] == [falling.pc]


@pytest.mark.parametrize("cc", GCC_AND_CLANG)
@pytest.mark.parametrize("links", [True, False])
def test_alloca_vla_and_over_alignment(hard, arch, cc, links):
    hard(arch, "dynamic_frames.c", "--cc", cc,
         "--cflags", "" if links else WITHOUT_LINKS[arch],
         chain=["over_aligned", "with_vla", "with_alloca", "main", "_start"])


@pytest.mark.parametrize("cc", GCC_AND_CLANG)
def test_packed_stack(hard, cc):
    trace = hard("s390x", "dead_save_area.c", "--cc", cc, "--cflags",
                 "-mpacked-stack -mbackchain -msoft-float")
    trace.find("f", r"stmg %r14,%r15,136\(%r15\)")
    trace.find("f", r"stg %r\d+,152\(%r15\)")
    assert in_loop(trace, "linux-2024") == ["f"]


@pytest.mark.full
def test_jump_through_r14_is_no_return(hard):
    trace = hard("s390x", "false_returns.c", "--cc", "clang")
    span = trace.symbols.range("f")
    jumps = trace.find("f", "br %r14")
    assert any(step.pc in jumps and following.pc in span
               for step, following in zip(trace.steps, trace.steps[1:]))


def test_jump_through_r4_is_a_return(hard):
    trace = hard("s390x", "false_returns.c", "--cflags", "-march=z900")
    trace.find("f", Z900_RETURN)


MIXED = ["f", "bsearch", "search", "main", "_start"]


def test_program_without_links_over_a_libc_with_them(hard, arch):
    trace = hard(arch, "mixed_build.c", "--cflags", WITHOUT_LINKS[arch],
                 chain=MIXED)
    assert in_loop(trace, "linux-2024") == [
        "f", "bsearch" if arch == "riscv64" else "search"]
    assert walkers(trace.run)["frame"]["silent"] == 0


def test_program_with_links_over_a_library_without(hard, arch, tmp_path):
    library = tmp_path / "library.o"
    execute(f"{arch}-linux-gnu-gcc", "-O2", "-ffreestanding", "-fno-pie",
            "-fasynchronous-unwind-tables", WITHOUT_LINKS[arch], "-c",
            TASKS / "hard/mixed_library.c", "-o", library)
    trace = hard(arch, "mixed_build.c", library, chain=MIXED)
    assert in_loop(trace, "linux-2024") == (
        ["f", "bsearch"] if arch == "riscv64" else ["f"])


def test_assembly_without_cfi(hard, arch):
    trace = hard(arch, "no_cfi.c", SUITE / f"hard/no_cfi_{arch}.S",
                 chain=["bare_leaf", "f", "bare_non_leaf", "main", "_start"])
    # The leaf has no frame, and the other function no link.
    assert trace.names(trace.within("bare_leaf")[0].chains["linux-2024"]) == [
        "bare_leaf", "f" if arch == "riscv64" else "bare_non_leaf"]
    frames = binutil(arch, "readelf", "--debug-dump=frames", trace.elf)
    for name, described in [("f", True), ("bare_leaf", False),
                            ("bare_non_leaf", False)]:
        start = trace.symbols.range(name)[0]
        assert (f"pc={start:016x}" in frames) == described


def test_recursion_that_never_returns(hard, arch, source):
    """Each return address is the entry of the function that follows."""
    program = source("""
        #include <unistd.h>

        __attribute__((noipa)) void f(void) {}

        __attribute__((noipa, noreturn)) void descend(int depth)
        {
            char local;

            __asm__ volatile("" : : "r"(&local) : "memory");
            if (__builtin_expect(!depth, 1)) {
                f();
                _exit(0);
            }
            descend(depth - 1);
        }

        __attribute__((noipa)) void follower(void) {}

        int main(void) { descend(2); }""")
    trace = hard(arch, program, "--cflags", "-fno-toplevel-reorder",
                 chain=["f", *3 * ["descend"], "main", "_start"])
    if arch == "riscv64":
        assert trace.within("f")[0].truth[2] == trace.symbols.range(
            "follower")[0]


@pytest.mark.parametrize("cc", GCC_AND_CLANG)
def test_longjmp(hard, arch, cc):
    trace = hard(arch, "long_jump.c", "--cc", cc,
                 chain=["f", "survivor", "main", "_start"])
    assert 0 < trace.run["unjudged"] < 40
    assert trace.names(trace.within("descend")[-1].truth) == [
        "descend", "descend", "descend", "survivor", "main", "_start"]
    assert not any(walker["crashed"] for walker in trace.run["walkers"])


@pytest.mark.parametrize("kind, stop", [
    ("cycle", "backward"), ("down", "backward"), ("misaligned", "misaligned"),
    ("unmapped", "off-stack"), ("supervisor", "off-stack"),
    ("high", "off-stack"), ("straddle", "off-stack")])
def test_corrupt_stack(build, tmp_path, arch, kind, stop):
    trace = Trace(arch, build(arch, "hard/corrupt.c"), tmp_path, "--", kind)
    results = walkers(trace.run)
    assert not any(walker["crashed"] for walker in results.values())
    assert results["exact"]["silent"] == 0
    steps = trace.within("f")
    assert results["frame"]["stops"][stop] >= len(steps)

    step = steps[len(steps) // 2]
    assert trace.names(step.truth) == [
        "f", "victim", "caller", "main", "_start"]
    assert step.chains["frame"] == step.chains["exact"] == step.truth[:3]
    # At the entry of f(), before a short record can stop them.
    for walker in LINUX[arch]:
        chain = steps[0].chains[walker]
        if kind == "cycle":
            assert len(chain) == 127
        elif kind != "down":
            # Nothing was read through the link.
            assert len(chain) <= 3 + (walker == "linux-2023")
