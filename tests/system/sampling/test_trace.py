"""`trace`: each system call with its user stack."""
import re

from support.harness import (BUILD, Symbols, binutil, framewalk, json_lines,
                             one_run)
from support.oracle import disassemble

TASK = "profile/calls_out.c"
PREFIX = r" *(.+)-(\d+) +\[000\] +(\d+): "


def stacks(text):
    """(task name, pid, step, call, entries) for each call in the output."""
    found = re.findall(rf"^{PREFIX}(sys_.*\))\n.*: <user stack trace>\n"
                       r"((?: => .*\n)*)", text, re.M)
    return [(name, int(pid), int(step), call,
             [line[len(" => "):] for line in entries.splitlines()])
            for name, pid, step, call, entries in found]


def test_each_call_has_the_true_chain(arch, build, tmp_path):
    elf = build(arch, TASK)
    framewalk("verify", elf, "--walker", "frame", "--steps", tmp_path / "steps")
    truths = [line["truth"] for line in json_lines(tmp_path / "steps")]
    run = one_run("trace", elf)
    calls = run["syscalls"]
    assert (run["calls"], run["walker"], run["status"]) == (
        len(calls), "exact", 7)

    code = disassemble(arch, elf)
    code.update(disassemble(arch, BUILD / arch / "vdso.elf"))
    assert [call["step"] for call in calls] == [
        step for step, truth in enumerate(truths)
        if code[int(truth[0], 16)][0].startswith(("ecall", "svc"))]
    for call in calls:
        pc, *callers = truths[call["step"]]
        length = 4 if arch == "riscv64" else 2
        assert call["chain"] == [hex(int(pc, 16) + length), *callers]
        assert call["claimed"]

    good, bad = (call for call in calls if call["name"] == "write")
    assert (good["args"][0], good["args"][2], good["result"]) == (
        "0x1", "0x6", "0x6")
    assert (bad["args"][0], int(bad["result"], 16)) == ("0x63", 2 ** 64 - 9)
    assert "result" not in calls[-1]

    text = framewalk("trace", elf).stdout
    assert [(name, pid, step, entries) for name, pid, step, _, entries
            in stacks(text)] == [
        (elf.name, 1, call["step"], call["chain_names"]) for call in calls]
    assert re.search(r"sys_write\(fd: 0x1, buf: 0x\w+, count: 0x6\)", text)
    assert "sys_write -> 0x6\n" in text and "sys_write -> -9\n" in text
    assert [entry.split("+")[0] for entry in stacks(text)[-1][4][-3:]] == [
        "leave", "main", "_start"]


def test_offsets_tasks_and_another_walker(arch, build, tmp_path):
    odd = tmp_path / "a b;<c>.elf"
    binutil(arch, "objcopy", build(arch, "two_callers.c"), odd)
    elves = [build(arch, TASK), odd]
    options = [elves[0], "--task", odd, "--walker", "linux-2024"]
    calls = one_run("trace", *options)["syscalls"]
    shown = stacks(framewalk("trace", *options, "--offsets").stdout)
    assert {call["task"] for call in calls} == {0, 1}
    assert not any(call["claimed"] for call in calls)

    named = 0
    for call, (name, pid, _, _, entries) in zip(calls, shown, strict=True):
        elf = elves[call["task"]]
        symbols = Symbols(arch, elf)
        assert (name, pid) == (elf.name, call["task"] + 1)
        for address, entry in zip(call["chain"], entries, strict=True):
            if symbols.name(address):
                # The linker script maps the file's first byte at 0x10000.
                assert entry == f"{elf.name}[+{int(address, 16) - 0x10000:#x}]"
                named += 1
    assert named > len(calls)
