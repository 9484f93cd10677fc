"""explain skips most steps on its way to a late one."""
import re
import shlex

import pytest

from support.harness import execute, framewalk, one_run

SAVES = {"return-address", "link", "saved-register"}


def saves(step):
    return [slot for slot in step["slots"]
            if slot["kind"] in SAVES and slot["live"]]


@pytest.mark.full
def test_it_shows_the_saves_that_it_has_skipped(arch, build):
    """On the way to a place, so early a step is reached without skipping."""
    task = [build(arch, "long/late.c"), "--", 23000]
    stepped = one_run("explain", "--at", "arrive", "--hit", 10, *task)
    assert 200_000 < stepped["step"] < 500_000
    skipped = one_run("explain", "--step", stepped["step"], *task)
    assert {slot["kind"] for slot in saves(stepped)} == SAVES
    assert saves(skipped) == saves(stepped)
    for key in "registers", "frames", "truth", "position", "modules":
        assert skipped[key] == stepped[key]
    assert ([walker["chain"] for walker in skipped["walkers"]]
            == [walker["chain"] for walker in stepped["walkers"]])
    assert [slot["value"] for slot in skipped["slots"] if slot["live"]
            and "mine = 2222" in slot["label"]] == [hex(2222)]


def test_a_command_from_a_long_run_works(build):
    report = framewalk("verify", "--walker", "frame", "--period", 30_000_001,
                       "--sites", 9, "--max-steps", 31_000_000,
                       build("s390x", "long/late.c", "--cflags",
                             "-mno-backchain"), "--", 10**8).stdout
    site, command = re.search(
        r"  (\S+): 1 step.* at step 30,000,001(?:.*\n)*?    (\S+ explain .*)",
        report).groups()
    shown = execute(*shlex.split(command)).stdout
    assert "step 30000001" in shown and site in shown
