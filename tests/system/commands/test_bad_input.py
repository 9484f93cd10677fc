"""Bad usage and bad input get one clear message, status 2, and lose nothing."""
import shlex
import struct

import pytest

from support.harness import DEMO, binutil, execute, framewalk


def rejected(*arguments, **options):
    """The one line that the command prints."""
    done = framewalk(*arguments, status=2, **options)
    assert done.stdout == ""
    [line] = done.stderr.splitlines()
    assert line.startswith("framewalk: ")
    return line


@pytest.mark.parametrize("arguments, message", [
    ("profile x.c", "'profile' is not a command"),
    ("record", "record needs a program"),
    ("table", "table needs an elf"),
    ("verify x.c --fast", "unknown option --fast"),
    ("verify x.c --wal frame", "unknown option --wal"),
    ("verify x.c -DX", "compiler flags go in --cflags"),
    ("trace x.c --visits 5", "trace does not take --visits"),
    ("verify x.c --walker", "--walker needs a value"),
    ("verify x.c --json=1", "--json takes no value"),
    ("verify x.c --walker best", "libgcc, linux-tree, not 'best'"),
    ("verify x.c --require ''", "--require takes a name"),
    ("verify x.c --require best", "--require takes one of"),
    ("verify x.c --arch arm64", "one of riscv64, s390x, not 'arm64'"),
    ("verify x.c -O7", "-O takes one of"),
    ("verify x.c --max-steps 0", "from 1 to"),
    ("verify x.c --max-steps -1", "not '-1'"),
    ("verify x.c --max-steps 99999999999999999999", "whole number"),
    ("verify x.c --max-stack 4097", "from 1 to 4096"),
    ("verify x.c --timeout nan", "positive number of seconds"),
    ("verify x.c --timeout 5m", "not '5m'"),
    ("verify x.c --cflags \"'-O2\"", "unclosed quote"),
    ("verify x.c --steps ''", "--steps takes a name"),
    ("record x.c --period 1e3", "not '1e3'"),
    ("record x.c --event cache", "--event takes one of"),
    ("record x.c --skid 129", "from 0 to 128"),
    ("record x.c --skid 8-4", "A <= B"),
    ("record x.c --skid 1,2", "not '1,2'"),
    ("record x.c --skid-policy best", "--skid-policy takes one of"),
    ("record x.c --walker frame --walker exact", "only one --walker"),
    ("record x.c --samples a --folded a", "the same file"),
    ("skid x.c --skid 1,", "not '1,'"),
    ("skid x.c --seed x", "--seed takes a whole number"),
    ("build x.c -- a", "no arguments after --"),
    ("run x.c --cc no-such-cc", "cannot run no-such-cc"),
    ("run x.c --arch s390x --source sstc", "--source sstc is for riscv64"),
    ("run x.c --arch s390x --bios x.c", "--bios is for riscv64"),
    ("record x.c --arch s390x --event cycles", "cycles is for riscv64"),
    ("verify x.c --arch s390x --require linux-2019", "2019 is for riscv64"),
    ("verify x.c --arch riscv64 --walker linux-2023", "2023 is for s390x"),
    ("run missing.c", "missing.c: No such file"),
    ("run x.c missing.a", "missing.a: No such file"),
    ("run .", ".: Is a directory"),
    ("run /dev/null", "/dev/null is empty"),
    ("run notes.txt", "notes.txt is not an ELF file"),
    ("run wide.c", "wide.c is saved as UTF-16"),
    ("run /bin/sh", "for another machine"),
    ("run x.c --bios missing", "--bios missing: No such file"),
    ("run x.c --qemu no-such-qemu", "cannot run no-such-qemu"),
    ("run x.c --cpu z80", "unable to find CPU model 'z80'"),
    ("run x.c --machine pdp11", "unsupported machine type"),
    ("build x.c -o x.c", "would replace a source file"),
    ("build x.c -o .", "cannot write .: Is a directory"),
    ("verify x.c --arch s390x --steps x.c", "it is also an input"),
    ("verify x.c --arch s390x --steps no/file", "cannot write no/file"),
])
def test_command_line(arguments, message, source, tmp_path):
    program = source("int main(void) { return 0; }", "x.c")
    source("some notes", "notes.txt")
    (tmp_path / "wide.c").write_text(program.read_text(), encoding="utf-16")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in rejected(*shlex.split(arguments), cwd=tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("text, theirs, ours", [
    ("int main(void) { return x; }", "undeclared", "does not compile"),
    ("void f(void); int main(void) { f(); }", "undefined reference to `f'",
     "does not link"),
])
def test_compile_error_keeps_the_old_output(text, theirs, ours, source):
    program, old = source(text), source("old", "out.elf")
    done = framewalk("build", "--arch", "s390x", program, "-o", old, status=2)
    assert theirs in done.stderr
    assert done.stderr.endswith(f"framewalk: {program} {ours} for s390x\n")
    assert old.read_text() == "old"
    assert framewalk("verify", program, status=2).stderr.count(ours) == 1


@pytest.mark.parametrize("size", [4, 63, 100, 5000, -1])
def test_truncated_elf(arch, build, tmp_path, size):
    cut = tmp_path / "cut"
    cut.write_bytes(build(arch, "demo.c").read_bytes()[:size])
    assert f"{cut} is truncated" in rejected("verify", cut)


@pytest.mark.parametrize("offset, field, value, message", [
    (4, "B", 1, "32-bit"),
    (16, "H", 4, "not an executable"),
    (18, "H", 183, "another machine (AArch64)"),
    (24, "Q", 0, "entry point, 0x0, outside its code"),
    (24, "Q", 0x10000, "entry point, 0x10000, outside its code"),
    (24, "Q", 0x10401, "odd address"),
    (32, "Q", 2 ** 64 - 8, "truncated"),
])
def test_bad_elf_header(arch, build, tmp_path, offset, field, value, message):
    image = bytearray(build(arch, "demo.c").read_bytes())
    order = {"riscv64": "<", "s390x": ">"}[arch]
    struct.pack_into(order + field, image, offset, value)
    (tmp_path / "bad").write_bytes(image)
    assert message in rejected("run", tmp_path / "bad")


def test_entry_in_data(arch, build, tmp_path):
    elf = build(arch, "demo.c")
    [address] = [line.split()[0] for line in
                 binutil(arch, "nm", elf).splitlines()
                 if line.endswith(" environ")]
    binutil(arch, "objcopy", f"--set-start=0x{address}", elf, tmp_path / "bad")
    assert "outside its code" in rejected("run", tmp_path / "bad")


def test_a_library_is_no_program(arch, source, tmp_path):
    execute(f"{arch}-linux-gnu-gcc", "-nostdlib", "-shared", "-fpic",
            source("void f(void) {}"), "-o", tmp_path / "f.so")
    assert "is a shared library" in rejected("run", tmp_path / "f.so")


def test_elf_in_the_wrong_place(build):
    elf = build("s390x", "demo.c")
    assert "is for s390x, but --arch riscv64" in rejected(
        "run", elf, "--arch", "riscv64")
    assert "already linked" in rejected("run", DEMO, elf)
    assert "already linked" in rejected("build", elf)
