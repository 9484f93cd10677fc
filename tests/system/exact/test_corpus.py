"""`exact` on code that we did not write, from Debian's packages.

Each program is verified with its CFI, and without.
"""
import itertools
import json
import os
import struct
import zlib

import pytest

from support.accuracy import MATRIX, check_both_ways
from support.harness import COMPILERS, TASKS, execute, framewalk, qemu_user

pytestmark = pytest.mark.full

DUKTAPE = "/usr/share/duktape"
SCRIPT_VALUE = '13 3 1359 TypeError walk-frame {"a":[1,true]} 1.4142\n'


def check(elf, output, input_path=os.devnull, switches=0):
    with open(input_path, "rb") as stdin:
        check_both_ways(elf, output, stdin=stdin, switches=switches)


@pytest.mark.parametrize("cc", COMPILERS)
def test_duktape(build, arch, cc):
    elf = build(arch, "corpus/duktape_main.c", f"{DUKTAPE}/duktape.c",
                "--cc", cc, "--cflags", f"-I{DUKTAPE} -w")
    # Duktape passes the error of the script on in two longjmps.
    check(elf, SCRIPT_VALUE, TASKS / "corpus" / "script.js", switches=2)


def png(width, rows):
    """An RGB image. Each row is filtered against its left or upper pixels."""
    def chunk(kind, data):
        return (struct.pack(">I", len(data)) + kind + data
                + struct.pack(">I", zlib.crc32(kind + data)))

    filtered = bytearray()
    for y, (above, row) in enumerate(zip([bytes(3 * width)] + rows, rows)):
        left = bytes(3) + row
        average = [(a + b) // 2 for a, b in zip(left, above)]
        guess = [bytes(len(row)), left, above, average][y % 4]
        filtered.append(y % 4)
        filtered.extend((a - b) % 256 for a, b in zip(row, guess))
    header = struct.pack(">IIBBBBB", width, len(rows), 8, 2, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
            + chunk(b"IDAT", zlib.compress(filtered, 9)) + chunk(b"IEND", b""))


@pytest.mark.parametrize("cc", COMPILERS)
def test_stb_image(build, tmp_path, arch, cc):
    rows = [bytes((x * x + 7 * y) % 24 * 10 for x in range(3 * 16))
            for y in range(12)]
    path = tmp_path / "image.png"
    path.write_bytes(png(16, rows))
    elf = build(arch, "corpus/stb_decode.c", "--cc", cc,
                "--cflags", "-I/usr/include/stb -w")
    check(elf, f"16 12 {b''.join(rows).hex()}\n", path)


CSMITH_PROGRAMS = 64
STEP_BUDGET = 200000


def csmith_program(number, cell, build, directory):
    """Program n has the first of the seeds n, n + 64, n + 128... that ends
    within the step budget. No walker has a say in the choice.
    """
    for seed in range(number, 20 * CSMITH_PROGRAMS, CSMITH_PROGRAMS):
        source = directory / f"seed{seed}.c"
        execute("csmith", "--seed", seed, "-o", source, cwd=directory)
        elf = build(cell.arch, source,
                    *cell.options("-I/usr/include/csmith", "-w"))
        done = framewalk("run", "--json", "--max-steps", STEP_BUDGET, elf,
                         status=None)
        result = json.loads(done.stdout)["runs"][0]["result"]
        if result != "max-steps":
            return elf
    pytest.fail("no seed gave a program that ends")


@pytest.mark.parametrize(
    "number, cell",
    zip(range(1, CSMITH_PROGRAMS + 1), itertools.cycle(MATRIX)), ids=str)
def test_csmith(build, tmp_path, number, cell):
    elf = csmith_program(number, cell, build, tmp_path)
    checksum = qemu_user(cell.arch, elf).stdout
    assert checksum.startswith("checksum = ")
    check(elf, checksum)
