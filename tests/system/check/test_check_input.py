"""Files that `check` must refuse, or survive."""
import json
import random

import pytest

from support.harness import binutil, execute, framewalk
from support.mutants import assemble

CODE = ".globl f; f: .cfi_startproc; .fill 40, 2, 0x1819; .cfi_endproc\n"


@pytest.fixture
def elf(build):
    return build("riscv64", "check/rules_riscv64.S")


def refusal(*arguments):
    done = framewalk("check", *arguments, status=2)
    assert not done.stdout and "/framewalk-" not in done.stderr
    return done.stderr


def archive(path, *members, flags="rc"):
    binutil("riscv64", "ar", flags, path, *members)
    return path


def test_files_that_are_not_whole(elf, tmp_path):
    one, other = assemble("s390x", CODE, tmp_path / "one.o"), tmp_path / "other"
    whole = archive(tmp_path / "all.a", one).read_bytes()
    for contents, words in [
            (b"", "is empty"), (b"GROUP(libc.so.6)", "is not an ELF file"),
            (b"!<arch>\n", "has no ELF member"),
            (elf.read_bytes()[:2000], "is truncated"),
            (one.read_bytes()[:-10], "is truncated"),
            (whole[:30], "is truncated"), (whole[:-10], "is truncated"),
            (whole.replace(b"`\n", b"??"), "is damaged")]:
        other.write_bytes(contents)
        assert f"{other} {words}" in refusal(elf, other)
    binutil("riscv64", "objcopy", "--only-keep-debug", elf, other)
    assert "other" in refusal(other)


def test_members_are_named(tmp_path):
    one = assemble("riscv64", CODE, tmp_path / "one.o")
    two = assemble("s390x", CODE, tmp_path / "two.o")
    both = archive(tmp_path / "both.a", one, two)
    assert (f"{both}(one.o) is for riscv64, but {both}(two.o) is for s390x"
            in refusal(both))
    text = archive(tmp_path / "text.a", one, one.with_suffix(".S"))
    assert f"{text}(one.S) is not an ELF file" in refusal(text)
    thin = archive(tmp_path / "thin.a", one, flags="rcT")
    one.unlink()
    assert f"{one}: No such file" in refusal(thin)


def test_the_linker_names_the_users_file(tmp_path):
    one = assemble("riscv64", CODE + "call g\n", tmp_path / "one.o")
    image = one.read_bytes()
    kind = image.index(bytes([80, 0, 0, 0, 0, 0, 0, 0, 19])) + 8
    one.write_bytes(image[:kind] + b"\xfe" + image[kind + 1:])
    assert f"{one}: unsupported relocation" in refusal(one)


@pytest.mark.parametrize("compiler", [
    ["s390x-linux-gnu-gcc"], ["clang-19", "--target=s390x-linux-gnu"]])
def test_objects_for_lto(compiler, source, tmp_path):
    one = tmp_path / "one.o"
    command = [*compiler, "-flto", "-c", source("int f(void) { return 1; }"),
               "-o", one]
    execute(*command)
    assert f"{one} was compiled with -flto" in refusal(one)
    assert "(one.o) was compiled with -flto" in refusal(
        archive(tmp_path / "all.a", one, flags="rcS"))
    execute(*command, "-ffat-lto-objects")
    framewalk("check", one)


def test_bad_options(elf, tmp_path):
    other = tmp_path / "other"
    assert "--tap and --json" in refusal("--tap", "--json", elf)
    for saved, words in [
            ({"format": 1, "runs": [{"walkers": []}]}, "has no findings"),
            ({"format": 1, "runs": []}, "has no riscv64 file named"),
            ([], "is not what `check --json` prints")]:
        other.write_text(json.dumps(saved))
        assert words in refusal("--baseline", other, elf)


def test_damaged_code_and_cfi(arch, build, tmp_path):
    faulty = build(arch, f"check/rules_{arch}.S")
    image, paths = faulty.read_bytes(), []
    places = [range(int(words[5], 16), int(words[5], 16) + int(words[2], 16))
              for words in map(str.split, binutil(arch, "objdump", "-h",
                                                  faulty).splitlines())
              if words[1:2] in ([".text"], [".eh_frame"])]
    for seed in range(100):
        choose, damaged = random.Random(seed), bytearray(image)
        for _ in range(20):
            damaged[choose.choice(places[seed % 2])] = choose.randrange(256)
        paths.append(tmp_path / f"{seed}.elf")
        paths[-1].write_bytes(damaged)
    # All are checked before any report, which would start objdump for each.
    assert "nothing" in framewalk("check", *paths, tmp_path / "nothing",
                                  status=2).stderr
