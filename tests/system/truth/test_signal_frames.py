"""The truth and the walkers in signal handlers, and in the vDSO."""
import pytest

from support.accuracy import LINUX, WITHOUT_LINKS, check_without_cfi
from support.harness import TASKS, json_lines, one_run, walkers
from support.stacks import Stacks

CALL = r"jal |brasl "
F = "f interrupt_f main _start"
MILLICODE = ("-Os", "--cflags", "-msave-restore -fomit-frame-pointer")


@pytest.fixture(scope="module")
def signals(arch, build, tmp_path_factory):
    return Stacks(arch, build(arch, "hard/signals.c"),
                  tmp_path_factory.mktemp("signals"))


def test_signal_on_a_first_instruction(signals):
    assert signals.visits("handler") == [f"handler signal {F}"]
    first = signals.within("handler")[0]
    assert first.truth[2] == signals.symbols.range("f")[0]


def test_nested_signals(signals):
    assert signals.visits("leaf_handler") == [
        f"leaf_handler signal leaf nester signal {F}"]
    start = signals.symbols.range("leaf_handler")[0]
    _, alternate = signals.within("leaf_handler", start, start)
    # The alternate stack is outside the window, where frame does not go.
    assert alternate.chains["frame"] == [start]


def test_siglongjmp_leaves_the_handler_and_its_stack(signals):
    assert signals.visits("escaper") == [f"escaper signal {F}"]
    assert signals.visits("f") == [F, "f main _start"]
    assert 0 < signals.run["unjudged"] < 40


def test_linux_loses_the_interrupted_function(arch, signals):
    step = signals.at("handler", CALL)
    assert step.chains["frame"] == step.truth
    assert signals.names(step.chains["linux-2024"]) == [
        "handler", "signal"] + (["main", "_start"] if arch == "riscv64" else [])
    assert walkers(signals.run)["frame"]["silent"] == 0


SWEEPS = [
    ("riscv64", ()), ("s390x", ()), ("riscv64", MILLICODE),
    *(pytest.param(arch, options, marks=pytest.mark.full)
      for arch in WITHOUT_LINKS
      for options in [("-O0",), ("--cc", "clang"),
                      ("--cflags", WITHOUT_LINKS[arch])]),
    pytest.param("riscv64", ("--cc", "clang", *MILLICODE),
                 marks=pytest.mark.full),
]


@pytest.mark.parametrize("isa, options", SWEEPS)
def test_signal_at_every_instruction(isa, options, build, tmp_path):
    """In prologues, epilogues and millicode, and at cached return addresses."""
    count = 140 if "-O0" in options else 100 if "-Os" in options else 80
    trace = Stacks(isa, build(isa, "hard/signals.c", *options), tmp_path,
                   "--walker", "exact", "--", count)
    steps, interrupted = trace.steps, set()
    for step, following in zip(steps, steps[1:]):
        if step.pc in trace.trampoline and following.pc not in trace.trampoline:
            assert step.truth[1:] == following.truth
            interrupted.add(following.pc)
    handler = trace.symbols.range("handler")[0]
    assert len(trace.within("handler", handler, handler)) == count
    # Whatever ran in or under f(), outside a handler.
    ran = {step.pc for step in steps
           if not any(entry in trace.trampoline for entry in step.truth)
           and any(entry in trace.symbols.range("f") for entry in step.truth)}
    assert len(ran) > 15 and ran <= interrupted
    if "-Os" in options:
        assert any(trace.symbols.name(pc).startswith("__riscv_save")
                   for pc in ran)


def test_samples_in_handlers_with_cold_and_warm_caches(signals, tmp_path):
    """The first sample of a run finds the cache empty."""
    steps, path = signals.steps, tmp_path / "samples"
    inside = steps.index(signals.within("leaf_handler")[0])
    for period in inside, 1:
        one_run("record", "--period", period, "--samples", path, signals.elf)
        sample = list(json_lines(path))[inside // period - 1]
        assert sample["chain"] == list(map(hex, steps[inside].truth))


@pytest.mark.full
def test_signal_frames_need_no_cfi(signals):
    check_without_cfi(signals.arch, signals.elf, switches=1)


def test_handlers_of_faults_and_edited_contexts(arch, build, source, tmp_path):
    """A load is mended and runs again; an illegal instruction is skipped."""
    trace = Stacks(arch, build(arch, source("""
        #include <signal.h>
        #include <ucontext.h>
        #ifdef __riscv
        #define FIRST_ARGUMENT __gregs[10]
        #define PC __gregs[0]
        #else
        #define FIRST_ARGUMENT gregs[2]
        #define PC psw.addr
        #endif

        static int right = 7;

        static void mend(int number, siginfo_t *info, void *context)
        {
            ((ucontext_t *)context)->uc_mcontext.FIRST_ARGUMENT = (long)&right;
        }

        static void skip(int number, siginfo_t *info, void *context)
        {
            ((ucontext_t *)context)->uc_mcontext.PC = (long)info->si_addr + 2;
        }

        __attribute__((noipa)) int f(int *pointer) { return *pointer; }

        int main(void)
        {
            struct sigaction action = { .sa_sigaction = mend,
                                        .sa_flags = SA_SIGINFO };

            sigaction(SIGSEGV, &action, 0);
            action.sa_sigaction = skip;
            sigaction(SIGILL, &action, 0);
            __asm__ volatile(".short 0");
            return f(0) != 7;
        }""")), tmp_path)
    assert trace.visits("mend") == ["mend signal f main _start"]
    assert trace.visits("f") == ["f main _start"]
    assert trace.visits("skip") == ["skip signal main _start"]


REGISTERS = """
    #include <framewalk.h>
    #include <signal.h>
    #include <stdlib.h>
    #include <ucontext.h>
    #ifdef __riscv
    #define PC __gregs[0]
    #define LINK __gregs[1]
    #define SP __gregs[2]
    #else
    #define PC psw.addr
    #define LINK gregs[14]
    #define SP gregs[15]
    #endif
    #define KEPT __attribute__((noipa))
    static volatile int sink;

    static void handle(int number, void (*handler)(int, siginfo_t *, void *))
    {
        struct sigaction action = { .sa_sigaction = handler,
                                    .sa_flags = SA_SIGINFO };

        sigaction(number, &action, 0);
    }
    """


def test_threads_that_a_handler_swaps(arch, build, source, tmp_path):
    """Both run one function, so a pc alone cannot say whose context it is."""
    trace = Stacks(arch, build(arch, source(REGISTERS + """
        static _Alignas(16) char stack[32768];
        static mcontext_t threads[2];
        static int turns;

        KEPT void work(void) { for (int i = 0; i < 60; i++) sink++; }
        KEPT void second(void) { for (;;) work(); }

        static void tick(int number, siginfo_t *info, void *context)
        {
            mcontext_t *running = &((ucontext_t *)context)->uc_mcontext;

            threads[turns % 2] = *running;
            if (!turns) {
                threads[1] = *running;
                threads[1].PC = (long)second;
                threads[1].LINK = 0;
                threads[1].SP = (long)stack + sizeof(stack) - 160;
            }
            *running = threads[++turns % 2];
            if (turns < 4)
                framewalk_raise_after(SIGALRM, 90);
        }

        int main(void)
        {
            handle(SIGALRM, tick);
            framewalk_raise_after(SIGALRM, 50);
            work();
            return turns != 4;
        }""")), tmp_path, claimed=False)
    assert trace.visits("work") == 2 * ["work main _start", "work second"] + [
        "work main _start"]


def test_a_call_that_a_handler_injects(arch, build, source, tmp_path):
    trace = Stacks(arch, build(arch, source(REGISTERS + """
        KEPT void panic(void) { exit(0); }
        KEPT void nothing(void) {}
        KEPT void f(int *volatile p) { nothing(); *p = 1; nothing(); sink++; }

        static void inject(int number, siginfo_t *info, void *context)
        {
            mcontext_t *saved = &((ucontext_t *)context)->uc_mcontext;

            saved->LINK = saved->PC + 2;
            saved->PC = (long)panic;
        }

        int main(void)
        {
            handle(SIGSEGV, inject);
            f(0);
            return 1;
        }""")), tmp_path)
    assert trace.visits("panic") == ["panic f main _start"]


@pytest.mark.parametrize("call, flags", [(119, "0"), (173, "SA_SIGINFO")])
def test_a_trampoline_of_the_programs_own(build, source, tmp_path, call, flags):
    """SA_RESTORER, which only s390x has."""
    elf = build("s390x", source("""
        #include <signal.h>
        #include "supervisor/system_call.h"

        void restorer(void);
        __asm__(".text; .type restorer, @function;"
                "restorer: svc """ + str(call) + """; .size restorer, 2");

        static void handler(int number) { __asm__ volatile(""); }

        int main(void)
        {
            long action[] = { (long)handler, 0x04000000 | FLAGS,
                              (long)restorer, 0 };
            register long size __asm__("r5") = 8;

            __asm__ volatile("" : : "r"(size));
            system_call(174, SIGUSR1, (long)action, 0);
            return raise(SIGUSR1);
        }"""), "--cflags", f"-I{TASKS} -DFLAGS={flags}")
    trace = Stacks("s390x", elf, tmp_path)
    [step] = trace.within("restorer")
    assert trace.within("handler")[0].truth[1:] == step.truth


def test_steps_in_the_vdso(arch, build, tmp_path):
    trace = Stacks(arch, build(arch, "hard/vdso_clock.c"), tmp_path)
    prefix = "__vdso" if arch == "riscv64" else "__kernel"
    [visit] = trace.visits("vdso_read_clock")
    assert visit == (f"vdso_read_clock {prefix}_clock_gettime read_clock f "
                     "main _start")
    steps = trace.within("vdso_read_clock")
    step = steps[len(steps) * 2 // 3]
    assert step.chains["frame"] == step.chains["linux-2024"] == step.truth
    if arch == "s390x":
        # After a stale slot, it takes the wrapper's backchain for the end.
        assert step.chains[LINUX[arch][0]] == [step.pc, 0, step.truth[1]]
    assert walkers(trace.run)["frame"]["silent"] == 0
