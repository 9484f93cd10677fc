"""Threads run as under qemu-user, in one order, and each has its own truth."""
import re

import pytest

from support import manual
from support.glibc import check_exact, under_framewalk, under_qemu_user
from support.harness import framewalk, json_lines, one_run, walkers

full = pytest.mark.full


@pytest.fixture
def threaded(arch, dynamic):
    """threaded("workers.c") builds a source of tests/tasks/threads."""
    return lambda name: dynamic(arch, f"../threads/{name}", "-w")


@pytest.mark.parametrize("name, lines, status", [
    ("workers.c", 4, 7), ("waits.c", 22, 0),
    pytest.param("futures.cc", 4, 5, marks=full)])
def test_they_run_as_under_qemu_user(arch, threaded, name, lines, status):
    output, given = under_framewalk(threaded(name))
    assert (output, given) == under_qemu_user(arch, threaded(name))
    assert (output.count("\n"), given) == (lines, status)


@full
@pytest.mark.parametrize("name", ["workers.c", "futures.cc"])
def test_three_runs_give_the_same_bytes(threaded, tmp_path, name):
    results = set()
    for _ in range(3):
        done = framewalk("record", "--json", "--period", 499, "--samples",
                         tmp_path / "samples", threaded(name))
        results.add((done.stdout, done.stderr,
                     (tmp_path / "samples").read_text()))
    assert len(results) == 1
    assert {sample.get("thread", 1) for sample in json_lines(
        tmp_path / "samples")} == {1, 2, 3, 4}


def test_exact_is_right_from_a_threads_first_step(threaded):
    run = one_run("verify", "--walker", "exact", "--only", "__clone",
                  threaded("workers.c"))
    judged = run["steps"] - run["unjudged"]
    assert run["threads"] == 4
    assert walkers(run)["exact"]["claimed"] == judged > 0
    assert walkers(run)["exact"]["exact"] == judged


@full
def test_exceptions_in_threads_are_judged(threaded):
    check_exact(one_run("verify", "--walker", "exact", threaded("futures.cc")))


@full
def test_each_thread_is_judged(threaded):
    """It also has cancellation, signals, and the dlopen() of libgcc."""
    run = one_run("verify", "--walker", "exact", threaded("waits.c"))
    check_exact(run)
    assert "lost_track" not in run
    assert run["threads"] == 7
    assert run["steps"] == one_run("run", threaded("waits.c"))["steps"]


def test_a_deadlock_is_reported_with_each_chain(threaded):
    fault = one_run("run", threaded("deadlock.c"), status=3)["fault"]
    assert fault["cause"] == "deadlock"
    assert [(thread["thread"], thread["call"], thread["stop"], *re.findall(
        r"\b(main|\w+_first)\+", " ".join(thread["chain_names"])))
        for thread in fault["waiting"]] == [
            (1, "futex", "end", "main"), (2, "futex", "end", "left_first"),
            (3, "futex", "end", "right_first")]
    assert re.search(r"thread 3 waits in futex:\n(  #.*\n)+?.*right_first",
                     framewalk("run", threaded("deadlock.c"), status=3).stderr)


def test_a_days_sleep_takes_no_steps(threaded):
    """The sleeper then exits with a robust mutex locked."""
    output = framewalk("run", threaded("endings.c"), "--", "sleep").stdout
    used = re.fullmatch(r"86400 s, 8640000 ticks, (\d+) us used, Owner died\n",
                        output)
    assert 50 < int(used[1]) < 500


@full
def test_a_later_thread_can_end_the_task(threaded):
    framewalk("run", threaded("endings.c"), "--", "exit", status=9)
    error = framewalk("run", threaded("endings.c"), "--", "overflow",
                      status=3).stderr
    assert re.search(r"thread 2 of .* at descend\S+ stack overflow", error)


@full
def test_the_limit_is_refused_clearly(threaded):
    [most] = manual.figures("docs/limits.md", "| Threads | # ")
    done = framewalk("run", threaded("endings.c"), "--", "many")
    assert done.stdout == f"{most:.0f} Resource temporarily unavailable\n"
    assert f"refused more than {most:.0f} threads" in done.stderr


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=full)
                                       for n in (2, 3))])
def test_random_arguments_harm_only_their_call(threaded, seed):
    output = framewalk("run", threaded("random_waits.c"), "--", seed).stdout
    failed, calls = map(int, re.fullmatch(r"(\d+) of (\d+) failed\n",
                                          output).groups())
    assert calls / 4 < failed < calls * 9 / 10
