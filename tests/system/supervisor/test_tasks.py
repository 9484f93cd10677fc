"""Several tasks at once, and what keeps each in its place."""
import struct

import pytest

from support.harness import TASKS
from support.machine import SOURCES, boot, boot_with

SPOIL = {"riscv64": "supervisor/spoil_riscv64.S",
         "s390x": "supervisor/spoil_s390x.S"}


@pytest.fixture
def together(tmp_path):
    """together([elf, "argv0", ...], ...) writes a bundle as the manual says."""
    def write(*tasks):
        parts = []
        for number, (elf, *words) in enumerate(tasks):
            parts.append((1, number, elf.read_bytes()))
            parts.append((2, number, "".join(f"{w}\0" for w in words).encode()))
        header = b"FWBUNDLE" + struct.pack("<II", 1, len(parts))
        body = b""
        for kind, number, part in parts:
            offset = 16 + 24 * len(parts) + len(body)
            header += struct.pack("<IIQQ", kind, number, offset, len(part))
            body += part + bytes(-len(part) % 8)
        (tmp_path / "bundle").write_bytes(header + body)
        return tmp_path / "bundle"

    return write


def of_task(log, kind, number):
    return [{key: value for key, value in record.items() if key != "task"}
            for record in log.all(kind) if record.get("task", 0) == number]


def speakers(log):
    return [record.get("task", 0) for record in log.all("output")]


TICKER = """
    #include <stdlib.h>
    #include <unistd.h>
    #include "%s/shape.h"

    int main(int argc, char **argv)
    {
        for (int i = 0; i < 6; i++) {
            SPIN(150 * argc);
            write(1, "x", 1);
        }
        return argc;
    }""" % TASKS


def expected_speakers(alone, quantum):
    """Round-robin, worked out from each task's calls when it runs alone."""
    return [number for _, number in sorted(
        (call["step"] // quantum, number) for number, log in enumerate(alone)
        for call in log.all("syscall") if call["name"] == "write")]


def test_tasks_take_turns_and_each_runs_as_if_alone(arch, build, source,
                                                    together):
    elf = build(arch, source(TICKER))
    tasks = [[elf, "a"], [elf, "b", "slow", "er"], [elf, "c", "slow"]]
    trace = "mode=trace walkers=frame"
    alone = [boot(arch, together(task), trace) for task in tasks]
    log = boot(arch, together(*tasks), f"{trace} quantum=500")
    assert [one["name"] for one in log.all("program")] == ["a", "b", "c"]
    assert speakers(log) == expected_speakers(alone, 500) != sorted(
        speakers(log))
    for number, own in enumerate(alone):
        assert of_task(log, "syscall", number) == own.all("syscall")
        assert of_task(log, "ended", number) == [own.end]
    assert log.end == {"result": "exited", "status": 1,
                       "steps": sum(own.end["steps"] for own in alone)}

    record = "mode=record walkers=frame period=77"
    sampled = boot(arch, together(*tasks), f"{record} quantum=500")
    assert speakers(sampled) == speakers(log)
    assert of_task(sampled, "sample", 1) == boot(
        arch, together(tasks[1]), record).all("sample")


@pytest.mark.full
@pytest.mark.parametrize("which", SOURCES)
def test_the_order_depends_on_neither_mode_nor_source(which, build, source,
                                                      together):
    arch = SOURCES[which][0]
    tasks = [[build(arch, source(TICKER)), "a"],
             [build(arch, "supervisor/interrupted.c"), "b"],
             [build(arch, source(TICKER)), "c", "slow"]]
    alone = [boot(arch, together(task), "mode=trace walkers=frame")
             for task in tasks]
    for mode in ("mode=run", "mode=verify", "mode=skid skid=2",
                 "mode=record period=13 kernel=1", "mode=record skid=3"):
        log = boot_with(which, together(*tasks),
                        f"{mode} walkers=frame quantum=301")
        assert speakers(log) == expected_speakers(alone, 301), mode
        assert [end["steps"] for end in log.all("ended")] == [
            own.end["steps"] for own in alone], mode


@pytest.mark.parametrize("isa, code, flags, change", [
    ("riscv64", "registers_riscv64.S", "", None),
    ("riscv64", "vectors_riscv64.S", "-DVECTORS",
     {"-cpu": "rv64,v=true,vlen=128,vext_spec=v1.0"}),
    ("s390x", "registers_s390x.S", "", None),
])
def test_a_switch_at_every_step_changes_no_register(build, together, isa, code,
                                                    flags, change):
    elf = build(isa, f"supervisor/{code}")
    spoiler = build(isa, SPOIL[isa], "--cflags", f"-DALONE {flags}")
    log = boot(isa, together([elf, "a"], [spoiler, "b"]), "quantum=1",
               change=change)
    kept, spoiled = log.all("ended")
    assert kept["steps"] < spoiled["steps"]
    assert log.output() == boot(isa, elf, change=change).output()


def test_a_fault_or_a_limit_ends_only_its_own_task(arch, build, together):
    slow = build(arch, "supervisor/descend.c", "--cflags", "-DTURNS=1000000")
    log = boot(arch, together(
        [slow, "a"],
        [build(arch, "supervisor/faults.c"), "b", "null"],
        [build(arch, "supervisor/writer.c"), "c"],
    ), "quantum=50 max-steps=9000", result="fault")
    assert [end["result"] for end in log.all("ended")] == [
        "max-steps", "fault", "exited"]
    assert log.one("fault")["task"] == 1
    assert log.output() == "a line of output\n"


def test_a_seventeenth_task_is_refused(arch, build, together):
    tasks = [[build(arch, "supervisor/descend.c"), "a"]] * 17
    error = boot(arch, together(*tasks), result="error").one("error")
    assert error == {"kind": "input",
                     "text": "the bundle holds more than 16 tasks"}


@pytest.mark.full
def test_sixteen_tasks_run(arch, build, together):
    tasks = [[build(arch, "supervisor/writer.c"), "a"]] * 16
    log = boot(arch, together(*tasks), "mode=verify walkers=frame")
    assert speakers(log) == list(range(16))


def check_neighbours(arch, elf, together):
    log = boot(arch, together([elf, "a"], [elf, "b"]), "quantum=1000",
               change={"-m": "64M"})
    assert log.output().splitlines() == [
        f"{letter}: foreign 0, readable 0" for letter in "ab"]


def test_a_task_cannot_reach_another(arch, build, together):
    check_neighbours(arch, build(arch, "supervisor/neighbours.c"), together)


@pytest.mark.full
def test_a_task_cannot_reach_any_page_of_ram(arch, build, together):
    check_neighbours(arch, build(arch, "supervisor/neighbours.c", "--cflags",
                                 "-DSTRIDE=1"), together)


ILL, TRAP, SEGV = "4", "5", "11"
REFUSALS = {
    "riscv64": {"counter": ILL, "clint": SEGV, "uart": SEGV,
                "semihosting": TRAP, "sbi": "-38", "forged-all": ILL},
    "s390x": {"comparator": ILL, "control": ILL, "sclp": ILL, "diagnose": ILL,
              "home": ILL, "forged-all": SEGV},
}


def test_a_task_cannot_reach_the_supervisor_or_the_machine(arch, build):
    """The timer goes on working too: no sample is missing."""
    log = boot(arch, build(arch, "supervisor/confined.c"),
               "mode=record walkers=frame period=100 max-stack=1")
    assert dict(line.split() for line in log.output().splitlines()) == {
        "read": SEGV, "write": SEGV, "execute": SEGV, "vdso": SEGV,
        "timer": ILL, "mask": ILL, "forged-pc": SEGV, "forged-mode": ILL,
        "forged-sp": SEGV, "forged-stack": SEGV, "kill": "1", **REFUSALS[arch]}
    assert len(log.all("sample")) == (log.end["steps"] - 1) // 100
