"""Debian 13's own programs. tests/distro.sh fetches them for `make test-distro`."""
import gzip
import hashlib
import lzma

import pytest

from support.glibc import check_exact
from support.harness import BUILD, framewalk, one_run

pytestmark = [pytest.mark.full, pytest.mark.distro]

TEXT = b"".join(b"line %d\n" % (n * n) for n in range(500))
START = 400_000  # the steps that are verified


def same(output):
    return output


# A program's arguments, how to read its output, and what that must give.
PROGRAMS = {
    "lua5.4": (["-e", "print(select(2, pcall(error, 6 * 7)))"], same, b"42\n"),
    "gzip": (["-c", "text"], gzip.decompress, TEXT),
    "xz": (["-c", "-1", "text"], lzma.decompress, TEXT),
    "openssl": (["sha256", "-binary", "text"], same,
                hashlib.sha256(TEXT).digest()),
    "python3": (["-S", "-c", "import json, mmap; print(json.dumps([6 * 7]))"],
                same, b"[42]\n"),
    "age": (["-r", "age1ql3z7hjy54pw3hyww5ayyfg7zqgvc7w3j2elw8zmrj2kg5sfn9aqmca"
             "c8p", "text"], lambda output: output.split()[:3],
            [b"age-encryption.org/v1", b"->", b"X25519"]),
}


@pytest.fixture(params=PROGRAMS)
def name(request):
    return request.param


@pytest.fixture
def command(arch, name, tmp_path):
    root = BUILD / "distro" / arch
    assert root.exists()
    if not (root / "usr/bin" / name).exists():
        pytest.skip(f"the mirror has no {name} for {arch}")
    (tmp_path / "text").write_bytes(TEXT)
    return ["--sysroot", root, "--file", "text", root / "usr/bin" / name, "--",
            *PROGRAMS[name][0]]


def test_it_runs(name, command, tmp_path):
    _, read, expected = PROGRAMS[name]
    output = framewalk("run", *command, cwd=tmp_path, text=False).stdout
    assert read(output) == expected


def test_its_start_is_verified(command, tmp_path):
    check_exact(one_run("verify", "--walker", "exact", "--max-steps", START,
                        *command, cwd=tmp_path), least=0.99)
