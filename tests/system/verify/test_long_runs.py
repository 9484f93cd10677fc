"""--visits and --period judge fewer steps, each just as a full run does."""
import json
import math
import re

import pytest

from support import corpus
from support.glibc import build_dynamic, build_library, build_static
from support.harness import (BUILD, TASKS, binutil, framewalk, one_run,
                             walkers)
from support.partial import Run, check_partial_runs

full = pytest.mark.full


@pytest.fixture(scope="session")
def hot(arch, tmp_path_factory):
    return build_static(arch, "../long/hot.c", tmp_path_factory.mktemp("hot"))


def test_the_suite(arch, tmp_path):
    check_partial_runs(tmp_path, "--arch", arch)


@full
def test_what_is_unusual_in_hot_code(hot, tmp_path):
    check_partial_runs(tmp_path, hot, reuses_addresses=True)


def test_a_long_run_computes_and_counts_as_a_free_one(hot):
    """Its recursion is deeper than the copy's list of calls."""
    free = framewalk("run", "--json", hot, "--", 50)
    done = framewalk("verify", "--json", "--visits", 1, "--period", 1009,
                     "--walker", "exact", hot, "--", 50)
    assert done.stderr == free.stderr
    [run], [free_run] = (json.loads(one.stdout)["runs"] for one in (done, free))
    assert run["steps"] == free_run["steps"] > 300_000
    assert walkers(run)["exact"]["silent"] == 0


@full
def test_threads(arch, tmp_path):
    elf = build_static(arch, "../threads/workers.c", tmp_path, "-w")
    full_run = check_partial_runs(tmp_path, "--max-steps", 70_000, elf)
    assert full_run.run["threads"] == 4


@full
@pytest.mark.long
@pytest.mark.parametrize("name", [
    "hello.c", "../threads/workers.c", "../threads/waits.c"])
def test_dynamic_and_threaded_programs(arch, name, tmp_path):
    check_partial_runs(tmp_path,
                       build_dynamic(arch, name, tmp_path / "task", "-w"))


@full
@pytest.mark.long
@pytest.mark.parametrize("name", ["throws.cc", "../threads/futures.cc"])
def test_exceptions(arch, name, tmp_path):
    """Loading libstdc++ would take millions of steps, so it is linked in.

    On riscv64 a position in uw_init_context_1 differs: see docs/skipping.md.
    """
    check_partial_runs(tmp_path, build_dynamic(
        arch, name, tmp_path / "task", "-static-libstdc++", "-static-libgcc"),
        positions=arch != "riscv64")


@full
@pytest.mark.long
def test_libraries_that_come_and_go(arch, tmp_path):
    plugins = [build_library(arch, "plugin.c", tmp_path / f"{frame}.so",
                             f"-DFRAME={frame}") for frame in (16, 200)]
    check_partial_runs(
        tmp_path, build_dynamic(arch, "opener.c", tmp_path / "opener"),
        "--file", plugins[0], "--file", plugins[1], "--", *plugins, plugins[0],
        reuses_addresses=True)


@full
@pytest.mark.long
def test_duktape(arch, build, tmp_path):
    elf = build(arch, "corpus/duktape_main.c", f"{corpus.DUKTAPE}/duktape.c",
                "-O2", "--cflags", f"-I{corpus.DUKTAPE} -w -g0")
    run = check_partial_runs(tmp_path, elf,
                             stdin=TASKS / "corpus" / "script.js")
    assert run.output == corpus.SCRIPT_VALUE


@full
@pytest.mark.parametrize("arch, options", [
    ("riscv64", ["--stepper", "breakpoint"]),
    ("riscv64", ["--source", "sbi-pmu"]),
    ("s390x", ["--machine", "hercules"])])
def test_every_way_of_stepping_skips_alike(arch, options, tmp_path):
    common = ["--arch", arch, "--visits", 1, "--period", 211]
    assert (Run(tmp_path, *common, *options).lines
            == Run(tmp_path, *common).lines)


@full
def test_each_task_has_its_own_visits(arch, build, tmp_path):
    demo = build(arch, "demo.c")
    alone = Run(tmp_path, "--visits", 1, demo)
    both = Run(tmp_path, "--visits", 1, demo, "--task", demo)
    for task in 0, 1:
        assert [{key: line[key] for key in line if key != "task"}
                for line in both.lines if line["task"] == task] == alone.lines
    assert both.run["visits"] == 1
    assert both.run["instructions"] == 2 * alone.run["instructions"]


@full
def test_only_and_the_two_options_combine(tmp_path):
    common = ["--arch", "s390x", "--only", "calls"]
    only = Run(tmp_path, *common)
    visits, period, both = (
        Run(tmp_path, *common, *options) for options in (
            ["--visits", 1], ["--period", 7], ["--visits", 1, "--period", 7]))
    assert period.lines == [line for line in only.lines
                            if line["step"] % 7 == 0]
    assert both.lines == [line for line in only.lines
                          if line["step"] % 7 == 0 or line in visits.lines]
    assert visits.run["instructions"] == only.run["instructions"]
    # The shares leave out the steps that only --visits chose.
    assert (walkers(both.run)["frame"]["share"]
            == walkers(period.run)["frame"]["share"])
    assert "share" not in walkers(visits.run)["frame"]


def test_shares_have_their_error():
    arguments = ["--arch", "s390x", "--walker", "frame", "--visits", 1,
                 "--period", 101]
    run = one_run("verify", *arguments)
    share = walkers(run)["frame"]["share"]
    count, part = share["steps"], share["exact"] / share["steps"]
    assert 0.1 < part < 0.9
    # From the far end of the interval, the share is 1.96 deviations away.
    end = part + math.copysign(share["error"], 0.5 - part)
    assert share["error"] == pytest.approx(
        1.96 * math.sqrt(end * (1 - end) / count))

    report = framewalk("verify", *arguments).stdout
    assert f"{run['skipped']:,} left out by --visits 1 --period 101" in report
    shown = re.search(rf"from the {count} steps that --period chose.*\n\n.*\n"
                      r"frame +(\S+)% +\+-(\S+)%", report)
    assert float(shown[1]) == pytest.approx(100 * part, abs=0.1)
    assert float(shown[2]) == pytest.approx(100 * share["error"], abs=0.01)


@full
def test_instructions_are_counted_as_objdump_does(arch):
    arguments = ["--arch", arch, "--walker", "frame", "--visits", 1]
    run = one_run("verify", *arguments)
    modules = run["module_instructions"]
    assert sum(one["judged"] for one in modules.values()) == run["instructions"]
    [name] = set(modules) - {"[vdso]"}
    listed = re.findall(r"^ +\w+:\t[^\t]*\t", binutil(
        arch, "objdump", "-d", BUILD / arch / "suite.elf"), re.M)
    assert modules[name]["all"] == pytest.approx(len(listed), rel=0.01)
    assert re.search(
        rf"{name} +{modules[name]['judged']:,} +{modules[name]['all']:,} ",
        framewalk("verify", *arguments).stdout)


def test_a_baseline_must_have_judged_the_same_steps(tmp_path):
    saved = tmp_path / "saved.json"
    common = ["verify", "--arch", "s390x", "--max-steps", 2000]
    saved.write_text(framewalk(*common, "--visits", 2, "--json").stdout)
    framewalk(*common, "--visits", 2, "--baseline", saved)
    for options in [], ["--visits", 3], ["--visits", 2, "--period", 9]:
        assert "was made with --visits 2, and this run" in framewalk(
            *common, *options, "--baseline", saved, status=2).stderr


def test_skid_latches_each_nth_step(arch, build, tmp_path):
    """`interrupt` is right just where the callers have stayed the same."""
    common = ["--max-steps", 4000, build(arch, "demo.c")]
    truths = [line["truth"] for line in Run(tmp_path, *common).lines]
    run = one_run("skid", "--period", 47, "--skid", "0,9", *common)
    assert run["modules"][0]["steps"] == 4000
    for result in run["results"]:
        latches = range(0, 4000 - result["skid"], 47)
        assert (result["period"], result["samples"]) == (47, len(latches))
        assert all(example["truth"] == truths[example["step"]]
                   for example in result["examples"])
        if result["policy"] == "interrupt":
            assert result["exact"] == sum(
                truths[n][1:] == truths[n + result["skid"]][1:]
                for n in latches)


@full
def test_a_recording_keeps_the_choice_of_steps(arch, tmp_path):
    path = tmp_path / "recording"
    live = one_run("verify", "--arch", arch, "--visits", 1, "--period", 101,
                   "--save", path)
    replayed = one_run("replay", path)
    for key in "visits", "period", "skipped", "instructions", "walkers":
        assert replayed[key] == live[key]
