"""Signals: POSIX's rules, every register kept, and chosen instructions."""
import re
import signal
import struct

import pytest

from support.harness import (BUILD, TASKS, Symbols, binutil, framewalk, one_run,
                             qemu_user, walkers)
from support.machine import SOURCES, boot, boot_with, bundle
from support.stacks import TRAMPOLINES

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


def check_registers_are_kept(build, arch, code, flags, change,
                             returns_by="rt_sigreturn"):
    plain = boot(arch, build(arch, code), change=change)
    elf = build(arch, code, OWN / "every_step.c", OWN / f"spoil_{arch}.S",
                *flags)
    log = boot(arch, elf, "mode=trace walkers=frame", change=change)
    returns = [call for call in log.all("syscall")
               if call["name"] == returns_by]
    assert len(returns) > 40
    return log.output(), plain.output()


def test_a_handler_at_every_instruction_changes_no_register(arch, build):
    got, plain = check_registers_are_kept(
        build, arch, f"supervisor/registers_{arch}.S", [], None)
    # riscv64's t6 holds an address, which the other code moves.
    moved = slice(240, 248) if arch == "riscv64" else slice(0, 0)
    assert got == plain[:moved.start] + got[moved] + plain[moved.stop:]


def test_nor_does_one_with_s390xs_plain_frame(build):
    got, plain = check_registers_are_kept(
        build, "s390x", "supervisor/registers_s390x.S",
        ["--cflags", "-DPLAIN_FRAME"], None, "sigreturn")
    assert got == plain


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


# As on Linux, a frame has the flags that were set, whether or not the stack is
# in use. A stack with SS_AUTODISARM is disabled until the handler returns.
ALTERNATE = """\
set 0: 0
saved 0, now 1, on it 1
saved 0, now 1, on it 1
after 0
set 80000000: 0
saved 80000000, now 2, on it 1
saved 2, now 2, on it 1
after 80000000
set 2: 0
saved 2, now 2, on it 0
saved 2, now 2, on it 0
after 2
set 4: -1
"""


def test_the_flags_of_the_alternate_stack(arch, build):
    elf = build(arch, "linux/alternate_stack.c")
    assert boot(arch, elf).output() == ALTERNATE


def test_the_codes_of_s390xs_arithmetic_exceptions(build):
    """SIGFPE is 8. Its codes are FPE_FLTINV, FLTDIV, FLTOVF, FLTRES, INTDIV."""
    log = boot("s390x", build("s390x", "linux/arithmetic_s390x.c"))
    assert log.output() == "".join(
        f"{name} 8 {code}\n  in a vector 8 {code}\n" for name, code in
        [("invalid", 7), ("by zero", 3), ("overflow", 4), ("inexact", 6)]
    ) + "integer 8 1\ntrap 8 0\n"


@pytest.mark.parametrize("machine, vectors", [
    ([], 512),
    pytest.param(["--machine", "hercules"], 0, marks=pytest.mark.full)])
def test_s390x_has_linuxs_two_frames(build, machine, vectors):
    """A write to a read-only page is interruption 4."""
    elf = build("s390x", "linux/plain_frame_s390x.c", "--libc", "glibc",
                "--cflags", "-static")
    assert framewalk("run", *machine, elf).stdout == (
        f"rt: svc 173, {808 + vectors} bytes, backchain 1\n"
        f"plain: svc 119, {536 + vectors} bytes, backchain 1\n"
        "signal 11, code 4, page 1, at 160 and 176, blocked 1\n"
        "r2 42, blocked 4000\n")


@pytest.mark.parametrize("arch, name, code, augmentation", [
    ("riscv64", "__vdso_rt_sigreturn", "9308b008 73000000", "zRS"),
    ("s390x", "__kernel_rt_sigreturn", "0aad 0000", "zR"),
    ("s390x", "__kernel_sigreturn", "0a77 0000", "zR")])
def test_the_trampoline_is_linuxs(arch, name, code, augmentation):
    """Its place, its bytes, and CFI that has no rule, and none just before."""
    vdso = BUILD / arch / "vdso.elf"
    start = Symbols(arch, vdso).range(name)[0]
    code = bytes.fromhex(code)
    assert start % 16 == 0
    assert vdso.read_bytes()[start % 4096:].startswith(code)

    records = binutil(arch, "readelf", "-wf", vdso).split("\n\n")
    [own] = [record for record in records
             if f"pc={start:016x}..{start + len(code):016x}" in record]
    assert not any(f"..{start:016x}" in record for record in records)
    assert set(re.findall(r"DW_CFA_\w+", own)) <= {"DW_CFA_nop"}
    cie = re.search(r"cie=(\w+)", own)[1]
    assert re.search(rf'^{cie} .* CIE\n.*\n.*"{augmentation}"',
                     "\n".join(records), re.M)


def test_an_interrupted_pc_is_named_as_it_is(arch, build):
    """Also while the pc is inside the trampoline. Each is interrupted at +0."""
    run = one_run("verify", "--only", ",".join(TRAMPOLINES[arch]),
                  "--walker", "linux-2024", build(arch, "hard/signals.c"))
    sites = walkers(run)["linux-2024"]["sites"]
    assert len(sites) == 2
    assert {"f+0x0"} <= {site["truth_names"][1] for site in sites} <= {
        "f+0x0", "leaf+0x0"}


def test_a_trampoline_of_the_programs_own_is_named_so_too(build, source):
    """s390x's SA_RESTORER. No call comes before it, nor before `target`."""
    elf = build("s390x", source("""
        #include <framewalk.h>
        #include <signal.h>
        #include "supervisor/system_call.h"

        void restorer(void);
        __asm__(".text; .type restorer, @function;"
                "restorer: svc 119; .size restorer, 2");

        __attribute__((noipa)) void target(void) {}
        static void handler(int number) { __builtin_trap(); }

        int main(void)
        {
            long action[] = { (long)handler, 0x04000000, (long)restorer, 0 };
            register long size __asm__("r5") = 8;

            __asm__ volatile("" : : "r"(size));
            system_call(174, SIGUSR1, (long)action, 0);
            framewalk_raise_at(SIGUSR1, target);
            target();
        }"""), "--cflags", f"-I{TASKS}")
    fault = one_run("run", elf, status=3)["fault"]
    assert fault["chain_names"][1:3] == ["restorer+0x0", "target+0x0"]
