"""Machines without QEMU's conveniences: no icount, no semihosting, Hercules."""
import json
import os

import pytest

from support import machine
from support.harness import Symbols, framewalk, one_run

BOARDS = {
    "virt": ("riscv64", ["--no-icount"]),
    "sifive_u": ("riscv64", ["--no-icount", "--machine", "sifive_u"]),
    "spike": ("riscv64", ["--no-icount", "--machine", "spike"]),
    "s390-ccw-virtio": ("s390x", ["--no-icount"]),
    "hercules": ("s390x", ["--machine", "hercules"]),
}

ECHO = r"""
    #include <unistd.h>

    int main(int argc, char **argv)
    {
        static char bytes[20000];
        long size = read(0, bytes, sizeof(bytes));

        write(1, bytes, size);
        while (argc > 1)
            ;
        return 42;
    }"""


@pytest.fixture(scope="session")
def echo(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "echo.c"
    path.write_text(ECHO)
    return path


@pytest.mark.parametrize("board", BOARDS)
def test_every_byte_and_the_status_come_through(board, build, echo, tmp_path):
    """The lines are long, and full of what a console might take for its own."""
    arch, options = BOARDS[board]
    data = bytes(range(256)) + b"\\" * 3000 + b"HHC" * 2000 + b"\n.q\n"
    scratch = tmp_path / 'a "b", #c $(d)'
    scratch.mkdir()
    done = framewalk("run", "-v", *options, build(arch, echo), input=data,
                     text=False, status=42,
                     env={**os.environ, "TMPDIR": str(scratch)})
    assert done.stdout == data
    assert b"icount" not in done.stderr.replace(bytes(tmp_path), b"")
    assert b"semihosting" not in done.stderr
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("board", ["spike", "hercules"])
def test_a_short_period_does_not_starve_the_task(board, build):
    arch, options = BOARDS[board]
    elf = build(arch, "supervisor/descend.c", "--cflags", "-DTURNS=300000")
    run = one_run("record", *options, elf, "--period", 1, "--walker", "frame",
                  "--timeout", 200)
    assert (run["result"], run["unit"]) == ("exited", "nanoseconds")
    assert not run["source_exact"]


@pytest.mark.full
@pytest.mark.parametrize("board", BOARDS)
def test_a_time_out_keeps_the_samples(board, build, echo, tmp_path):
    arch, options = BOARDS[board]
    elf, samples = build(arch, echo), tmp_path / "samples"
    for seconds in 1, 4, 16:  # a busy host may not get as far as a sample
        run = one_run("record", *options, elf, "--walker", "frame",
                      "--timeout", seconds, "--samples", samples, "--", "spin",
                      status=3)
        if run.get("samples", 0) > 10:
            break
    assert run["result"] == "timeout"
    last = json.loads(samples.read_text().splitlines()[-1])
    assert Symbols(arch, elf).names(last["chain"])[0] == "main"


def test_a_cpu_without_an_fpu_verifies_integer_code(build):
    elf = build("riscv64", "supervisor/interrupted.c")
    run = one_run("verify", elf, "--no-icount", "--cpu",
                  machine.cpu_without_fpu(), "--walker", "frame")
    assert (run["result"], run["status"]) == ("exited", 0)


@pytest.mark.parametrize("options, status, words", [
    (["--cpu", "z14"], 2, "Hercules has none"),
    (["--qemu", "no-such-hercules"], 2, "cannot run no-such-hercules"),
    (["--qemu", "false"], 3, "Hercules exited with status 1"),
])
def test_hercules_is_refused_with_the_reason(options, status, words, build,
                                             echo):
    done = framewalk("run", "--machine", "hercules", *options,
                     build("s390x", echo), status=status)
    assert words in done.stderr
