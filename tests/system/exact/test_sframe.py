"""The walker `sframe`, and `table --sframe`."""
import re

import pytest

from support import glibc
from support.harness import (BUILD, TASKS, binutil, execute, framewalk,
                             one_run, walkers)
from support.sframe import (FP, MASKED, PCREL, SIGNAL, SORTED, SP, functions,
                            loading, rows_program, section, sysroot,
                            with_section, written)

LIBC = glibc.sysroot("s390x") / "lib/libc.so.6"
SIGNALS = ("#include <signal.h>\nstatic void on(int n) {}\n"
           "int main(void) { signal(SIGINT, on); raise(SIGINT); }")


@pytest.fixture(scope="module")
def rows_elf(tmp_path_factory):
    return rows_program(tmp_path_factory.mktemp("sframe"))


def judge(elf, *options):
    run = one_run("verify", elf, "--walker", "sframe", *options)
    return walkers(run)["sframe"], run["steps"] - run["unjudged"]


@pytest.mark.parametrize("version, flags", [
    (2, SORTED), (2, SORTED | PCREL), (3, SORTED | PCREL), (3, PCREL)])
def test_each_kind_of_row_is_followed(rows_elf, tmp_path, version, flags):
    listed = list(functions(rows_elf, version).values())
    data = section(version, flags, listed if flags & SORTED else listed[::-1],
                   address=0x5000000, aux=b"more")
    sframe, judged = judge(with_section(rows_elf, data, tmp_path / "elf",
                                        0x5000000))
    assert sframe["exact"] == sframe["claimed"] == judged > 25


@pytest.mark.parametrize("name, change, stop", [
    ("parks", {"size": 0}, "no-rule"),
    ("parks", {"flexible": 2}, "unsupported"),
    ("parks", {"rows": [(0, SP, [15 << 3 | 1])]}, "unsupported"),
    ("repeats", {"rows": [(0, SP, [-1])]}, "backward"),
    ("moves_sp", {"rows": [(0, SP, [20])]}, "lost-register")])
def test_the_files_own_section_is_what_is_judged(rows_elf, tmp_path, name,
                                                 change, stop):
    described = functions(rows_elf, 3)
    described[name].update(change)
    sframe, judged = judge(with_section(
        rows_elf, section(3, SORTED, described.values()), tmp_path / "elf"))
    assert sframe["stops"][stop] and sframe["exact"] < judged


def test_the_caller_of_a_signal_frame_is_looked_up_at_its_pc(rows_elf,
                                                             tmp_path):
    """The row after the call of parks says that there is no caller."""
    described = functions(rows_elf, 3)
    described["moves_sp"]["rows"][4:4] = [(24, SP, []),
                                          (26, FP, [20, -48, -72])]
    wrong = []
    for described["parks"]["info"] in 0, SIGNAL:
        sframe, judged = judge(with_section(
            rows_elf, section(3, SORTED, described.values()), tmp_path / "e"))
        wrong.append(judged - sframe["exact"])
    assert wrong == [1, 1 + 7]


def test_an_empty_function_hides_no_other(rows_elf, tmp_path):
    listed = list(functions(rows_elf, 3).values())
    listed.insert(2, dict(listed[1], size=0))
    sframe, judged = judge(with_section(rows_elf, section(3, SORTED, listed),
                                        tmp_path / "elf"))
    assert sframe["exact"] == judged


def put(at, *values):
    return lambda data: data[:at] + bytes(values) + data[at + len(values):]


# The header has 28 bytes, and each of the five FDEs 16. The first function's
# attributes are at 108, its one FRE at 113, and the next's FREs at 120 and 124.
DAMAGE = [
    (lambda data: data[:27], 0, "it is shorter than a header"),
    (put(0, 0), 0, "it does not begin with SFrame's magic number"),
    (put(0, 0xe2, 0xde), 0, "it is little-endian"),
    (put(2, 1), 0, "its version is neither 2 nor 3"),
    (put(3, 0x80), 0, "its header has an unknown flag"),
    (put(4, 3), 0, "it is for another ISA"),
    (put(6, 8), 0, "its header gives a fixed offset"),
    (put(8, 1), 0, "its FDEs run past its end"),
    (lambda data: data[:-1], 0, "its FREs run past its end"),
    (lambda data: data + bytes(3) + data, 0, "it is several sections"),
    (put(44, 0x80), 44, "an FDE is out of order"),
    (put(56, 1), 44, "an FDE points past the end of the FREs"),
    (put(110, 3), 28, "an FDE has FREs of an unknown type"),
    (put(110, MASKED), 28, "an FDE repeats a block of 0 bytes"),
    (put(114, 0x60), 113, "an FRE has data words of an unknown size"),
    (put(120, 1), 124, "an FRE is out of order"),
    (put(19, 7), 44, "an FDE points past the end of the FREs"),
    (put(19, 6), 113, "an FRE runs past the end of the FREs")]


def test_damage_is_named_with_its_place(rows_elf, tmp_path):
    sound = section(3, SORTED, functions(rows_elf, 3).values())
    for damage, where, words in DAMAGE:
        elf = with_section(rows_elf, damage(sound), tmp_path / "elf")
        said = framewalk("check", "--sframe", elf, status=2).stderr
        assert f".sframe section of elf, at byte {where}: {words}" in said
    said = framewalk("verify", "--walker", "sframe", elf, status=2).stderr
    assert f"section of the program, at byte {where}: {words}" in said


def test_what_the_command_writes_is_right_at_every_step(rows_elf, tmp_path):
    elf = with_section(rows_elf, written(rows_elf), tmp_path / "elf")
    done = framewalk("verify", elf, "--require", "sframe")
    assert "has no .sframe section" not in done.stderr


@pytest.mark.parametrize("version", [2, 3])
def test_check_finds_a_wrong_slot(rows_elf, tmp_path, version):
    described = functions(rows_elf, version)
    found = []
    for slot, status in (-72, 0), (-64, 1):
        described["saves_only_fp"]["rows"][1] = (6, SP, [0, 0, slot])
        elf = with_section(rows_elf, section(version, SORTED,
                                             described.values()),
                           tmp_path / "elf")
        run = one_run("check", "--sframe", elf, status=status)
        assert run["checked"] > 25 and run["missing"] == 0
        found += [(each["function"], each["register"], each["right"])
                  for each in run["findings"]]
    assert set(found) <= {("saves_only_fp", "r11", "at cfa-72")}
    assert "has no .sframe section" in framewalk(
        "check", "--sframe", rows_elf, status=2).stderr


@pytest.mark.full
def test_check_accepts_what_is_written_for_the_c_library(tmp_path):
    run = one_run("check", "--sframe",
                  with_section(LIBC, written(LIBC), tmp_path / "libc"))
    assert run["checked"] > 0.95 * run["instructions"]


def test_a_file_with_no_section_gets_one(build):
    done = framewalk("verify", build("s390x", "demo.c"), "--require", "sframe")
    assert "has no .sframe section" in done.stderr


def test_a_walk_stops_at_a_signal_frame(source):
    sframe, judged = judge(source(SIGNALS))
    assert sframe["truncated"] == sframe["stops"]["no-rule"] > 0
    assert sframe["exact"] + sframe["truncated"] == judged


def test_what_is_left_out_is_listed(tmp_path):
    vdso = BUILD / "s390x/vdso.elf"
    arguments = ["--sframe", vdso, "-o", tmp_path / "out"]
    run = one_run("table", *arguments)
    gap, rt = run["left_out"]
    assert run["size"] == (tmp_path / "out").stat().st_size
    assert gap["reason"] == rt["reason"] == "signal-frame"
    assert gap["place"] == "__kernel_sigreturn+0x0"
    assert gap["place"] in framewalk("table", *arguments).stderr


def segments(elf):
    listing = binutil("s390x", "readelf", "-lW", elf)
    return [(kind, int(start, 16), int(size, 16)) for kind, start, size in
            re.findall(r"^  (\S+) +0x\w+ (0x\w+) 0x\w+ (0x\w+)", listing, re.M)]


# As a profiler in the process would, it finds each module's section in memory.
LIST_SEGMENTS = """
#define _GNU_SOURCE
#include <link.h>
#include <stdio.h>
static int show(struct dl_phdr_info *file, size_t size, void *unused)
{
    for (int i = 0; i < file->dlpi_phnum; i++)
        if (file->dlpi_phdr[i].p_type == 0x6474e554)
            printf("%x\\n", *(unsigned *)(file->dlpi_addr +
                                         file->dlpi_phdr[i].p_vaddr));
    return 0;
}
char large[100000];
int main(void) { return dl_iterate_phdr(show, 0) + large[99999]; }
"""


@pytest.mark.parametrize("flags, modules", [
    ("-static", 1), pytest.param("-no-pie", 3, marks=pytest.mark.full),
    pytest.param("-pie", 3, marks=pytest.mark.full)])
def test_a_copy_loads_its_section(source, tmp_path, flags, modules):
    execute("s390x-linux-gnu-gcc", "-O2", flags, source(LIST_SEGMENTS), "-o",
            tmp_path / "old")
    elf = loading(tmp_path / "old", tmp_path / "new")
    root = sysroot(tmp_path) if modules > 1 else "/"
    assert execute("qemu-s390x", "-L", root, "-E", "LD_LIBRARY_PATH=/lib",
                   elf).stdout == "dee20305\n" * modules
    done = framewalk("verify", elf, "--sysroot", root, "--require", "sframe",
                     "--walker", "sframe", "--visits", 2)
    assert "has no .sframe section" not in done.stderr


def test_a_copy_replaces_the_section_that_was_there(rows_elf, tmp_path):
    old = with_section(rows_elf, b"of no use", tmp_path / "old")
    again = loading(loading(old, tmp_path / "new"), tmp_path / "again")
    [(_, start, size)] = [each for each in segments(again)
                          if each[0] == "GNU_SFRAME"]
    [listed] = re.findall(r"\.sframe +\S+ +(\w+) \w+ (\w+)",
                          binutil("s390x", "readelf", "-SW", again))
    assert [int(number, 16) for number in listed] == [start, size]
    assert size == len(written(rows_elf))
    assert one_run("check", "--sframe", again)["missing"] == 0


def test_a_file_with_no_section_headers(rows_elf, tmp_path):
    data = bytearray(rows_elf.read_bytes())
    data[40:48], data[60:64] = bytes(8), bytes(4)  # e_shoff, e_shnum and more
    (tmp_path / "bare").write_bytes(data)
    done = framewalk("verify", loading(tmp_path / "bare", tmp_path / "new"),
                     "--require", "sframe")
    assert "has no .sframe section" not in done.stderr


@pytest.mark.parametrize("options, words", [
    (["--format", "elf"], "--format elf needs --sframe"),
    (["--sframe", "--format", "asm"], "--sframe takes none of")])
def test_a_format_that_does_not_suit_is_refused(rows_elf, tmp_path, options,
                                                words):
    assert words in framewalk("table", rows_elf, *options, "-o",
                              tmp_path / "out", status=2).stderr


def test_riscv64_has_no_sframe(build, tmp_path):
    elf = build("riscv64", "demo.c")
    assert "SFrame defines no ABI" in framewalk(
        "table", "--sframe", elf, "-o", tmp_path / "out", status=2).stderr
    assert "sframe is for s390x" in framewalk(
        "verify", "--walker", "sframe", elf, status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.full
def test_a_dynamic_program_live_and_replayed(tmp_path):
    elf = tmp_path / "demo"
    execute("s390x-linux-gnu-gcc", "-O2", TASKS / "demo.c", "-o", elf)
    live, judged = judge(elf, "--save", tmp_path / "recording")
    assert live["silent"] == 0 and live["exact"] >= 0.999 * judged
    again = one_run("replay", tmp_path / "recording", "--walker", "sframe")
    assert walkers(again)["sframe"]["exact"] == live["exact"]
