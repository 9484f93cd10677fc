"""Each limit of docs/limits.md: input at it works, and input past it is
refused by a message that names it. Memory and CPU time are capped throughout.
"""
import json
import os
import struct

import pytest

from support.captures import signed
from support.harness import FRAMEWALK, ROOT, execute, json_lines
from support.machine import boot

MB = 1 << 20
full = pytest.mark.full

PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((noinline)) static void descend(long depth, long bytes)
{
    volatile char *room = __builtin_alloca(bytes);

    room[0] = 1;
    if (depth)
        descend(depth - 1, bytes);
    room[0] = 0;
}

int main(int argc, char **argv)
{
    static char buffer[1 << 16];
    long count = 0, size;

    if (argc == 1)
        while ((size = read(0, buffer, sizeof(buffer))) > 0)
            count += size;
    else if (!strcmp(argv[1], "descend"))
        descend(atol(argv[2]), atol(argv[3]));
    else if (!strcmp(argv[1], "heap"))
        count = sbrk(atol(argv[2])) != (void *)-1;
    else
        for (int i = 0; i < argc; i++)
            count += strlen(argv[i]) + 1;
    printf("%ld\n", count);
}
"""

# Calls without end, which take no stack.
CALLS = ".globl main\n.type main, @function\nmain: brasl %r14, main\n"


@pytest.fixture(scope="module")
def task(build, tmp_path_factory):
    source = tmp_path_factory.mktemp("limits") / "task.c"
    source.write_text(PROGRAM)
    return lambda arch="s390x": build(arch, source)


def capped(*arguments, megabytes=4096, seconds=60, **options):
    """Most of the default's address space goes to QEMU's code cache and RAM."""
    return execute("prlimit", f"--as={megabytes * MB}", f"--cpu={seconds}",
                   FRAMEWALK, *arguments, **options)


def refused(*arguments, **options):
    """The message for what the command must refuse with no machine at all."""
    done = capped(*arguments, megabytes=400, seconds=5, status=2, **options)
    assert not done.stdout
    return done.stderr


def stated(limit):
    """The number that the manual gives for a limit."""
    manual = (ROOT / "docs" / "limits.md").read_text().splitlines()
    row = next(line for line in manual if line.startswith(f"| {limit} |"))
    return int(row.split("|")[2].split()[0].replace(",", ""))


def padded(path, elf, size):
    path.write_bytes(elf.read_bytes())
    os.truncate(path, size)
    return path


def test_elf_size(task, tmp_path):
    limit = stated("ELF file")
    for size in [limit * MB + 1, 1 << 40]:
        assert f"larger than {limit} MB" in refused(
            "verify", padded(tmp_path / "large", task(), size))
    assert f"larger than {limit} MB" in refused("verify", "/dev/zero")
    (tmp_path / "large").unlink()


@full
def test_largest_elf(arch, task, tmp_path):
    elf = padded(tmp_path / "large", task(arch), stated("ELF file") * MB)
    assert capped("run", elf, "--", "x").stdout == "8\n"


@full
def test_symbols_that_share_one_long_name(task, tmp_path):
    """Each of 100,000 names is a megabyte long: 100 GB, if all were read."""
    image = bytearray(task("riscv64").read_bytes())
    entry, _, headers = struct.unpack_from("<QQQ", image, 24)
    symtab = next(at for at in range(headers, len(image), 64)
                  if struct.unpack_from("<I", image, at + 4) == (2,))
    strtab = headers + 64 * struct.unpack_from("<I", image, symtab + 40)[0]
    for header, contents in [
            (symtab, struct.pack("<IBBHQQ", 1, 0x12, 0, 1, entry, 2) * 100_000),
            (strtab, b"\0" + b"a" * (MB - 2) + b"\0")]:
        struct.pack_into("<QQ", image, header + 24, len(image), len(contents))
        image += contents
    (tmp_path / "names").write_bytes(image)
    done = capped("record", "--json", tmp_path / "names", "--max-steps", 100,
                  seconds=5)
    assert json.loads(done.stdout)["runs"][0]["tables"][0]["size"] > 0


def test_static_data(source):
    program = source("char data[900 << 20]; int main(void) { return data[1]; }")
    done = capped("run", "--arch", "s390x", program, status=2)
    assert "does not fit in memory" in done.stderr and "are free" in done.stderr


@full
def test_stack_size(arch, task):
    limit = stated("Stack")
    capped("run", task(arch), "--", "descend", 0, limit * MB - 2048)
    done = capped("run", task(arch), "--", "descend", 0, limit * MB, status=3)
    assert "stack overflow" in done.stderr and f"{limit} MB" in done.stderr


@full
def test_heap_size(arch, task):
    limit = stated("Heap") * MB
    assert capped("run", task(arch), "--", "heap", limit).stdout == "1\n"
    assert capped("run", task(arch), "--", "heap", limit + 1).stdout == "0\n"


@full
def test_call_depth(source):
    limit = stated("Call depth")
    done = capped("verify", "--arch", "s390x", source(CALLS, "calls.S"),
                  "--json", "--walker", "frame", "--max-stack", 1, status=3,
                  timeout=1800)
    assert str(limit) in done.stderr.replace(",", "")
    # Every call up to the limit was a step, and was judged.
    [run] = json.loads(done.stdout)["runs"]
    assert limit < run["walkers"][0]["exact"] < limit + 1000


def test_max_stack(task, tmp_path):
    limit = stated("`--max-stack`")
    assert f"to {limit}" in refused("record", task(), "--max-stack", limit + 1)
    capped("record", task(), "--max-stack", limit, "--period", 10_000,
           "--samples", tmp_path / "samples", "--", "descend", 2 * limit, 8)
    assert max((len(sample["chain"]), sample["stop"]) for sample in
               json_lines(tmp_path / "samples")) == (limit, "full")


def test_tasks(task):
    limit = stated("Tasks")
    more = ["--task", task()] * limit
    assert f"{limit} tasks" in refused("run", task(), *more)


@full
def test_most_tasks(arch, task):
    limit = stated("Tasks")
    done = capped("run", task(arch), *["--task", task(arch)] * (limit - 1))
    assert done.stdout == "0\n" * limit


def arguments(size):
    """Words that take `size` bytes, with their zero bytes and "task.elf"."""
    size -= len("task.elf") + 1
    return ["x" * (min(100_000, size - at) - 1)
            for at in range(0, size, 100_000)]


@full
def test_argument_length(arch, task):
    limit = stated("Arguments")
    done = capped("run", task(arch), "--", *arguments(limit * MB))
    assert done.stdout == f"{limit * MB}\n"
    done = capped("run", task(arch), "--", *arguments(limit * MB + 1), status=2)
    assert f"longer than {limit} MB" in done.stderr


@full
def test_input_size(task, tmp_path):
    limit = stated("Input")
    with open(tmp_path / "input", "w+") as file:
        file.truncate(limit * MB)
        assert capped("run", task(), stdin=file).stdout == f"{limit * MB}\n"
    with open("/dev/zero") as file:
        done = capped("run", task(), stdin=file, status=2)
    assert f"larger than {limit} MB" in done.stderr


@full
def test_boot_argument_length(task):
    limit = stated("Boot arguments")
    line = "mode=run" + " " * (limit - len("mode=runseed=1")) + "seed=1"
    assert boot("riscv64", task("riscv64"), line).output() == "0\n"
    log = boot("riscv64", task("riscv64"), line + "1", result="error")
    assert f"longer than {limit} characters" in log.one("error")["text"]


def test_skids(task):
    limit, count = stated("Skid"), stated("Skids in one run")
    skids = ",".join(str(limit - i) for i in range(count))
    assert f"to {limit}" in refused("skid", task(), "--skid", limit + 1)
    assert f"{count}" in refused("skid", task(), "--skid", f"0,{skids}")
    done = capped("skid", task(), "--skid", skids, "--json", "--max-steps",
                  limit + 2)
    results = json.loads(done.stdout)["runs"][0]["results"]
    assert len({each["skid"] for each in results if each["samples"]}) == count


def test_text_between_records(task, tmp_path):
    limit = stated("Text between two records")
    assert f"more than {limit} MB" in refused("decode", "/dev/zero")
    first, last = signed(["log format=1 mode=run",
                          "end result=exited status=5"]).splitlines(True)
    with open(tmp_path / "log", "w") as file:
        file.write(first)
        file.seek(limit * MB)
        file.write(last)
    capped("decode", tmp_path / "log", "--elf", task(), status=5)
