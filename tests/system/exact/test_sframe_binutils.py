"""SFrame against the assembler, linker and readelf of Debian unstable."""
import collections
import json
import re
import struct

import pytest

from support import glibc
from support.harness import (BUILD, TASKS, execute, framewalk, json_lines,
                             one_run)
from support.sframe import (HEADER, PCREL, SORTED, functions, loading,
                            rows_program, section, sysroot, with_section,
                            written)

pytestmark = pytest.mark.sid
SID = BUILD / "sid"


def dump(elf):
    done = execute(SID / "readelf", "--sframe", elf)
    assert not done.stderr
    return done.stdout


def rows_in(text):
    return {int(at, 16): rule.split() for at, rule in
            re.findall(r"^ +([0-9a-f]{16}) +(.*)", text, re.M)}


def test_readelf_accepts_what_is_written_for_the_c_library(tmp_path):
    libc = glibc.sysroot("s390x") / "lib/libc.so.6"
    data = written(libc)
    text = dump(with_section(libc, data, tmp_path / "added"))
    assert (text.count("func idx"), len(rows_in(text))) == \
        struct.unpack_from(HEADER, data)[7:9]
    assert dump(loading(libc, tmp_path / "loading")) == text


def test_readelf_gives_the_rules_that_were_written(tmp_path):
    elf = rows_program(tmp_path)
    rule = rows_in(dump(loading(elf, tmp_path / "loading")))
    start = {name: each["start"] for name, each in functions(elf, 3).items()}
    assert rule[start["parks"] + 16] == ["sp+160", "r20+0", "r17+0"]
    assert rule[start["moves_sp"] + 18] == ["sp+384", "c-72", "c-48"]
    assert rule[start["_start"]] == ["RA", "undefined"]


@pytest.mark.parametrize("flags", [SORTED, SORTED | PCREL])
def test_readelf_reads_version_2_as_we_do(tmp_path, flags):
    """This assembler cannot write it, so the tests' own encoder does."""
    elf = rows_program(tmp_path)
    described = functions(elf, 2)
    elf = with_section(elf, section(2, flags, described.values()),
                       tmp_path / "added")
    rule = rows_in(dump(elf))
    start = {name: each["start"] for name, each in described.items()}
    assert rule[start["parks"] + 8] == ["sp+160", "r20", "r17"]
    assert rule[start["moves_sp"] + 14] == ["fp+320", "c-72", "c-48"]
    assert rule[start["saves_only_fp"] + 6] == ["sp+160", "c-72", "U"]
    framewalk("verify", elf, "--require", "sframe")


def assemble(*arguments):
    execute("s390x-linux-gnu-gcc", f"-B{SID}/", "-fno-use-linker-plugin",
            "-Wa,--gsframe", *arguments)


def compare(elf, folder, *options):
    """Each chain of sframe's begins that of cfi, and ends for want of a rule
    if it is shorter. Returns how often each address was unwound, and the
    run."""
    done = framewalk("verify", elf, "--walker", "sframe,cfi", "--steps",
                     folder / "steps", "--json", *options)
    assert "has no .sframe section" not in done.stderr
    followed = collections.Counter()
    for step in json_lines(folder / "steps"):
        if "position" in step:
            ours, cfi = step["chains"]["sframe"], step["chains"]["cfi"]
            assert ours[:len(cfi)] == cfi[:len(ours)], step
            assert ours == step["truth"][:len(ours)], step
            assert len(ours) >= len(cfi) or \
                step["stops"]["sframe"] == "no-rule", step
            followed.update(ours[:-1])
    return followed, json.loads(done.stdout)["runs"][0]


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-Os -mpacked-stack",
                                   "-O3 -march=z13 -fno-omit-frame-pointer"])
def test_an_assemblers_section_agrees_with_cfi(tmp_path, flags):
    elf = tmp_path / "demo"
    assemble(*flags.split(), TASKS / "demo.c", "-static", "-o", elf)
    assert sum(compare(elf, tmp_path)[0].values()) > 50000
    checked = one_run("check", "--sframe", elf)
    assert checked["checked"] > 10 * checked["undecided"]


# GCC keeps busy's r11 in a floating-point register. The linker sorts `empty`
# after it, at the same address.
LIBRARY = """#include <alloca.h>
#include <stdlib.h>
long busy(volatile long *p)
{
    long a = p[0], b = p[1], c = p[2], d = p[3], e = p[4], f = p[5], g = p[6],
        h = p[7], i = p[8], j = p[9], k = p[10], l = p[11], m = p[12];

    p[0] = 0;
    return a * b + c * d + e * f + g * h + i * j + k * l + m;
}
void empty(void) { __builtin_unreachable(); }
long outer(int size) { return (busy(alloca(size)) & 0) + atoi("0"); }
"""
MAIN = "long outer(int); int main(int n) { return outer(n * 200); }"


def test_a_shared_object_with_its_plt(source, tmp_path):
    """ld describes the PLT only if the first object has SFrame."""
    root, elf = sysroot(tmp_path), tmp_path / "main"
    library = root / "lib/libbusy.so"
    assemble("-O2", "-march=z13", "-shared", "-fPIC", "-nostartfiles",
             source(LIBRARY), "-o", library)
    assemble("-O2", source(MAIN), f"-L{library.parent}", "-lbusy", "-o", elf)
    text = dump(library)
    fdes = re.findall(r"pc = (\w+), size = (\d+)", text)
    assert "STARTPC[m]" in text and "r16+0" in text and \
        [size for _, size in fdes].count("0") == 1

    followed, run = compare(elf, tmp_path, "--sysroot", root, "--visits", 2)
    [(start, end, bias)] = [
        [int(module[key], 16) for key in ("start", "end", "bias")]
        for module in run["modules"] if module["name"] == "libbusy.so"]
    ran = {step["truth"][0] for step in json_lines(tmp_path / "steps")
           if "position" in step and start <= int(step["truth"][0], 16) < end}
    assert ran <= set(followed)
    for at, size in fdes:
        assert size == "0" or hex(bias + int(at, 16)) in ran
    assert one_run("check", "--sframe", library)["missing"] == 0
