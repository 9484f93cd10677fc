"""`framewalk table`, the tables that runs get from the host, and the cache."""
import concurrent.futures
import os
import pathlib
import resource
import shutil
import struct

import pytest

from support import manual
from support.harness import (BUILD, ROOT, TASKS, Symbols, binutil, execute,
                             framewalk, one_run, qemu_user)
from support.machine import boot

ORDER = {"riscv64": "<", "s390x": ">"}
PEAK_PER_BYTE = 12
OTHER = {"riscv64": "s390x", "s390x": "riscv64"}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def table():
    """table(elf, option...) gives the bytes that the command writes."""
    def build_table(elf, *options):
        return framewalk("table", elf, *options, "-o", "/dev/stdout",
                         text=False).stdout

    return build_table


def library(arch, name):
    return pathlib.Path(f"/usr/{arch}-linux-gnu/lib") / name


def fnv(data):
    value = 0xcbf29ce484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001b3 % 2**64
    return value


def test_the_header_is_as_the_manual_says(arch, build, table):
    elf = build(arch, "demo.c")
    data = table(elf)
    (magic, version, word, machine, checksum, code_hash, start, code_size,
     size) = struct.unpack_from(ORDER[arch] + "4sBBHQQQII", data)
    assert (magic, version, word) == (b"\x7fFWT", 1, 8)
    assert machine == {"riscv64": 243, "s390x": 22}[arch]
    assert size == len(data) and checksum == fnv(data[16:])
    assert code_hash == fnv(elf.read_bytes()[start - 0x10000:][:code_size])


@pytest.mark.parametrize("subject, skid", [
    ("demo", True), ("libgcc_s.so.1", False),
    pytest.param("libc.so.6", True, marks=pytest.mark.full)])
def test_host_and_target_build_the_same_bytes(arch, build, table, subject,
                                              skid):
    elf = build(arch, "demo.c") if subject == "demo" else library(arch, subject)
    builder = build(arch, "tables/build_table.c",
                    BUILD / arch / "task/libfwalk.a", "--cflags",
                    f'"-I{ROOT}/lib/fwalk"')
    done = qemu_user(arch, builder, *["map"] * skid, input=elf.read_bytes(),
                     text=False)
    assert done.stdout == table(elf, *["--skid"] * skid)


def test_memory_grows_in_step_with_the_code(arch):
    for name in ("libm.so.6", "libc.so.6"):
        run = one_run("table", library(arch, name), "-o", "/dev/null")
        # Debian 13's libc.so.6 for riscv64 needs a little over a tenth.
        assert 0 < run["size"] < run["code_bytes"] / (
            10 if manual.has_the_manuals_tools() else 9)
        assert run["peak"] < PEAK_PER_BYTE * run["code_bytes"]


def test_a_dynamic_program_walks_through_its_libraries(arch, tmp_path):
    flags = ["-O2", f"-I{ROOT}/lib/fwalk", f"-I{ROOT}/tools/bench/{arch}"]
    shared, program = tmp_path / "library.so", tmp_path / "program"
    binutil(arch, "gcc", *flags, "-shared", "-fPIC", TASKS / "tables/library.c",
            "-o", shared)
    binutil(arch, "gcc", *flags, "-pie", "-fPIE", TASKS / "glibc/modules.c",
            shared, BUILD / arch / "task/libfwalk.a", "-o", program)
    symbols = {elf.name: Symbols(arch, elf) for elf in (shared, program)}
    binutil(arch, "strip", shared)
    for elf in (program, shared, library(arch, "libc.so.6")):
        framewalk("table", elf, "-o", tmp_path / f"{elf.name}.table")

    def walk():
        uncached, cold, warm = qemu_user(
            arch, "-L", f"/usr/{arch}-linux-gnu", program,
            cwd=tmp_path).stdout.splitlines()
        assert uncached == cold == warm
        *chain, stop = warm.split()
        return [symbols[module].name(int(address, 16) - 1)
                if module in symbols else module for module, address in
                (entry.split("+") for entry in chain)], stop

    innermost = ["take_snapshot", "library_call", "compare"]
    names, stop = walk()
    assert names[:3] == innermost and set(names[3:-4]) == {"libc.so.6"}
    assert names[-4:-1] == ["main", "libc.so.6", "libc.so.6"]
    assert stop == "end"
    (tmp_path / "libc.so.6.table").unlink()
    assert walk() == (innermost, "bad-address")


def test_assembly_holds_the_same_bytes(arch, build, table, tmp_path):
    elf, source = build(arch, "demo.c"), tmp_path / "table.S"
    framewalk("table", elf, "--symbol", "mine", "-o", source)
    assert source.read_bytes() == table(elf, "--format", "asm", "--symbol",
                                        "mine")
    binutil(arch, "gcc", "-c", source, "-o", tmp_path / "table.o")
    binutil(arch, "objcopy", "-O", "binary", "-j", ".fwalk_table",
            tmp_path / "table.o", tmp_path / "table")
    assert (tmp_path / "table").read_bytes() == table(elf)
    assert binutil(arch, "nm", "-j", tmp_path / "table.o").split() == [
        "mine", "mine_end"]


def test_code_in_another_place_is_named_and_gets_a_table(arch, source,
                                                         tmp_path):
    elf, rest = tmp_path / "firmware.elf", tmp_path / "rest.elf"
    binutil(arch, "gcc", "-nostdlib", "-static", "-Wl,-Ttext=0x100000",
            "-Wl,--section-start=.in_ram=0x900000", "-o", elf, source("""
        __attribute__((section(".in_ram"))) void fast(void) {}
        void _start(void) { for (;;) fast(), fast(), fast(), fast(); }"""))
    binutil(arch, "objcopy", "--set-section-flags", ".text=alloc,readonly",
            elf, rest)
    first, second = (framewalk("table", path, "--json", "-o", tmp_path / "t")
                     for path in (elf, rest))
    assert '"0x100000"' in first.stdout and "leaves out .in_ram" in first.stderr
    assert '"0x900000"' in second.stdout and second.stderr == ""


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 2]) + data[at + 1:]


def test_a_table_for_other_code_is_refused(arch, build, table, tmp_path):
    elf, stored = build(arch, "demo.c"), tmp_path / "table"
    good = table(elf)
    patched, stripped = tmp_path / "patched", tmp_path / "stripped"
    patched.write_bytes(flip(
        elf.read_bytes(), Symbols(arch, elf).range("main")[0] - 0x10000))
    binutil(arch, "strip", elf, "-o", stripped)

    def refusal(data, program=elf, status=1):
        stored.write_bytes(data)
        return framewalk("table", program, "--check", stored,
                         status=status).stderr.split(": ")[-1].strip()

    assert refusal(good, status=0) == refusal(good, stripped, status=0) == ""
    assert refusal(good, patched) == "the table is for other code"
    assert refusal(good, build(OTHER[arch], "demo.c")) == (
        "the table is for another ISA")
    assert refusal(flip(good, 4)) == (
        "the table has another version of the format")
    for data in (b"", good[:50], good[:-8], flip(good, 0), flip(good, 1000)):
        assert refusal(data) == "the table is damaged, or is no table"


def test_bad_input_is_named_and_spoils_nothing(build, tmp_path):
    elf, output = build("s390x", "demo.c"), tmp_path / "table"
    cut, debug = tmp_path / "cut", tmp_path / "debug"
    cut.write_bytes(elf.read_bytes()[:5000])
    binutil("s390x", "objcopy", "--only-keep-debug", elf, debug)
    output.write_text("old")
    for arguments, cause in [
            ([TASKS / "demo.c"], "is not an ELF file"),
            ([cut], "is truncated"),
            ([debug], "the program has no code"),
            ([library("s390x", "crt1.o")], "neither an executable nor"),
            ([tmp_path / "absent"], "No such file"),
            ([elf, elf], "takes one ELF file"),
            ([elf, "--symbol", "x"], "--symbol needs --format asm"),
            ([elf, "--format", "asm", "--symbol", "1"], "is not a name"),
            ([elf, "--check", output], "--check builds nothing")]:
        assert cause in framewalk("table", *arguments, "-o", output,
                                  status=2).stderr
    assert output.read_text() == "old"
    assert "needs -o FILE" in framewalk("table", elf, status=2).stderr
    assert "also an input" in framewalk("table", debug, "-o",
                                        debug, status=2).stderr


@pytest.mark.parametrize("command", [
    ["verify", "--walker", "exact,cfi,code"], ["skid", "--skid", "4"]])
def test_a_run_gets_its_tables_from_the_host(arch, build, command):
    host, target = (
        one_run(*command, *where, build(arch, "hard/leaf.c"))
        for where in ([], ["--tables", "target"]))
    pairs = list(zip(host.pop("tables"), target.pop("tables"), strict=True))
    assert host == target and len(pairs) > 1
    for given, built in pairs:
        assert (given["from_host"], built["from_host"]) == (1, 0)
        assert given["instructions"] < built["instructions"] / 2


def test_the_firmware_builds_its_own_in_place_of_a_bad_one(build, table,
                                                           tmp_path):
    elf = build("riscv64", "hard/leaf.c")
    image, good = elf.read_bytes(), table(elf)
    image += bytes(-len(image) % 8)

    def from_host(data):
        tables = struct.pack("<8sQQ", b"exact", len(image), len(data)) + data
        (tmp_path / "bundle").write_bytes(
            b"FWBUNDLE" + struct.pack("<II", 1, 2) +
            struct.pack("<IIQQ", 1, 0, 64, len(image)) +
            struct.pack("<IIQQ", 4, 0, 64 + len(image), len(tables)) +
            image + tables)
        log = boot("riscv64", tmp_path / "bundle", "mode=verify walkers=exact")
        assert log.one("walker")["exact"] == log.end["steps"]
        return log.one("table")["from_host"]

    assert [from_host(data) for data in (
        good, flip(good, 200), table(build("riscv64", "demo.c")))] == [1, 0, 0]


LIBRARY = library("s390x", "libgcc_s.so.1")


def was_cached(elf, output, *options, **keywords):
    return one_run("table", elf, "-o", output, *options, **keywords)["cached"]


def test_libraries_are_cached_by_content(build, cache, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    copy = pathlib.Path(shutil.copy(LIBRARY, tmp_path / "copy"))
    assert not was_cached(LIBRARY, first)
    assert was_cached(copy, second)
    assert first.read_bytes() == second.read_bytes()
    assert not was_cached(copy, second, "--walker", "cfi")
    assert not was_cached(copy, second, "--skid")
    copy.write_bytes(flip(copy.read_bytes(), 15))
    assert not was_cached(copy, second)

    kept = set(cache.rglob("*"))
    binutil("s390x", "gcc", "-pie", "-fPIE", TASKS / "demo.c", "-o", copy)
    for program in (copy, build("s390x", "demo.c")):
        assert not was_cached(program, second)
    assert set(cache.rglob("*")) == kept


def test_a_spoilt_cache_is_mended(build, table, cache, tmp_path):
    good, output = table(LIBRARY), tmp_path / "table"
    [entry] = cache.rglob("*.table")
    stale = table(build("s390x", "demo.c"))
    for data in (b"", good[:-8], flip(good, 200), stale, None):
        entry.unlink()
        os.mkfifo(entry) if data is None else entry.write_bytes(data)
        assert not was_cached(LIBRARY, output)
        assert output.read_bytes() == entry.read_bytes() == good


def test_a_cache_that_cannot_be_written_is_passed_over(table, cache):
    def run(**options):
        done = framewalk("table", LIBRARY, "-o", "/dev/stdout", text=False,
                         **options)
        assert done.stderr.count(b"\n") == 1
        return done.stdout

    full = run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE,
                                                     (100, 100)))
    assert not list(cache.rglob("*.table"))
    shutil.rmtree(cache)
    cache.write_text("not a folder")
    assert full == run() == run(env={})


def test_runs_can_share_the_cache(table, cache):
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        tables = set(pool.map(table, [LIBRARY] * 8))
    assert tables == {path.read_bytes() for path in cache.rglob("*")
                      if path.is_file()}
    assert len(tables) == 1


def test_the_cache_is_at_home_by_default(tmp_path):
    execute("env", "XDG_CACHE_HOME=relative", f"HOME={tmp_path}",
            BUILD / "bin/framewalk", "table", LIBRARY, "-o", "/dev/null",
            cwd=tmp_path)
    assert len(list(tmp_path.glob(".cache/framewalk/tables/*/*.table"))) == 1
    assert not (tmp_path / "relative").exists()
