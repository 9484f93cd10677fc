"""A Go program: its goroutines, growing stacks, signals and threads."""
import os

import pytest

from support import manual
from support.glibc import exact_share
from support.harness import (TASKS, execute, framewalk, one_run, qemu_user,
                             walkers)

pytestmark = pytest.mark.full


@pytest.fixture(scope="session")
def program(arch, tmp_path_factory):
    elf = tmp_path_factory.mktemp("go") / "goroutines"
    execute("go", "build", "-o", elf, TASKS / "threads" / "goroutines.go",
            env={**os.environ, "GOARCH": arch, "CGO_ENABLED": "0"})
    return elf


def test_it_runs_as_under_qemu_user(arch, program):
    theirs = qemu_user(arch, program, status=5)
    ours = framewalk("run", program, status=5)
    assert (ours.stdout, ours.stderr) == (theirs.stdout, theirs.stderr) == (
        "done\n", "sum 210\nsum 820\nsum 1830\nrecovered -1\n")


def test_three_runs_give_the_same_bytes(program, tmp_path):
    results = set()
    for _ in range(3):
        done = framewalk("record", "--json", "--period", 499, "--samples",
                         tmp_path / "samples", program)
        results.add((done.stdout, (tmp_path / "samples").read_text()))
    assert len(results) == 1


def test_the_truth_holds_to_its_end(arch, program):
    run = one_run("verify", "--walker", "exact", program)
    assert (run["status"], run.get("lost_track")) == (5, None)
    assert run["threads"] > 2
    assert run["unjudged"] < 0.005 * run["steps"]
    assert walkers(run)["exact"]["silent"] == 0
    [row] = [row for row in manual.table("docs/linux.md", "Program")
             if row["Program"].startswith("Go")]
    assert exact_share(run) == manual.share(
        *manual.numbers(row[f"exact on {arch}"]), within=1)
