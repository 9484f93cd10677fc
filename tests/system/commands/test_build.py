"""framewalk build: inputs, flags and outputs."""
import re

import pytest

from support.harness import (ARCHES, BUILD, COMPILERS, DEMO, binutil, execute,
                             framewalk, one_run, qemu_user, runs)

DEMO_OUTPUT = """\
a tree of 64 keys has height 12
they run from 15 to 984, with median 536
fibonacci(12) is 144
"""

RETURN_7 = {
    "riscv64": ".globl seven\nseven:\nlocal: li a0, 7\nret\n",
    "s390x": ".globl seven\nseven:\nlocal: lghi %r2, 7\nbr %r14\n",
}


@pytest.mark.parametrize("isa, cc, flags", [
    ("riscv64", "gcc", "-Os -msave-restore -fomit-frame-pointer"),
    ("riscv64", "clang", "-Os -msave-restore -fomit-frame-pointer"),
    ("riscv64", "gcc", "-O1 -fstack-protector-all -Wl,--gc-sections -lm"),
    ("s390x", "gcc", "-O3 -mno-backchain -fstack-clash-protection"),
    ("s390x", "gcc", "-march=z900 -fstack-protector-all"),
    ("s390x", "gcc", "-mpacked-stack -mbackchain -msoft-float"),
    ("s390x", "clang", "-O0 -mpacked-stack -mbackchain -msoft-float"),
])
def test_unusual_flags_link_and_run(build, isa, cc, flags):
    elf = build(isa, "demo.c", "--cc", cc, "--cflags", flags)
    assert qemu_user(isa, elf).stdout == DEMO_OUTPUT


@pytest.mark.full
def test_lld_links_a_task(arch, build):
    elf = build(arch, "libc/runtime.c", "--cc", "clang", "--cflags",
                "-fuse-ld=lld")
    done = framewalk("run", elf, "--", "a", "b", status=5)
    assert "tls 42 0 0\nlongjmp 1 -7 4.5\nframes 3\n" in done.stdout


def test_cflags_are_quoted_like_a_shell_and_win(arch, source):
    program = source('#include <stdio.h>\n#ifndef __OPTIMIZE_SIZE__\n#error\n'
                     '#endif\nint main(void) { puts(A B); }')
    done = framewalk("run", "--arch", arch, program, "--cflags",
                     """-Os -DA='"a $b"'""", r'--cflags=-DB=\"\ c\"', "-O0")
    assert done.stdout == "a $b c\n"


def test_source_as_saved_on_windows(source):
    program = source("\ufeffint main(void)\r\n{ int new = 6; return new; }\r\n",
                     "TASK.C")
    framewalk("run", "--arch", "s390x", program, status=6)


def test_clang_is_the_newest_on_the_path(tmp_path, monkeypatch):
    for version in (98, 100):
        fake = tmp_path / f"clang-{version}"
        fake.write_text(f"#!/bin/sh\necho this is {version}\nexit 1\n")
        fake.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    done = framewalk("run", "--cc", "clang", DEMO, status=2)
    assert done.stderr.startswith("this is 100\n")


def test_sources_objects_and_archives(arch, source, tmp_path):
    for name, value in (("object", 10), ("member", 20)):
        binutil(arch, "gcc", "-c", "-o", tmp_path / f"{name}.o",
                source(f"int {name}(void) {{ return {value}; }}"))
    binutil(arch, "ar", "rcs", tmp_path / "lib.a", tmp_path / "member.o")
    main = source("int seven(void), object(void), member(void);"
                  "int main(void) { return seven() + object() + member(); }")
    # The object files settle the ISA.
    run = one_run("run", main, source(RETURN_7[arch], "seven.S"),
                  tmp_path / "object.o", tmp_path / "lib.a", status=37)
    assert run["arch"] == arch


@pytest.mark.parametrize("cc", COMPILERS)
def test_builds_repeat_and_have_no_labels(arch, cc, source, tmp_path):
    inputs = [DEMO, source(RETURN_7[arch], "seven.S")]
    for name in "ab":
        framewalk("build", "--arch", arch, "--cc", cc, *inputs, "-o",
                  tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    symbols = binutil(arch, "readelf", "-sW", tmp_path / "a")
    assert " main\n" in symbols
    assert not re.findall(r" (\$[xd]\S*|\.L\S*)$", symbols, re.M)


def test_output_names(tmp_path):
    built = runs("build", DEMO, "-o", "a.b.elf", cwd=tmp_path)
    assert built == [{"arch": arch, "output": f"a.b.{arch}.elf"}
                     for arch in ARCHES]
    done = framewalk("build", DEMO, "--arch", "s390x", cwd=tmp_path)
    assert done.stdout == "demo.elf\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "a.b.riscv64.elf", "a.b.s390x.elf", "demo.elf"]


def test_compressed_debug_frame_reaches_the_firmware(arch, build, tmp_path):
    elf = tmp_path / "compressed"
    binutil(arch, "objcopy", "--compress-debug-sections", build(
        arch, "demo.c", "--cflags",
        "-fno-asynchronous-unwind-tables -fno-unwind-tables"), elf)
    assert re.search(r"\.debug_frame .* C ",
                     binutil(arch, "readelf", "-SW", elf))
    run = one_run("verify", elf, "--walker", "cfi", "--max-steps", 3000)
    assert run["walkers"][0]["exact"] == run["steps"] == 3000


def test_odd_paths_everywhere(arch, tmp_path, monkeypatch):
    odd = tmp_path / "a b,c'd"
    (odd / "bin").mkdir(parents=True)
    execute("cp", BUILD / "bin" / "framewalk", odd / "bin")
    (odd / arch).symlink_to(BUILD / arch)
    (odd / "@é, x.c").write_bytes(DEMO.read_bytes())
    monkeypatch.setenv("TMPDIR", str(odd))
    done = execute(odd / "bin" / "framewalk", "run", "--arch", arch, "@é, x.c",
                   cwd=odd)
    assert done.stdout == DEMO_OUTPUT
