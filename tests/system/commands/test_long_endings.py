"""A long run that is cut short still gives its report."""
import json
import re
import shutil
import signal
import subprocess

import pytest

from support.harness import FRAMEWALK, execute, framewalk, one_run

ENDLESS = """#include <stdio.h>
int main(void) { for (puts("started");;); }
"""


@pytest.fixture(scope="module")
def endless(build, tmp_path_factory):
    path = tmp_path_factory.mktemp("endless") / "endless.c"
    path.write_text(ENDLESS)
    return build("s390x", path)


def interfere(action, *arguments):
    """Calls `action` once the task runs. Gives the status and both outputs."""
    with subprocess.Popen([FRAMEWALK, *map(str, arguments)], text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as command:
        try:
            assert command.stderr.readline() == "started\n"
            action(command)
            return (*command.communicate(timeout=100), command.returncode)
        finally:
            command.kill()


def interrupt(command):
    command.send_signal(signal.SIGINT)


@pytest.mark.parametrize("arguments, row", [
    (["verify", "--visits", 2], "exact +100%"),
    (["skid", "--skid", 1], r"1 +[1-9]")])
def test_ctrl_c_prints_the_results_so_far(endless, arguments, row):
    report, errors, status = interfere(interrupt, *arguments, endless)
    assert (status, errors) == (-signal.SIGINT,
                                "framewalk: s390x: interrupted\n")
    assert "was stopped; these results are partial" in report
    assert re.search(f"^ *{row}", report, re.M)


def test_ctrl_c_skips_the_other_isa_and_keeps_old_files(source):
    old = source("old", "steps.riscv64")
    report, _, status = interfere(interrupt, "verify", "--json", "--steps",
                                  old.parent / "steps", source(ENDLESS))
    [run] = json.loads(report)["runs"]
    assert (run["result"], run["partial"], run["error"], status) == (
        "stopped", True, "interrupted", -signal.SIGINT)
    assert run["walkers"][-1]["exact"] == run["steps"] > 0
    assert old.read_text() == "old"
    assert len(list(old.parent.iterdir())) == 2


@pytest.mark.parametrize("option", ["--steps", "--save"])
def test_a_full_disk_stops_the_run_which_still_reports(build, option):
    run = one_run("verify", build("s390x", "demo.c"), option, "/dev/full",
                  status=3)
    assert run["error"] == "cannot write /dev/full: No space left on device"
    assert run["partial"] and 0 < run["walkers"][-1]["exact"] < 20_000


@pytest.mark.parametrize("arguments", [
    ["verify", "--visits", 1, "--steps"], ["record", "--period", 99991, "-o"]])
def test_a_lost_folder_does_not_cost_the_report(endless, tmp_path, arguments):
    folder = tmp_path / "lost"
    folder.mkdir()
    report, errors, status = interfere(
        lambda _: shutil.rmtree(folder), *arguments, folder / "file",
        "--timeout", 2, endless)
    assert status == 3 and f"cannot write {folder}" in errors
    assert "these results are partial" in report and "\n\n" in report


@pytest.mark.full
def test_a_long_run_suggests_the_options_once(endless):
    done = framewalk("skid", "--skid", 0, "--walker", "frame", "--max-steps",
                     201_000, endless)
    assert done.stderr.count("this run is long: --period 1009") == 1
    done = framewalk("verify", "--visits", 1, "--max-steps", 10**8, endless)
    assert done.stderr == "started\n"


@pytest.mark.full
@pytest.mark.long
def test_a_firmware_that_builds_a_large_table_is_not_hung(source):
    """The wrapper holds the log back, for longer than silence is allowed."""
    program = source('int main(void) { __asm__(".fill 140000, 2, 0x0700"); }')
    qemu = source('#!/bin/sh\nqemu-system-s390x "$@" |'
                  " sed -u '/^fw [0-9]* table .*name=exact/e sleep 62'\n",
                  "qemu.sh")
    execute("chmod", "+x", qemu)
    one_run("verify", "--arch", "s390x", "--tables", "target", "--walker",
            "exact", "--max-steps", 100, "--qemu", qemu, program)
