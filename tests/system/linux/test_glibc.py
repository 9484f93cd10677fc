"""Unmodified static glibc programs run as under qemu-user, and are judged."""
import json
import re

import pytest

from support import manual
from support.glibc import build_static
from support.harness import (ROOT, Symbols, framewalk, json_lines, one_run,
                             qemu_user, walkers)

full = pytest.mark.full


def test_exact_throughout_a_program_that_sorts(arch, tmp_path):
    elf = build_static(arch, "sort.c", tmp_path)
    done = framewalk("verify", "--json", "--walker", "exact", "--require",
                     "exact", elf, "--", "abcdef")
    [run] = json.loads(done.stdout)["runs"]
    assert done.stderr == qemu_user(arch, elf, "abcdef").stdout != ""
    assert run["status"] == 0
    assert walkers(run)["exact"]["claimed"] == run["steps"] > 100_000


@pytest.mark.parametrize("name, output", [
    ("large_blocks.c", "0 1 5\n"),
    pytest.param("unwinding.cc", "destroyed\ndestroyed\nthrown\naway\n"
                 "away again\n8 frames\n", marks=full)])
def test_programs_run_as_under_qemu_user(arch, tmp_path, name, output):
    elf = build_static(arch, name, tmp_path)
    theirs = qemu_user(arch, elf).stdout
    assert framewalk("run", elf).stdout == theirs
    # The C library decides how many frames there are.
    assert re.sub(r"\d+ frames", "8 frames", theirs) == output


def test_the_manual_lists_each_system_call():
    served = re.findall(r'^\t\{ "(\w+)"',
                        (ROOT / "lib/linux/syscall.c").read_text(), re.M)
    rows = manual.table("docs/reference/system-calls.md", "Calls")
    listed = " ".join(row["Calls"] + " " + row["Only on s390x"] for row in rows)
    assert set(re.findall(r"\w+", listed)) - set(served) == {
        "on", "riscv64", "and", "0x4657", "0x4658"}
    assert set(served) <= set(re.findall(r"\w+", listed))


def facts(elf, *options):
    return dict(map(str.split,
                    framewalk("run", elf, *options).stdout.splitlines()))


def letters(extensions):
    return sum(1 << ord(letter) - ord("a") for letter in extensions)


def test_the_auxiliary_vector(arch, tmp_path):
    elf = build_static(arch, "auxv.c", tmp_path)
    seen = facts(elf)
    assert facts(elf) == seen
    assert (seen["headers"], seen["entry"], seen["page"], seen["name"]) == (
        "1", "1", "4096", "auxv")
    assert len(set(bytes.fromhex(seen["random"] + seen["drawn"]))) > 24

    hwcap = int(seen["hwcap"])
    if arch == "riscv64":
        vectors = facts(elf, "--cpu", "rv64,v=true,vext_spec=v1.0")
        assert hwcap == letters("imafdc")
        assert int(vectors["hwcap"]) == letters("imafdcv")
    else:
        zarch, vectors, transactions = 1 << 1, 1 << 11, 1 << 10
        older = facts(elf, "--cpu", "qemu,vx=off,vxeh=off,vxeh2=off")
        assert hwcap & (zarch | vectors | transactions) == zarch | vectors
        assert int(older["hwcap"]) & (zarch | vectors) == zarch


# The numbers are errno's: EBADF 9, ENOMEM 12, EFAULT 14, EINVAL 22.
MAPPINGS = """\
new rw-
none ---
write-from-none 14
neighbour rw-
read r--
code r-x
all rwx
data rw-
data-as-code r-x
unmap 0
unmapped ???
across-a-hole 12
misaligned 22
bad-protection 22
empty 22
no-file 9
huge 12
fixed 1 zeroed 0 0
"""


def test_pages_allow_what_they_are_given(arch, tmp_path):
    elf = build_static(arch, "mappings.c", tmp_path)
    assert framewalk("run", elf).stdout == MAPPINGS


@full
def test_faults_on_closed_pages_come_at_the_same_steps(arch, tmp_path):
    elf = build_static(arch, "mappings.c", tmp_path)
    stepped = framewalk("record", "--json", "--period", 1, "--event", "timer",
                        "--walker", "frame", elf)
    assert stepped.stderr == MAPPINGS
    assert json.loads(stepped.stdout)["runs"][0]["steps"] == one_run(
        "run", elf)["steps"]


@pytest.mark.parametrize("isa, stepper", [
    ("riscv64", "interrupt"), ("s390x", "interrupt"),
    pytest.param("riscv64", "breakpoint", marks=full)])
def test_code_that_is_rewritten_is_decoded_again(isa, stepper, tmp_path):
    elf = build_static(isa, "rewritten.c", tmp_path)
    done = framewalk("verify", "--walker", "frame", "--stepper", stepper,
                     "--max-steps", 500_000, "--only", "callee", "--steps",
                     tmp_path / "steps", elf)
    assert "7 8 9 7\n" in done.stderr
    symbols = Symbols(isa, elf)
    assert {tuple(symbols.names(step["truth"])[:4])
            for step in json_lines(tmp_path / "steps")} == {
                ("callee", None, "run", "main")}


def test_random_arguments_harm_only_their_call(arch, tmp_path):
    output = framewalk("run", build_static(arch, "random_calls.c",
                                           tmp_path)).stdout
    failed, calls = map(int, re.findall(r"\d+", output))
    assert calls / 4 < failed < calls * 9 / 10
