"""The truth follows jumps and switches that nobody has marked."""
import re

import pytest

from support.accuracy import Trace
from support.glibc import build_static
from support.harness import (SUITE, TASKS, binutil, framewalk, one_run,
                             walkers)
from support.machine import boot

MAIN = "main _start"
# A trick of truth/runtime.c, and the callers of each of its probes.
TRICKS = {
    "cut": [f"try_call {MAIN}"],
    "inline-data": [f"skips_word {MAIN}"],
    "one-link": 2 * [f"calls_two_by_hand {MAIN}"],
    "shared": ["first", "yield first", "first"],
    "moved": ["first", "yield first", "first"],
    "called": [f"first context_call_on called {MAIN}",
               "yield first context_call_on", "first context_call_on"],
    "pushed": [f"preempt_without_link interrupted pushed {MAIN}"],
}
MARKED = {
    "long_jump": ["hard/long_jump.c"],
    "ucontext": ["hard/coroutines.c"],
    "own_switch": ["hard/own_switch.c", "hard/own_switch_{}.S"],
    "inline_switch": ["hard/inline_switch.c"],
    "signals": ["hard/signals.c"],
}


def runtime(arch, build):
    return build(arch, "truth/runtime.c", TASKS / f"truth/runtime_{arch}.S")


def without(arch, elf, tmp_path, *removal):
    binutil(arch, "objcopy", *removal, elf, tmp_path / "changed.elf")
    return tmp_path / "changed.elf"


def probes(trace):
    entry = trace.symbols.range("probe")[0]
    return [" ".join(trace.names(step.truth)[1:])
            for step in trace.steps if step.pc == entry]


def trace_trick(arch, elf, tmp_path, trick):
    return Trace(arch, elf, tmp_path, "--walker", "exact", "--", trick)


@pytest.mark.parametrize("trick", TRICKS)
def test_what_runtimes_do(arch, trick, build, tmp_path):
    trace = trace_trick(arch, runtime(arch, build), tmp_path, trick)
    assert probes(trace) == TRICKS[trick] + [MAIN]
    assert "lost_track" not in trace.run
    assert trace.run["unjudged"] <= 90
    assert walkers(trace.run)["exact"]["silent"] == 0


@pytest.mark.full
@pytest.mark.parametrize("trick", sorted(set(TRICKS) - {"one-link"}))
def test_they_need_no_symbols(arch, trick, build, tmp_path):
    elf = runtime(arch, build)
    named = trace_trick(arch, elf, tmp_path, trick)
    bare = trace_trick(arch, without(arch, elf, tmp_path, "--strip-all"),
                       tmp_path, trick)
    assert ([step.truth for step in bare.steps]
            == [step.truth for step in named.steps])


def test_lost_track_is_named_and_picked_up(arch, build, tmp_path):
    elf = runtime(arch, build)
    trace = trace_trick(arch, elf, tmp_path, "revisit")
    # The second probe is in the frame that was gone.
    assert probes(trace) == [f"returns_twice revisits {MAIN}", MAIN]
    [lost] = trace.run["lost_track"]
    assert trace.names([int(lost["from"], 16)]) == ["revisits"]
    assert 0 < trace.run["unjudged"] < 15
    assert walkers(trace.run)["exact"]["silent"] == 0
    assert re.search(
        rf"the truth lost track at step {lost['step']}, from revisits\+\S+ to "
        r"returns_twice\+\S+: a jump went back to a frame that is gone",
        framewalk("verify", elf, "--", "revisit").stderr)


@pytest.mark.parametrize("task", MARKED)
def test_without_marks_the_truth_is_the_same(arch, task, build, tmp_path):
    first, *more = MARKED[task]
    elf = build(arch, first, *(SUITE / name.format(arch) for name in more))
    arguments = "mode=verify walkers=exact log-steps=1"
    marked = boot(arch, elf, arguments)
    log = boot(arch, without(arch, elf, tmp_path, "-R", ".framewalk.switch"),
               arguments)
    assert not log.all("lost")
    pairs = [(ours, theirs) for ours, theirs
             in zip(log.all("step"), marked.all("step"))
             if not theirs.get("unjudged")]
    differ = [ours for ours, theirs in pairs if ours != theirs]
    # A switch that runs on without a jump is over only at the next call.
    assert all(ours.get("unjudged") for ours in differ)
    assert len(differ) <= (3 if task == "inline_switch" else 0)
    assert log.one("verify")["unjudged"] > 0
    assert log.one("walker")["silent"] == 0


@pytest.mark.full
def test_glibc_throws_jumps_and_swaps_contexts(arch, tmp_path):
    elf = build_static(arch, "unwinding.cc", tmp_path)
    run = one_run("verify", "--walker", "exact", elf, timeout=900)
    exact = walkers(run)["exact"]
    assert run["status"] == 0 and "lost_track" not in run
    assert exact["silent"] == 0
    assert exact["exact"] >= 0.995 * (run["steps"] - run["unjudged"])
    assert 0 < run["unjudged"] < 0.01 * run["steps"]


def test_a_byte_inserted_into_an_old_link_makes_no_call(source, tmp_path):
    """GCC does so in Debian 13's libc, where it may point just past a jump."""
    framewalk("build", "--arch", "s390x", "-o", tmp_path / "elf", source("""
        .globl main
        .balign 256
        main:   stmg %r14, %r15, 112(%r15)
                aghi %r15, -160
                brasl %r14, leaf
                larl %r1, byte
                icm %r14, 1, 0(%r1)
                j 2f
                nopr
        1:      nopr
        2:      brasl %r14, leaf
                lmg %r14, %r15, 272(%r15)
        leaf:   lghi %r2, 0
                br %r14
        byte:   .byte 1b - main
        """, "task.s"))
    run = one_run("verify", "--walker", "exact",
                  without("s390x", tmp_path / "elf", tmp_path, "--strip-all"))
    assert walkers(run)["exact"]["exact"] == run["steps"]
