"""Booting by hand, choosing a source, and surviving what tasks do."""
import contextlib
import os
import subprocess

import pytest

from support import machine
from support.harness import (ARCHES, Symbols, framewalk, pmu_interrupts,
                             qemu_user)
from support.machine import SOURCES, Log, boot, qemu_command

SMALL = "supervisor/descend.c"


def test_plain_qemu_boots_a_bare_elf(arch, build):
    """No boot arguments, little memory, no icount and no semihosting."""
    elf = build(arch, "demo.c")
    plain = {"-append": None, "-icount": None, "-m": "64M"}
    if arch == "riscv64":
        plain.update({"-semihosting-config": None, "-cpu": None})
    log = boot(arch, elf, change=plain)
    assert log.records[0] == ("log", {"format": 1, "arch": arch,
                                      "mode": "run", "arguments": ""})
    assert log.output() == qemu_user(arch, elf).stdout
    assert log.end["status"] == 0


@pytest.mark.parametrize("arguments, words", [
    ("mode=fly", "no mode named fly"),
    ("colour=red", "colour is unknown"),
    ("mode=verify walkers=frame,fast", "no walker named fast"),
    ("mode=record skid=1 skid-policy=best", "no skid policy named best"),
    ("source=sundial", "no source named sundial"),
])
def test_bad_boot_arguments_are_named(arch, build, arguments, words):
    error = boot(arch, build(arch, SMALL), arguments,
                 result="error").one("error")
    assert error["kind"] == "usage" and words in error["text"]


def test_the_firmware_checks_its_task_itself(arch, build, tmp_path):
    [other] = set(ARCHES) - {arch}
    cut = tmp_path / "cut.elf"
    cut.write_bytes(build(arch, SMALL).read_bytes()[:5000])
    for task, words in ((cut, "truncated"), (None, "there is no task"),
                        (build(other, SMALL), "another machine")):
        error = boot(arch, task, result="error").one("error")
        assert error["kind"] == "input" and words in error["text"]


def test_record_uses_the_pmu_or_says_why_not(build):
    done = framewalk("record", "--period", 5, build("riscv64", SMALL))
    if pmu_interrupts():
        assert "by sbi-pmu" in done.stdout and done.stderr == ""
    else:
        assert "by sstc" in done.stdout
        assert ("sbi-pmu is unusable: its trial interrupt never came; "
                "falling back to sstc") in done.stderr


@pytest.mark.parametrize("cpu, source, unusable", [
    ("rv64,sscofpmf=false", "sstc", ["sbi-pmu"]),
    ("rv64,sscofpmf=false,sstc=false", "sbi-timer", ["sbi-pmu", "sstc"]),
])
def test_a_failed_source_falls_back_to_a_timer(build, cpu, source, unusable):
    elf = build("riscv64", SMALL)
    log = boot("riscv64", elf, "mode=record period=5", change={"-cpu": cpu})
    assert log.one("source") == {"name": source, "event": "timer", "exact": 1,
                                 "unit": "instructions"}
    notices = [notice["text"] for notice in log.all("notice")]
    assert [text.split()[0] for text in notices] == unusable
    assert notices[-1].endswith(f"falling back to {source}")
    assert ([sample["chain"] for sample in log.all("sample")]
            == machine.truths("riscv64", elf)[5::5])


@pytest.mark.parametrize("isa, arguments, change, kind, words", [
    ("riscv64", "event=instructions", {"-cpu": "rv64,sscofpmf=false"},
     "platform", "sbi-pmu is unusable"),
    ("riscv64", "source=sbi-pmu", {"-cpu": "rv64,sscofpmf=false"},
     "platform", "sbi-pmu is unusable"),
    ("riscv64", "source=sstc", {"-cpu": "rv64,sstc=false"},
     "platform", "sstc is unusable"),
    ("riscv64", "source=sstc event=cycles", {}, "usage", "event cycles"),
    ("s390x", "event=cycles", {}, "usage", "event cycles"),
    ("s390x", "source=sstc", {}, "usage", "no source named sstc"),
    ("s390x", "source=cpu-timer skid=1", {"-icount": None},
     "platform", "cannot interrupt at an exact instruction"),
])
def test_a_source_that_was_named_is_not_replaced(build, isa, arguments, change,
                                                 kind, words):
    log = boot(isa, build(isa, SMALL), f"mode=record {arguments}",
               change=change, result="error")
    error = log.one("error")
    assert error["kind"] == kind and words in error["text"]
    assert not log.all("source") and not log.all("notice")


def test_spike_steps_by_its_sbi_timer(build):
    elf = build("riscv64", "supervisor/interrupted.c")
    log = boot("riscv64", elf, "mode=verify walkers=frame log-steps=1",
               change={"-M": "spike", "-cpu": "rv64,sstc=false"})
    assert log.one("source")["name"] == "sbi-timer"
    assert log.truths() == machine.truths("riscv64", elf)


def test_a_coarse_timer_samples_in_nanoseconds(build):
    elf = build("riscv64", SMALL, "--cflags", "-DTURNS=1000000")
    log = boot("riscv64", elf, "mode=record period=10000000",
               change={"-M": "sifive_u", "-cpu": None}, add=["-smp", "2"])
    assert log.one("source") == {"name": "sbi-timer", "event": "timer",
                                 "exact": 0, "unit": "nanoseconds"}
    # Two million instructions of 256 ns each.
    assert log.one("record")["samples"] in (51, 52)
    assert Symbols("riscv64", elf).names(
        map(hex, log.all("sample")[9]["chain"])) == (
            ["descend"] * 14 + ["main", "_start"])


CALLERS = ["culprit", "outer", "main", "_start"]


@pytest.mark.parametrize("what, causes", [
    ("null", ["load page fault", "page-translation fault"]),
    ("supervisor", ["store page fault", "page-translation fault"]),
    ("code", ["store page fault", "protection fault"]),
    ("privileged", ["privileged instruction"] * 2),
    ("jump", ["instruction page fault", "page-translation fault"]),
    ("data", ["instruction page fault", "protection fault"]),
    ("overflow", ["stack overflow"] * 2),
])
def test_a_fault_is_reported_with_its_chain(arch, build, source, what, causes):
    elf = build(arch, "supervisor/faults.c")
    bundle = source("", "bundle")
    bundle.write_bytes(machine.bundle(elf, "faults", what))
    plain = boot(arch, bundle, result="fault")
    fault = plain.one("fault")
    assert causes[ARCHES.index(arch)] in fault["cause"]
    names = Symbols(arch, elf).names(map(hex, fault["chain"]))
    assert names == {"jump": [None] + CALLERS, "data": [None] + CALLERS,
                     "overflow": ["recurse"] * 127}.get(what, CALLERS)

    # The last step is the faulting instruction's.
    stepped = boot(arch, bundle, "mode=verify walkers=frame examples=0 "
                   f"log-steps={int(what != 'overflow')}", result="fault")
    assert stepped.one("fault") == fault
    assert stepped.one("verify")["steps"] == stepped.end["steps"]
    if what != "overflow":
        assert stepped.truths()[-1] == fault["chain"]


def test_the_command_ends_with_status_3_on_a_fault(arch, build):
    done = framewalk("run", build(arch, "supervisor/faults.c"), "--", "null",
                     status=3)
    places = [done.stderr.index(name) for name in CALLERS]
    assert places == sorted(places)


def test_bad_arguments_to_system_calls(arch, build):
    log = boot(arch, build(arch, "supervisor/bad_calls.c"))
    assert log.output().splitlines() == [
        "null -14 -14 -14 -14", "supervisor -14 -14 -14 -14",
        "wrapping -14 -14 -14 -14", "grow 0", "straddling -14 -14 -14 -14",
        "shrink -4096", "regrown 0", "too-far 0", "huge -14", "read-only -14",
        "timeofday -14", "clock -22", "write-fd -9", "read-fd -9",
        "unknown -38", "ok", "writev 3"]


def test_a_task_has_a_large_stack_and_heap(arch, build, source):
    elf = build(arch, source("""
        #include <stdlib.h>

        int main(void)
        {
            volatile char frame[8000000];
            volatile char *heap = malloc(250000000);

            frame[0] = 3;
            heap[249999999] = 4;
            return frame[0] + frame[1] + heap[249999999] + !!malloc(99000000);
        }"""))
    assert boot(arch, elf).end["status"] == 7


@pytest.mark.parametrize("mode, results", [
    ("run", "source"), ("verify", "walker"), ("record", "record")])
def test_an_endless_task_is_ended_with_its_results(arch, build, source, mode,
                                                   results):
    elf = build(arch, source("int main(void) { for (;;); }"))
    arguments = f"mode={mode} walkers=frame"
    limited = boot(arch, elf, f"{arguments} max-steps=5000",
                   result="max-steps")
    assert limited.end["steps"] == 5000 and limited.one(results)

    with subprocess.Popen(["timeout", "60",
                           *qemu_command(arch, elf, arguments)],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as qemu:
        text = ""
        for line in qemu.stdout:
            text += line
            # OpenSBI 1.6 and QEMU's UART both read it, so one may not do.
            if " progress " in line:
                with contextlib.suppress(BrokenPipeError):
                    os.write(qemu.stdin.fileno(), b"q")
        log = Log(text)
    assert log.end["result"] == "stopped" and log.one(results)
    assert log.end["steps"] == log.all("progress")[-1]["steps"]


@pytest.mark.full
@pytest.mark.parametrize("source", SOURCES)
def test_calibration_holds_at_every_phase_of_the_timer(source, build):
    """Each space in the boot arguments shifts the moment of calibration.

    Only the first record may differ, since it repeats those arguments.
    """
    arch, choice, change = SOURCES[source]
    elf = build(arch, "supervisor/interrupted.c")
    results = [boot(arch, elf, f"mode=record walkers=frame period=3 {choice}"
                    + " " * spaces, change=change).records[1:]
               for spaces in range(25)]
    assert dict(results[0])["source"]["exact"] == 1
    assert all(records == results[0] for records in results)
