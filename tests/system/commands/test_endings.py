"""However a run ends, the command says so, and leaves nothing behind."""
import os
import pathlib
import signal
import subprocess
import time

import pytest

from support.harness import FRAMEWALK, framewalk, json_lines, one_run

ENDLESS = """#include <stdio.h>
int main(int argc, char **argv)
{
    for (puts("started");;)
        if (argc > 1)
            puts("again");
}
"""

FAULT = """int *volatile nowhere = (int *)8;
__attribute__((noinline)) int inner(void) { return *nowhere; }
__attribute__((noinline)) int outer(void) { return inner() + 1; }
int main(void) { return outer() + 1; }
"""


@pytest.fixture(scope="module")
def endless(arch, build, tmp_path_factory):
    path = tmp_path_factory.mktemp("endless") / "endless.c"
    path.write_text(ENDLESS)
    return build(arch, path)


@pytest.fixture
def wrapper(source):
    """Makes a shell script for --qemu."""
    def write(body):
        path = source(f"#!/bin/sh\n{body}\n", "qemu.sh")
        path.chmod(0o755)
        return path

    return write


def test_fault_has_a_cause_and_a_named_chain(arch, source):
    program = source(FAULT)
    done = framewalk("run", "--arch", arch, program, status=3)
    heading, instruction, *frames = done.stderr.splitlines()
    assert heading.startswith(f"framewalk: {arch}: the task faulted at inner+")
    assert "address 0x" in heading
    assert instruction.split()[1] in ("lw", "l", "lgf")
    assert [frame.split()[2].split("+")[0] for frame in frames] == [
        "inner", "outer", "main", "_start"]
    assert [frame.split(" at ")[1] for frame in frames[:3]] == [
        f"{program}:{line}" for line in (2, 3, 4)]

    run = one_run("verify", "--arch", arch, program, status=3)
    assert (run["result"], run["partial"]) == ("fault", True)
    assert run["fault"]["cause"] in heading
    assert (run["fault"]["function"], run["fault"]["line"]) == ("inner", 2)


def test_long_recursion_is_one_line_of_a_fault(source):
    program = source("int f(void) { return f() + 1; } int main(void) { f(); }")
    done = framewalk("run", "--arch", "s390x", "-O0", program, status=3)
    assert "stack overflow" in done.stderr
    assert done.stderr.splitlines()[4:] == [
        "  ... the same, 125 more times", "  ... and more, beyond --max-stack"]


def test_max_steps(endless, tmp_path):
    steps = tmp_path / "steps"
    run = one_run("verify", endless, "--max-steps", 500, "--steps", steps)
    assert (run["result"], run["partial"], run["steps"]) == (
        "max-steps", True, 500)
    assert [line["step"] for line in json_lines(steps)] == list(range(500))
    for command in ("verify", "record", "skid"):
        report = framewalk(command, endless, "--max-steps", 500).stdout
        assert "reached --max-steps; these results are partial" in report
    done = framewalk("run", endless, "--max-steps", 50000, status=3)
    assert done.stdout == "started\n" and "partial" in done.stderr


@pytest.mark.parametrize("command, key", [
    ("run", "steps"), ("verify", "walkers"), ("record", "samples")])
def test_timeout_reports_what_was_measured(endless, command, key):
    run = one_run(command, endless, "--timeout", 1, status=3)
    assert (run["result"], run["partial"]) == ("timeout", True)
    assert run["error"] == "timed out after 1 s"
    assert run[key]


@pytest.mark.parametrize("script, message", [
    ("QEMU | sed -u '/^fw 2 /s/=/= /'", "a record is damaged"),
    ("QEMU | sed -u '/^fw 2 /d'", "a record is missing"),
    ("QEMU | sed -u '/^fw [0-9]* end /d'", "status 0 before the log's end"),
    ("echo out of luck >&2; exit 7", "before the log's end: out of luck"),
    ("kill -KILL $$", "killed by signal 9"),
])
def test_bad_log_fails_the_run(build, source, wrapper, script, message):
    qemu = wrapper(script.replace("QEMU", 'qemu-system-s390x "$@"'))
    old = source("old", "folded")
    done = framewalk("record", build("s390x", "demo.c"), "--qemu", qemu,
                     "--folded", old, status=3)
    assert message in done.stderr and done.stdout == ""
    assert old.read_text() == "old"
    assert sorted(path.name for path in old.parent.iterdir()) == [
        "folded", "qemu.sh"]


def test_timeout_ends_a_hung_qemu(build, wrapper):
    done = framewalk("run", build("s390x", "demo.c"), "--timeout", 0.1,
                     "--qemu", wrapper("sleep 600"), status=3)
    assert "timed out after 0.1 s" in done.stderr


def processes_using(directory):
    """Those whose command line names it. A zombie's is empty."""
    found = []
    for path in pathlib.Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if os.fsencode(directory) in path.read_bytes():
                found.append(path.parent.name)
        except OSError:
            pass
    return found


@pytest.mark.parametrize("ending", [
    signal.SIGINT, signal.SIGTERM, signal.SIGKILL, signal.SIGPIPE])
def test_nothing_outlives_the_command(arch, endless, wrapper, tmp_path, ending):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    # A wrapper that does not exec: QEMU is then the command's grandchild.
    qemu = wrapper(f'qemu-system-{arch} "$@"; true')
    with subprocess.Popen(
            [FRAMEWALK, "record", endless, "--qemu", qemu, "--timeout", "60",
             "--event", "timer", "--samples", scratch / "samples", "--", "x"],
            env={**os.environ, "TMPDIR": str(scratch)}, start_new_session=True,
            stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as command:
        assert command.stderr.readline() == b"started\n"
        assert len(processes_using(scratch / "framewalk-")) == 2
        assert len(list(scratch.iterdir())) == 2
        if ending == signal.SIGPIPE:
            command.stderr.close()
        else:
            os.killpg(command.pid, ending)
        assert command.wait(60) == -ending

    # Only after SIGKILL may the files outlast the command, for a moment.
    assert ending == signal.SIGKILL or not list(scratch.iterdir())
    deadline = time.monotonic() + 30
    while processes_using(scratch) or list(scratch.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_full_disk_fails_the_command(build):
    done = framewalk("record", build("s390x", "demo.c"), "--samples",
                     "/dev/full", status=3)
    assert "cannot write /dev/full: No space left" in done.stderr
