"""Switches between stacks: the library's, and hand-written ones."""
import re

import pytest

from support.accuracy import LINUX, WITHOUT_LINKS, check_without_cfi
from support.harness import ROOT, SUITE, framewalk, qemu_user, walkers
from support.stacks import Stacks

BUILDS = [(), *(pytest.param(options, marks=pytest.mark.full)
                for options in [("-O0",), ("-Os",), ("--cc", "clang")])]


@pytest.mark.parametrize("options", BUILDS)
def test_each_ucontext_has_its_own_truth(arch, options, build, tmp_path):
    elf = build(arch, "hard/coroutines.c", *options)
    trace = Stacks(arch, elf, tmp_path)
    assert trace.visits("f") == 2 * ["f producer __context_start",
                                     "f consumer __context_start"]
    assert trace.visits("main") == ["main _start"]
    # Six switches, of a few instructions each.
    assert 0 < trace.run["unjudged"] <= 6 * 15
    assert walkers(trace.run)["frame"]["silent"] == 0
    qemu_user(arch, elf)


def test_ucontext_keeps_registers_and_masks(arch, source):
    done = framewalk("run", "--arch", arch, source("""
        #include <signal.h>
        #include <stdio.h>
        #include <ucontext.h>

        static ucontext_t home, away;

        static void report(const char *who, double x)
        {
            sigset_t mask;

            sigprocmask(SIG_BLOCK, NULL, &mask);
            printf("%s %d %d\\n", who, (int)x, sigismember(&mask, SIGUSR1));
        }

        static void visitor(const char *who)
        {
            for (double x = 10; x < 12; x++) {
                report(who, x);
                swapcontext(&away, &home);
            }
        }

        int main(void)
        {
            static char stack[16385];
            volatile int again = 1;

            getcontext(&home);
            if (again--)
                setcontext(&home);
            getcontext(&away);
            sigaddset(&away.uc_sigmask, SIGUSR1);
            away.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = 16385 };
            makecontext(&away, (void (*)(void))visitor, 1, "away");
            for (double x = 1; x < 9; x++) {
                swapcontext(&home, &away);
                report("home", x + again);
            }
            return 1; /* not reached: a null uc_link exits with 0 */
        }"""))
    assert done.stdout == "away 10 1\nhome 0 0\naway 11 1\nhome 1 0\n"


def own_switch(arch, build, *options):
    return build(arch, "hard/own_switch.c", SUITE / f"hard/own_switch_{arch}.S",
                 *options)


@pytest.mark.parametrize("options", BUILDS)
def test_stacks_of_junk_with_no_terminator(arch, options, build, tmp_path):
    trace = Stacks(arch, own_switch(arch, build, *options), tmp_path,
                   claimed=False)
    assert trace.visits("f") == 2 * ["f ping", "f pong"]
    away = [step for step in trace.steps
            if trace.names(step.truth)[-1] != "_start"]
    assert walkers(trace.run)["exact"]["stops"] == {
        "end": len(trace.steps) - len(away), "bad-address": len(away)}
    assert walkers(trace.run)["frame"]["silent"] == 0

    # Linux runs off the top of ping's stack, and round the links there.
    if not options:
        step = trace.at("f", r"jal |brasl ")
        chain = step.chains["linux-2024"]
        assert chain[:3] == step.truth + [trace.symbols.range("ping")[0]]
        assert chain[3:] == 124 * chain[-1:]
        assert len(step.chains[LINUX[arch][0]]) == 127


@pytest.mark.parametrize("options", BUILDS)
def test_switches_in_inline_assembly(arch, options, build, tmp_path):
    trace = Stacks(arch, build(arch, "hard/inline_switch.c", *options),
                   tmp_path, claimed=False)
    assert trace.visits("f") == [
        f"f {how} {caller}" for how in ("jump", "run_on")
        for caller in ("play main _start", "coroutine", "play main _start")]


@pytest.mark.full
def test_coroutines_need_neither_cfi_nor_links(arch, build):
    bare = ("--cflags", WITHOUT_LINKS[arch])
    check_without_cfi(arch, build(arch, "hard/coroutines.c", *bare), switches=6)
    check_without_cfi(arch, own_switch(arch, build, *bare), switches=5)


def test_the_manuals_switch(arch, build, source, tmp_path):
    manual = (ROOT / "docs" / "hard-stacks.md").read_text()
    [assembly] = re.findall(r"```asm\n(.*?)```", manual, re.DOTALL)
    program = re.findall(r"```c\n(.*?)```", manual, re.DOTALL)[-1]
    elf = build(arch, source(program), source(assembly, "switch.S"))
    trace = Stacks(arch, elf, tmp_path, claimed=False)
    assert trace.visits("count") == ["count"]


REUSED = """
    #include <ucontext.h>
    #define KEPT __attribute__((noipa))
    static ucontext_t home, away;
    static _Alignas(16) char stack[16384];
    static volatile int sink, resumed;

    KEPT void again(void) { setcontext(&away); sink++; }
    KEPT void yield(void)
    {
        swapcontext(&away, &home);
        if (!resumed++)
            again();
        sink++;
    }
    KEPT void padded(void) { volatile char pad[64] = ""; yield(); sink = *pad; }
    KEPT void shallow(void) { yield(); sink++; }
    KEPT void deep(void) { padded(); sink++; }

    KEPT void start(void (*function)(void), int unused)
    {
        getcontext(&away);
        away.uc_stack = (stack_t){ .ss_sp = stack,
                                   .ss_size = sizeof(stack) - unused };
        away.uc_link = &home;
        makecontext(&away, function, 0);
        swapcontext(&home, &away);
    }

    int main(void)
    {
        for (int unused = 16; unused < 300; unused += 16)
            start(shallow, unused);
        start(deep, 0);
        return swapcontext(&home, &away);
    }"""


@pytest.mark.full
@pytest.mark.parametrize("flags", ["", "-s"])
def test_memory_that_abandoned_coroutines_had(arch, flags, build, source):
    """Their frames lie where the last one's do, which is resumed twice."""
    framewalk("verify", build(arch, source(REUSED), "--cflags", flags),
              "--walker", "exact", "--require", "exact")
