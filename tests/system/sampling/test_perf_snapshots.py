"""record --call-graph dwarf: perf reads the registers and the stack copies."""
import re
import struct

import pytest

from support.glibc import on_isa
from support.harness import (BUILD, TASKS, execute, framewalk, json_lines,
                             one_run, qemu_user)

SP = {"riscv64": 2, "s390x": 15}
PC = {"riscv64": 0, "s390x": 33}
CODE_START = 0x10000
STACK_END = 0x3ffffff000


def record(tmp_path, elf, *options):
    """The profile, and the samples as our walker gave them."""
    one_run("record", elf, "--period", 211, "-o", tmp_path / "perf.data",
            "--samples", tmp_path / "samples", *options)
    return tmp_path / "perf.data", list(json_lines(tmp_path / "samples"))


def dumped(profile):
    """Each sample's registers and stack, from where perf says they are."""
    data = profile.read_bytes()
    dump = execute("perf", "script", "-D", "-G", "-F", "ip", "-i", profile)
    for start, text in re.findall(r"(0x\w+) \[0x\w+\]: PERF_RECORD_SAMPLE(.*?"
                                  r"ustack:.*?)$", dump.stdout, re.M | re.S):
        size, offset = re.search(r"size (\d+), offset (\w+)", text).groups()
        registers = re.findall(r"^\.\.\.\. \S+ +(0x\w+)$", text, re.M)
        yield [int(value, 16) for value in registers], struct.unpack_from(
            f"={int(size) // 8}Q", data, int(start, 16) + int(offset, 16) + 8)


@pytest.mark.parametrize("option, size", [
    ("dwarf", 8192), pytest.param("dwarf,100", 104, marks=pytest.mark.full)])
def test_perf_finds_the_registers_and_the_stack(arch, build, tmp_path, option,
                                                size):
    profile, samples = record(tmp_path, build(arch, "demo.c"), "--call-graph",
                              option)
    found = list(dumped(profile))
    assert len(found) == len(samples) > 100
    for (registers, stack), sample in zip(found, samples):
        chain = [int(entry, 16) for entry in sample["chain"]]
        assert len(registers) == {"riscv64": 32, "s390x": 34}[arch]
        assert registers[PC[arch]] == chain[0]
        assert 8 * len(stack) == min(size, STACK_END - registers[SP[arch]])
        if size > 104:
            assert set(chain) <= {*registers, *stack}
    header = execute("perf", "evlist", "-v", "-i", profile).stdout
    assert f"sample_stack_user: {size}" in header
    assert "exclude_callchain_user: 1" in header


@pytest.mark.full
@on_isa("s390x")
def test_the_largest_copy_is_cut_to_fit_its_record(arch, source, tmp_path):
    task = source("""#include <unistd.h>
        int main(void)
        {
            volatile char big[100000];
            for (int i = 0; i < 9; i++)
                big[i] = getpid();
        }""")
    profile, samples = record(tmp_path, task, "--arch", arch, "--kernel",
                              "--call-graph", "dwarf,65528")
    sizes = [8 * len(stack) for _, stack in dumped(profile)]
    assert len(sizes) == len(samples) and 65000 < max(sizes) < 65528
    assert any(sample.get("kernel") for sample in samples)


@pytest.mark.parametrize("options, message", [
    (["fp", "-o", "p"], "takes dwarf or dwarf,BYTES"),
    (["dwarf,65529", "-o", "p"], "65528"), (["dwarf"], "needs -o FILE")])
def test_a_mistake_is_named(options, message, tmp_path):
    assert message in framewalk("record", TASKS / "demo.c", "--call-graph",
                                *options, status=2, cwd=tmp_path).stderr


@pytest.mark.full
@pytest.mark.distro
def test_perf_unwinds_to_the_same_chains(arch, build, tmp_path):
    distro, root = BUILD / "distro" / arch, tmp_path / "root"
    assert distro.exists()
    if not (distro / "usr/bin/perf").exists():
        pytest.skip(f"the mirror has no perf for {arch}")
    # riscv64's perf crashes without these lines, and knows no "riscv64".
    (root / "proc").mkdir(parents=True)
    (root / "proc/cpuinfo").write_text(
        "mvendorid\t: 0x0\nmarchid\t: 0x0\nmimpid\t: 0x0\n")
    for name in "lib", "usr":
        (root / name).symlink_to(distro / name)
    profile, samples = record(tmp_path, build(arch, "demo.c"), "--call-graph",
                              "dwarf")
    data = profile.read_bytes()
    profile.write_bytes(data[:-8] + data[-8:].replace(b"64", b"\0\0"))

    text = qemu_user(arch, "-L", root, root / "usr/bin/perf", "script", "-F",
                     "ip", "--no-inline", "-i", profile).stdout
    # It gives a call's last byte; and in some versions, offsets in the file.
    assert [[(int(word, 16) + (depth > 0)) % CODE_START
             for depth, word in enumerate(block.split())]
            for block in re.split(r"\n\n+", text.strip())
            ] == [[int(entry, 16) % CODE_START for entry in sample["chain"]]
                  for sample in samples]
