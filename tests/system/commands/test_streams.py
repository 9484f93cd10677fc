"""A task's input and output, and what shows on a terminal."""
import os
import pty
import subprocess

import pytest

from support.harness import ARCHES, FRAMEWALK, framewalk, json_lines, one_run

COPY = """#include <stdio.h>
int main(void)
{
    int c;

    puts("before");
    while ((c = getchar()) != EOF)
        putchar(c);
    fputs("after\\n", stderr);
    return 9;
}
"""


@pytest.fixture
def idle_pipe():
    reader, writer = os.pipe()
    yield reader
    os.close(reader)
    os.close(writer)


def test_every_byte_passes_on_both_isas(source):
    data = bytes(range(256)) * 300
    done = framewalk("run", source(COPY), input=data, text=False, status=9)
    assert done.stdout == (b"before\n" + data) * len(ARCHES)
    assert done.stderr == b"after\n" * len(ARCHES)


def test_reading_input_repeats_no_step(arch, source, tmp_path):
    steps = tmp_path / "steps"
    arguments = ["--arch", arch, source(COPY), "--walker", "frame"]
    done = framewalk("verify", *arguments, "--steps", steps, input="text\n")
    assert done.stderr == "before\ntext\nafter\n"
    assert "exited with status 9" in done.stdout
    run = one_run("verify", *arguments, input="text\n")
    assert [line["step"] for line in json_lines(steps)] == list(
        range(run["steps"]))


def test_input_is_awaited_only_when_the_task_reads(source):
    with subprocess.Popen(
            [FRAMEWALK, "run", "--arch", "s390x", "--timeout", "60",
             source(COPY)], text=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE) as command:
        assert command.stdout.readline() == "before\n"
        assert command.communicate("late\n")[0] == "late\n"


def test_idle_input_hangs_nothing(build, source, idle_pipe):
    done = framewalk("run", build("s390x", "demo.c"), stdin=idle_pipe)
    assert done.stdout.endswith("144\n")
    done = framewalk("run", "--arch", "s390x", source(COPY), "--timeout", 2,
                     stdin=idle_pipe, status=3)
    assert "waiting for the end of the task's input" in done.stderr


def test_progress_shows_only_on_a_terminal(source):
    arguments = ["verify", "--arch", "s390x", "--walker", "frame", "--timeout",
                 "3", source("int main(void) { for (;;); }")]
    assert framewalk(*arguments, status=3).stderr == (
        "framewalk: s390x: timed out after 3 s\n")

    ours, theirs = pty.openpty()
    subprocess.run([FRAMEWALK, *arguments], stdin=theirs, stderr=theirs,
                   stdout=subprocess.DEVNULL, timeout=60)
    shown = b""
    while not shown.endswith(b"\n"):
        shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert b" steps in " in shown
    assert shown.endswith(b"\r\033[Kframewalk: s390x: timed out after 3 s\r\n")
