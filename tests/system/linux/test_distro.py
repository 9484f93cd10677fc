"""Debian 13's own programs. `make test-distro` fetches them first."""
import gzip
import hashlib
import lzma
import re

import pytest

from support import manual
from support.glibc import exact_share
from support.harness import (BUILD, TASKS, binutil, framewalk, one_run,
                             walkers)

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


def lacks(arch, name):
    """The program, or a library of it, if the mirror did not have that."""
    root = BUILD / "distro" / arch
    assert root.exists()
    if not (root / "usr/bin" / name).exists():
        return name
    return next((library for library in re.findall(
        r"Shared library: \[(.*)\]",
        binutil(arch, "readelf", "-d", root / "usr/bin" / name))
        if not any((root / "usr/lib").rglob(library))), None)


def command_for(arch, name, arguments):
    root = BUILD / "distro" / arch
    return ["--sysroot", root, "--file", "text", root / "usr/bin" / name, "--",
            *arguments]


@pytest.fixture
def command(arch, name, tmp_path):
    if lacks(arch, name):
        pytest.skip(f"the mirror has no {lacks(arch, name)} for {arch}")
    (tmp_path / "text").write_bytes(TEXT)
    return command_for(arch, name, PROGRAMS[name][0])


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


SCRIPTS = TASKS / "long" / "scripts"
LONG_RUNS = {
    "lua5.4": [SCRIPTS / "work.lua"],
    "python3": ["-S", SCRIPTS / "work.py"],
    "perl": [SCRIPTS / "work.pl"],
    "sqlite3": [":memory:", f".read {SCRIPTS}/work.sql"],
    "jq": ["-n", '[range(1e5) | {a: tostring, b: sin} | tojson | fromjson'
           ' | .a |= gsub("1"; "x")] | group_by(.a) | length'],
    "bash": ["-c", "f() { local w=${1//1/x}; a[$1]=$((${#w} * 7)); }; "
             "for ((i = 0;; i++)); do f $((i % 999)); done"],
    "gzip": ["-9", "-c", "text"],
    "xz": ["-1", "-T2", "-c", "text"],
    "sort": ["-k2n", "-r", "-o", "/tmp/sorted", "text"],
    "rg": ["-j2", "-c", r"(\w+\s+){1,3}\d*(\d)7\b", "text", "text"],
    "age": ["-r", RECIPIENT, "-o", "/tmp/sealed", "text"],
    "openssl": ["genpkey", "-quiet", "-algorithm", "RSA"],
}


def test_a_billion_steps_have_no_silent_error(arch, tmp_path):
    (tmp_path / "text").write_bytes(b"".join(
        b"line %d\n" % (n * n % 1000003) for n in range(200_000)))
    steps, faults = 0, {}
    for name, arguments in LONG_RUNS.items():
        if lacks(arch, name):
            continue
        run = one_run("verify", "--walker", "exact", "--visits", 2, "--period",
                      10007, "--max-steps", 130_000_000, "--file", SCRIPTS,
                      *command_for(arch, name, arguments), cwd=tmp_path,
                      errors="replace", timeout=1200)
        exact = walkers(run)["exact"]
        print(f"{arch} {name}: {run['steps']:,} steps, {run['instructions']:,}"
              f" instructions, {exact_share(run):.3f}% exact")
        steps += run["steps"]
        if exact["silent"] or "lost_track" in run or run.get("status"):
            faults[name] = exact["sites"][:3], run.get("lost_track")
    assert faults == {}
    assert steps >= 10**9
