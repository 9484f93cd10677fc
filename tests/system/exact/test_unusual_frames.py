"""Frames that break a table builder's usual assumptions, one of each kind.

tests/generator makes many more of each, and mixes them.
"""
import pytest

from support.accuracy import Trace
from support.harness import TASKS, binutil, framewalk, one_run, walkers

UNUSUAL = TASKS / "unusual"
ALL = ["exact", "cfi", "code"]
BARE = "-fomit-frame-pointer"
THUNKS = "-mindirect-branch=thunk -mfunction-return=thunk"
# The sources and flags, a function, and the truth at its first instruction.
ASSEMBLY = {
    "callee-pops": ("callers.c callee_pops.S", "", "work entry outer"),
    "hand-link": ("callers.c hand_link.S", "", "work entry outer"),
    "hook-by-hand": ("callers.c hook_by_hand.S", "", "hook entry outer"),
    "expressions": ("callers.c expressions.S", "", "work entry outer"),
    "sp-rule": ("sp_rule.c sp_rule.S", "", "work on_stack outer top"),
    "sp-rule-local": ("sp_rule.c sp_rule.S", "-DLOCAL",
                      "work on_stack user top"),
    "injected-call": ("injected_call.c injected_call.S", "",
                      "preempt spin outer"),
}
# Only CFI can describe the first, and the others have none.
CANNOT = {("expressions", "code"), ("injected-call", "cfi"),
          ("hook-by-hand", "cfi")}


def build_sources(arch, build, sources, flags=""):
    return build(arch, *(UNUSUAL / name for name in sources.split()),
                 "--cflags", flags)


def trace_of(arch, elf, tmp_path, *options):
    return Trace(arch, elf, tmp_path, "--walker", ",".join(ALL), *options)


def assert_always_right(run, names):
    judged = run["steps"] - run["unjudged"]
    for name in names:
        walker = walkers(run)[name]
        assert walker["exact"] == walker["claimed"] == judged, walker["sites"]


@pytest.mark.parametrize("case", ASSEMBLY)
def test_assembly(arch, case, build, tmp_path):
    sources, flags, chain = ASSEMBLY[case]
    trace = trace_of(arch, build_sources(arch, build, sources, flags), tmp_path)
    first = trace.within(chain.split()[0])[0]
    assert trace.names(first.truth) == chain.split() + ["main", "_start"]
    assert_always_right(trace.run, [name for name in ALL
                                    if (case, name) not in CANNOT])
    assert walkers(trace.run)["code"]["silent"] == 0


def test_cfi_agrees_with_libgcc_on_any_expression(arch, build, tmp_path):
    elf = build_sources(arch, build, "callers.c expressions.S")
    printed = framewalk("run", elf, "--", "print").stdout.split()
    step = trace_of(arch, elf, tmp_path).within("leaf")[0]
    assert len(step.chains["cfi"]) == 6
    assert [hex(entry) for entry in step.chains["cfi"][1:]] == printed[1:]


def test_a_return_hook_ends_the_walk_without_a_claim(arch, build, tmp_path):
    elf = build_sources(arch, build, "callers.c return_hook.S")
    trace = trace_of(arch, elf, tmp_path)
    for step in trace.within("on_return"):
        assert step.chains == dict.fromkeys(ALL, [step.pc])
    for walker in walkers(trace.run).values():
        assert walker["silent"] == 0
    assert walkers(trace.run)["cfi"]["stops"]["unsure"] == len(
        trace.within("on_return"))


def test_code_in_a_writable_section_stops_the_walk(arch, build, tmp_path):
    elf = build_sources(arch, build, "written_code.c written_code.S")
    trace = trace_of(arch, elf, tmp_path)
    for step in trace.within("work"):
        assert len(step.truth) == 4
        assert step.chains == dict.fromkeys(ALL, [step.pc])
    assert all(walker["silent"] == 0 for walker in walkers(trace.run).values())


@pytest.mark.parametrize("flags", [THUNKS, f"{THUNKS} -march=z900"])
def test_branch_thunks(flags, build):
    elf = build_sources("s390x", build, "branch_thunks.c", flags)
    assert "__s390_indirect_jump" in binutil("s390x", "nm", elf)
    assert_always_right(one_run("verify", "--walker", ",".join(ALL), elf), ALL)


def test_a_thunk_that_serves_gotos_and_returns(build):
    elf = build_sources("s390x", build, "callers.c shared_thunk.S")
    assert_always_right(one_run("verify", "--walker", "exact,code", elf),
                        ["exact", "code"])


@pytest.mark.parametrize("name", ["computed_goto.c", "gotos.c"])
def test_computed_goto_with_no_symbols_and_no_cfi(arch, build, name):
    elf = build_sources(arch, build, name, "-s")
    assert_always_right(one_run("verify", "--walker", "code", elf), ["code"])


def test_the_label_of_a_non_local_goto(arch, build, tmp_path):
    trace = trace_of(arch, build_sources(arch, build, "gotos.c"), tmp_path,
                     "--", "nested")
    assert len(trace.within("work")[0].truth) == 6
    for step in trace.within("work") + trace.within("nested"):
        assert step.chains["exact"] == step.truth


def test_a_frame_of_vectors(build):
    elf = build("riscv64", UNUSUAL / "vector_frame.c", "--cc", "clang",
                "--cflags", f"-march=rv64gcv {BARE}")
    assert "vlenb" in binutil("riscv64", "objdump", "-d", elf)
    for length in 128, 512:
        run = one_run("verify", "--walker", "exact,code", elf, "--cpu",
                      f"rv64,v=true,vlen={length},vext_spec=v1.0")
        assert_always_right(run, ["exact", "code"])


def test_the_code_outranks_clangs_cfi_for_an_outlined_call(build, tmp_path):
    elf = build_sources("riscv64", build, "callers.c outlined_call.S")
    trace = trace_of("riscv64", elf, tmp_path)
    assert trace.names(trace.within("outlined_end")[-1].truth) == [
        "outlined_end", "entry", "outer", "main", "_start"]
    assert_always_right(trace.run, ["exact", "code"])
    assert walkers(trace.run)["cfi"]["silent"] > 0


@pytest.mark.full
def test_an_outlined_tail_adds_no_caller(build):
    elf = build("riscv64", UNUSUAL / "outlined_restore.c", "--cc", "clang-22",
                "-Oz", "--cflags", f"-msave-restore {BARE}")
    assert "OUTLINED_FUNCTION_" in binutil("riscv64", "nm", elf)
    assert_always_right(one_run("verify", "--walker", "exact,code", elf),
                        ["exact", "code"])


@pytest.mark.full
@pytest.mark.parametrize("cc, names", [("clang-22", ALL),
                                       ("clang-19", ["exact", "code"])])
def test_a_shadow_call_stack(cc, names, build):
    elf = build("riscv64", UNUSUAL / "shadow_call_stack.c", "--cc", cc, "-Os",
                "--cflags", f"{BARE} -fsanitize=shadow-call-stack -mno-relax "
                "-fno-sanitize-link-runtime -Wl,--no-relax")
    assert "ra,-8(gp)" in binutil("riscv64", "objdump", "-d", elf)
    assert_always_right(one_run("verify", "--walker", ",".join(names), elf),
                        names)
