"""Each row of the position tables in docs/walkers.md, on compiled code.

In a true chain, [0] is in F, [1] in its caller P, and [2] in P's caller G.
"""
import re

import pytest

from support.accuracy import LINUX, Trace
from support.harness import binutil

JUNK = 0x5a5a0  # as in positions.c


@pytest.fixture(scope="module")
def trace(build, tmp_path_factory):
    def make(arch, *options):
        return Trace(arch, build(arch, "positions.c", *options),
                     tmp_path_factory.mktemp("positions"))

    return make


@pytest.fixture(scope="module")
def riscv(trace):
    return trace("riscv64")


@pytest.fixture(scope="module")
def s390(trace):
    return trace("s390x")


def expect(trace, steps, *chains):
    """`chains` gives the older and the newer walker's chain from the truth."""
    for step in steps:
        assert trace.names(step.truth)[1:] == [
            "parent", "grandparent", "main", "_start"]
        for walker, chain in zip(LINUX[trace.arch], chains * 2):
            assert step.chains[walker] == chain(step.truth), (
                walker, hex(step.pc))


def right(truth):
    return truth


def without(index):
    return lambda truth: truth[:index] + truth[index + 1:]


def after(trace, function, pattern):
    """The address after the first instruction that matches."""
    found = trace.find(function, pattern)[0]
    return min(address for address in trace.code(function) if address > found)


SET_S0 = r"addi? s0,sp,"
RELOAD_S0 = r"ld s0,"


@pytest.mark.parametrize("function", ["leaf", "non_leaf"])
def test_riscv_entry_and_early_prologue_lose_g(riscv, function):
    steps = riscv.within(function, last=riscv.find(function, SET_S0)[0])
    assert len(steps) >= 3
    expect(riscv, steps, without(2))


@pytest.mark.parametrize("function", ["leaf", "non_leaf"])
def test_riscv_loses_g_after_s0_is_reloaded(riscv, function):
    expect(riscv, riscv.within(function, after(riscv, function, RELOAD_S0)),
           without(2))


def test_riscv_frameless_code_loses_g(riscv):
    assert not any("s0" in text for text in riscv.code("frameless").values())
    expect(riscv, riscv.within("frameless"), without(2))


def test_riscv_is_right_before_the_first_call(riscv):
    expect(riscv, riscv.within("non_leaf", after(riscv, "non_leaf", SET_S0),
                               riscv.find("non_leaf", "jal")[0]), right)


@pytest.mark.full
def test_riscv_is_right_in_a_clang_leaf(trace):
    clang = trace("riscv64", "--cc", "clang")
    expect(clang, clang.within("leaf", after(clang, "leaf", SET_S0),
                               clang.find("leaf", RELOAD_S0)[0]), right)


def test_riscv_gcc_leaf_is_followed_by_junk_or_a_stop(riscv):
    steps = riscv.within("leaf_over",
                         after(riscv, "leaf_over", r"sd \w+,-16\(s0\)"),
                         riscv.find("leaf_over", RELOAD_S0)[0])
    half = len(steps) // 2
    expect(riscv, steps[:half], lambda truth: truth[:2] + [JUNK])
    expect(riscv, steps[half:], lambda truth: truth[:2])


def test_riscv_lists_f_for_p_after_a_call(riscv):
    in_f = after(riscv, "non_leaf", "jal")
    steps = riscv.within("non_leaf", in_f, riscv.find("non_leaf", "ld ra,")[0])
    expect(riscv, steps, lambda truth: [truth[0], in_f] + truth[2:])


LOWER_R15 = r"(lay|aghi) %r15,-"
STORE_BACKCHAIN = r"stg %r\d+,0\(%r15\)"
RESTORE_R15 = r"lmg %r\d+,%r15,"


def decoy(trace):
    """What paint() leaves in the dead part of the stack."""
    listing = binutil(trace.arch, "nm", trace.elf)
    return int(re.search(r"(\w+) . decoy_words", listing)[1], 16) + 16


@pytest.mark.parametrize("function, call", [("leaf", 0), ("non_leaf", 1)])
def test_s390_entry_and_frameless_leaf(s390, function, call):
    # The slot still holds the return address of the paint() before.
    stale = s390.find("parent", "brasl .*<paint>")[call] + 6
    steps = s390.within(function)
    expect(s390, steps if function == "leaf" else steps[:1],
           lambda truth: [truth[0], stale] + truth[2:], without(1))


def test_s390_r14_saved_and_r15_not_yet_lowered(s390):
    steps = s390.within("non_leaf", after(s390, "non_leaf", "stmg"),
                        s390.find("non_leaf", LOWER_R15)[0])
    expect(s390, steps, right, without(1))


def test_s390_r15_restored(s390):
    steps = s390.within("non_leaf", after(s390, "non_leaf", RESTORE_R15))
    expect(s390, steps, right, without(1))


def test_s390_backchain_not_yet_stored(s390):
    steps = s390.within("non_leaf", after(s390, "non_leaf", LOWER_R15),
                        s390.find("non_leaf", STORE_BACKCHAIN)[0])
    expect(s390, steps, lambda truth: [truth[0], decoy(s390), JUNK],
           lambda truth: [truth[0], JUNK])


def test_s390_body_of_a_non_leaf(s390):
    def extra(entry):
        return lambda truth: [truth[0], entry] + truth[1:]

    in_f = after(s390, "non_leaf", "brasl")
    before = s390.within("non_leaf", after(s390, "non_leaf", STORE_BACKCHAIN),
                         in_f - 1)
    expect(s390, before, extra(decoy(s390)), right)
    later = s390.within("non_leaf", in_f,
                        s390.find("non_leaf", RESTORE_R15)[0])
    expect(s390, later, extra(in_f), right)
