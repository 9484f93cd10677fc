"""`exact` on code that we did not write, from Debian's packages."""
import itertools
import json
import struct
import zlib

import pytest

from accuracy import MATRIX, check_exact, check_without_cfi
from harness import COMPILERS, TASKS, execute, framewalk, qemu_user

pytestmark = pytest.mark.full

DUKTAPE = "/usr/share/duktape"
SCRIPT_VALUE = '13 3 1359 TypeError walk-frame {"a":[1,true]} 1.4142\n'


def check(cfi, arch, elf, output, **options):
    if cfi:
        check_exact(elf, output, **options)
    else:
        check_without_cfi(arch, elf, output, **options)


with_and_without_cfi = pytest.mark.parametrize(
    "cfi", [True, False], ids=["cfi", "stripped"])


@with_and_without_cfi
@pytest.mark.parametrize("cc", COMPILERS)
def test_duktape(build, arch, cc, cfi):
    elf = build(arch, "corpus/duktape_main.c", f"{DUKTAPE}/duktape.c",
                "--cc", cc, "--cflags", f"-I{DUKTAPE} -w")
    with open(TASKS / "corpus" / "script.js") as script:
        check(cfi, arch, elf, SCRIPT_VALUE, stdin=script)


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
        filtered += bytes([y % 4, *((a - b) % 256 for a, b in zip(row, guess))])
    header = struct.pack(">IIBBBBB", width, len(rows), 8, 2, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
            + chunk(b"IDAT", zlib.compress(filtered, 9)) + chunk(b"IEND", b""))


@with_and_without_cfi
@pytest.mark.parametrize("cc", COMPILERS)
def test_stb_image(build, tmp_path, arch, cc, cfi):
    rows = [bytes((x * x + 7 * y) % 24 * 10 for x in range(3 * 16))
            for y in range(12)]
    path = tmp_path / "image.png"
    path.write_bytes(png(16, rows))
    elf = build(arch, "corpus/stb_decode.c", "--cc", cc,
                "--cflags", "-I/usr/include/stb -w")
    with open(path, "rb") as image:
        check(cfi, arch, elf, f"16 12 {b''.join(rows).hex()}\n", stdin=image)


CSMITH_PROGRAMS = 64
STEP_BUDGET = 200000


@pytest.fixture(scope="module", params=range(1, CSMITH_PROGRAMS + 1),
                ids=lambda n: f"{n}-{MATRIX[n % len(MATRIX)]}")
def csmith(request, build, tmp_path_factory):
    """Program n has the first of the seeds n, n + 64, n + 128... that ends
    within the step budget. No walker has a say in the choice.
    """
    cell = MATRIX[request.param % len(MATRIX)]
    directory = tmp_path_factory.mktemp("csmith")
    seeds = itertools.count(request.param, CSMITH_PROGRAMS)
    for seed in itertools.islice(seeds, 20):
        source = directory / f"seed{seed}.c"
        execute("csmith", "--seed", seed, "-o", source, cwd=directory)
        elf = build(cell.arch, source,
                    *cell.options("-I/usr/include/csmith", "-w"))
        done = framewalk("run", "--json", "--max-steps", STEP_BUDGET, elf,
                         status=None)
        if not json.loads(done.stdout)["runs"][0].get("partial"):
            return cell.arch, elf
    pytest.fail("no seed gave a program that ends")


@with_and_without_cfi
def test_csmith(csmith, cfi):
    arch, elf = csmith
    checksum = qemu_user(arch, elf).stdout
    assert checksum.startswith("checksum = ")
    check(cfi, arch, elf, checksum)
