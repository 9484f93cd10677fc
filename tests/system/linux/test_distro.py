"""Debian 13's own programs. `make test-distro` fetches them first."""
import gzip
import hashlib
import lzma
import re

import pytest

from support import manual
from support.glibc import exact_share
from support.harness import BUILD, binutil, framewalk, one_run, walkers

pytestmark = [pytest.mark.full, pytest.mark.distro]

TEXT = b"".join(b"line %d\n" % (n * n) for n in range(500))
RECIPIENT = "age1ql3z7hjy54pw3hyww5ayyfg7zqgvc7w3j2elw8zmrj2kg5sfn9aqmcac8p"

# A program's arguments, how to read its output, and what that must give.
PROGRAMS = {
    "lua5.4": (["-e", "print(select(2, pcall(error, 6 * 7)))"], int, 42),
    "gzip": (["-c", "text"], gzip.decompress, TEXT),
    "xz": (["-c", "-1", "text"], lzma.decompress, TEXT),
    "openssl": (["sha256", "-binary", "text"], bytes,
                hashlib.sha256(TEXT).digest()),
    "python3": (["-S", "-c", "import mmap, zlib; print(6 * 7)"], int, 42),
    "age": (["-r", RECIPIENT, "text"], lambda output: output.split()[:3],
            [b"age-encryption.org/v1", b"->", b"X25519"]),
    "sqlite3": (["/tmp/db", "create table t as select 6 * 7; select * from t"],
                int, 42),
    "perl": (["-e", "eval { die 6 * 7 }; print $@ + 0"], int, 42),
    "jq": (["-n", "[40, 2] | add"], int, 42),
    "rg": (["-j2", "line 441$", "."], bytes, b"./text:line 441\n"),
    "ls": (["-l", "text"], lambda output: int(output.split()[4]), len(TEXT)),
    "bash": (["-c", "f() { echo $((6 * 7)); }; f"], int, 42),
}


@pytest.fixture(params=PROGRAMS)
def name(request):
    return request.param


@pytest.fixture
def command(arch, name, tmp_path):
    root = BUILD / "distro" / arch
    assert root.exists()
    program = root / "usr/bin" / name
    if not program.exists():
        pytest.skip(f"the mirror has no {name} for {arch}")
    for library in re.findall(r"Shared library: \[(.*)\]",
                              binutil(arch, "readelf", "-d", program)):
        if not any((root / "usr/lib").rglob(library)):
            pytest.skip(f"the mirror has no {library} for {arch}")
    (tmp_path / "text").write_bytes(TEXT)
    return ["--sysroot", root, "--file", "text", program, "--",
            *PROGRAMS[name][0]]


def test_it_runs(name, command, tmp_path):
    _, read, expected = PROGRAMS[name]
    output = framewalk("run", *command, cwd=tmp_path, text=False).stdout
    assert read(output) == expected


def test_its_start_is_verified(name, command, tmp_path):
    [steps] = manual.figures("docs/linux.md", "verifies its first # steps")
    run = one_run("verify", "--walker", "exact", "--max-steps", int(steps),
                  *command, cwd=tmp_path)
    assert "lost_track" not in run
    assert walkers(run)["exact"]["silent"] == 0
    assert name == "age" or exact_share(run) >= 99.9
