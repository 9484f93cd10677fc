"""Programs that we did not write, from Debian's packages.

Each function builds one for a cell of a matrix, and gives a Program.
"""
import collections
import json
import os
import struct
import zlib

import pytest

from support.harness import TASKS, execute, framewalk, qemu_user

DUKTAPE = "/usr/share/duktape"
SCRIPT_VALUE = '13 3 1359 TypeError walk-frame {"a":[1,true]} 1.4142\n'
CSMITH_PROGRAMS = 64
STEP_BUDGET = 200000

# `output` is what it must print, and `switches` how often it calls longjmp.
Program = collections.namedtuple("Program", "elf output stdin switches",
                                 defaults=[os.devnull, 0])


def duktape(cell, build):
    elf = build(cell.arch, "corpus/duktape_main.c", f"{DUKTAPE}/duktape.c",
                *cell.options(f"-I{DUKTAPE}", "-w", "-g0"))
    # Duktape passes the error of the script on in two longjmps.
    return Program(elf, SCRIPT_VALUE, TASKS / "corpus" / "script.js", 2)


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


def stb_image(cell, build, directory):
    rows = [bytes((x * x + 7 * y) % 24 * 10 for x in range(3 * 16))
            for y in range(12)]
    path = directory / "image.png"
    path.write_bytes(png(16, rows))
    elf = build(cell.arch, "corpus/stb_decode.c",
                *cell.options("-I/usr/include/stb", "-w", "-g0"))
    return Program(elf, f"16 12 {b''.join(rows).hex()}\n", path)


def csmith(number, cell, build, directory):
    """Program n has the first of the seeds n, n + 64, n + 128... that ends
    within the step budget. No walker has a say in the choice.
    """
    for seed in range(number, 20 * CSMITH_PROGRAMS, CSMITH_PROGRAMS):
        source = directory / f"seed{seed}.c"
        execute("csmith", "--seed", seed, "-o", source, cwd=directory)
        elf = build(cell.arch, source,
                    *cell.options("-I/usr/include/csmith", "-w", "-g0"))
        done = framewalk("run", "--json", "--max-steps", STEP_BUDGET,
                         *cell.machine(), elf, status=None)
        if json.loads(done.stdout)["runs"][0]["result"] != "max-steps":
            checksum = qemu_user(cell.arch, *cell.machine(), elf).stdout
            assert checksum.startswith("checksum = ")
            return Program(elf, checksum)
    pytest.fail("no seed gave a program that ends")
