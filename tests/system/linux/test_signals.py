"""Signals: POSIX's rules, every register kept, and chosen instructions."""
import signal
import struct

import pytest

from support.harness import TASKS, Symbols, qemu_user
from support.machine import SOURCES, boot, boot_with, bundle

OWN = TASKS / "supervisor"
VECTORS = {"-cpu": "rv64,v=true,vlen=128,vext_spec=v1.0"}

RULES = """\
deferred (2)()
nested (()2)
masked (())2
unblocked -21
pending a00, SIGKILL blocked 0
reset 1
refused 1 -1 1
on spare 1, flags 1, replaced -1
signal 11 code 1
signal 11 code 2
signal 4 code 1
went on
"""


def test_signals_follow_linux(arch, build, tmp_path):
    elf = build(arch, "supervisor/signals.c")
    assert qemu_user(arch, elf, status=-signal.SIGHUP).stdout == RULES
    (tmp_path / "task").write_bytes(bundle(elf, "signals", "libgcc"))
    log = boot(arch, tmp_path / "task")
    assert log.output() == RULES + "libgcc m\n"
    assert (log.end["status"], log.end["signal"]) == (129, signal.SIGHUP)


def handlers_saw(arch, log):
    """The (pc, clock) pairs that triggers.c writes."""
    assert log.end["status"] == 0
    order = "<" if arch == "riscv64" else ">"
    return list(struct.iter_unpack(order + "QQ",
                                   log.output().encode("latin-1")))


@pytest.fixture(scope="module")
def triggers(arch, build):
    """The task, and its log when it runs one step at a time."""
    elf = build(arch, "supervisor/triggers.c")
    return elf, boot(arch, elf, "stepping=1")


def test_a_signal_comes_at_the_chosen_address(arch, triggers):
    elf, stepped = triggers
    symbols = Symbols(arch, elf)
    pcs = [pc for pc, _ in handlers_saw(arch, stepped)]
    assert pcs[:2] == [symbols.range("handler")[0], symbols.range("target")[0]]
    assert len(pcs) == 2 + 6 + 30


def test_a_signal_comes_after_the_chosen_steps(arch, triggers):
    elf, _ = triggers
    log = boot(arch, elf, "mode=record walkers=frame period=1 max-stack=1")
    pc_at = {sample["n"]: sample["address"] for sample in log.all("sample")}
    calls = [call for call in boot(arch, elf, "mode=trace walkers=frame").all(
        "syscall") if call["name"] == "framewalk_raise_after"]
    entry = Symbols(arch, elf).range("handler")[0]
    for delay, call in enumerate(calls[:30]):
        assert pc_at[call["step"] + 1 + delay] == entry
        assert pc_at[call["step"] + delay] != entry


@pytest.mark.parametrize("mode", [
    "mode=run", "mode=record walkers=frame period=7 kernel=1"])
def test_signals_do_not_depend_on_the_mode(arch, triggers, mode):
    elf, stepped = triggers
    log = boot(arch, elf, mode)
    assert handlers_saw(arch, log) == handlers_saw(arch, stepped)
    assert log.end == stepped.end


@pytest.mark.full
@pytest.mark.parametrize("source", SOURCES)
def test_signals_do_not_depend_on_the_source(build, source):
    arch = SOURCES[source][0]
    elf = build(arch, "supervisor/triggers.c")
    stepped = boot(arch, elf, "stepping=1")
    for mode in ("mode=run", "mode=record period=3", "mode=record period=50",
                 "mode=record period=333 skid=0-9 kernel=1", "mode=verify",
                 "mode=trace", "mode=skid skid=1"):
        log = boot_with(source, elf, f"{mode} walkers=frame")
        assert log.output() == stepped.output(), mode
        assert log.end == stepped.end, mode


@pytest.mark.full
def test_signals_do_not_depend_on_the_stepper(build):
    elf = build("riscv64", "supervisor/triggers.c")
    log = boot("riscv64", elf, "mode=verify walkers=frame stepper=breakpoint",
               change={"-icount": None})
    assert log.output() == boot("riscv64", elf).output()


def test_an_address_needs_no_exact_source(arch, build, source):
    elf = build(arch, source("""
        #include <framewalk.h>
        #include <signal.h>

        static volatile int turns, seen;
        static void handler(int number) { seen = turns; }
        static __attribute__((noipa)) void target(void) { turns++; }

        int main(void)
        {
            signal(SIGUSR1, handler);
            framewalk_raise_at(SIGUSR1, target);
            turns = 41;
            target();
            target();
            return seen + turns;
        }"""))
    log = boot(arch, elf, change={"-icount": None})
    assert (log.one("source")["exact"], log.end["status"]) == (0, 41 + 43)


def check_registers_are_kept(build, arch, code, flags, change):
    plain = boot(arch, build(arch, code), change=change)
    elf = build(arch, code, OWN / "every_step.c", OWN / f"spoil_{arch}.S",
                *flags)
    log = boot(arch, elf, "mode=trace walkers=frame", change=change)
    returns = [call for call in log.all("syscall")
               if call["name"] == "rt_sigreturn"]
    assert len(returns) > 40
    return log.output(), plain.output()


def test_a_handler_at_every_instruction_changes_no_register(arch, build):
    got, plain = check_registers_are_kept(
        build, arch, f"supervisor/registers_{arch}.S", [], None)
    # riscv64's t6 holds an address, which the other code moves.
    moved = slice(240, 248) if arch == "riscv64" else slice(0, 0)
    assert got == plain[:moved.start] + got[moved] + plain[moved.stop:]


def test_a_handler_changes_no_riscv_vector(build):
    got, plain = check_registers_are_kept(
        build, "riscv64", "supervisor/vectors_riscv64.S",
        ["--cflags", "-DVECTORS"], VECTORS)
    assert got == plain == "".join(
        map(chr, [n % 251 for n in range(512)] + [3, 0x11, 5]))


@pytest.mark.full
@pytest.mark.parametrize("body, cause", [
    ("signal(SIGSEGV, dive); dive(0);", "stack overflow"),
    ("signal(SIGSEGV, SIG_IGN); *nowhere = 0;", "fault"),
    ("signal(SIGUSR1, dive); sigaltstack(&wild, 0);"
     "sigaction(SIGUSR1, &onto, 0); raise(SIGUSR1);",
     "no room for a signal frame"),
])
def test_a_signal_that_cannot_be_handled_is_a_fault(arch, build, source, body,
                                                    cause):
    elf = build(arch, source("""
        #include <signal.h>

        static char *volatile nowhere;
        static void dive(int n) { volatile char a[9000]; dive(*a = n); *a = 0; }
        static stack_t wild = { (void *)8, 0, 4000 };
        static struct sigaction onto = { { dive }, 0, SA_ONSTACK };
        int main(void) { """ + body + " }"))
    assert cause in boot(arch, elf, result="fault").one("fault")["cause"]
