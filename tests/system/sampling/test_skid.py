"""How right the three skid policies are, with every step as a latch point."""
import collections

import pytest

from support import manual
from support.accuracy import WITHOUT_LINKS, Trace
from support.harness import (ARCHES, Symbols, framewalk, gcc_version,
                             json_lines, one_run)

PAGE = "docs/skid.md"
FULL = pytest.mark.full
MILLICODE = ["-Os", "--cflags", "-msave-restore -fomit-frame-pointer"]
BUILT_WITH = {"GCC": [], "Clang": ["--cc", "clang"], "Millicode": MILLICODE}


def percent(row, key):
    return 100 * row[key] / row["samples"]


def scores(elf, skids, *options):
    """The results by skid and policy, after the checks that always hold."""
    run = one_run("skid", "--skid", skids, *options, elf, timeout=900)
    assert len(run["results"]) == 3 * len(skids.split(","))
    for row in run["results"]:
        assert row["samples"] > 100 and row["silent"] == 0
        if row["skid"] == 0:
            assert row["exact"] == row["samples"]
        if row["policy"] != "corrected":
            assert row["claimed"] == 0
        if row["skid"] == 8 and row["policy"] == "corrected":
            assert row["cost_mean"] <= 3000 and row["cost_max"] <= 25000
    return {(str(row["skid"]), row["policy"]): row for row in run["results"]}


def check_demo(arch, build, skids):
    def published(cell):
        return manual.numbers(cell)[ARCHES.index(arch)]

    results = scores(build(arch, "demo.c"), skids)
    shares = {row["Skid"]: row for row in manual.table(PAGE, "Claimed")}
    costs = {row["Bound"]: row for row in manual.table(PAGE, "Most")}
    for (skid, policy), row in results.items():
        # The C library's start is part of the run, and changes now and then.
        assert percent(row, "exact") == manual.share(
            published(shares[skid][policy]), 0.15), (skid, policy)
        if policy == "interrupt":
            assert row["at_interrupt"] == row["samples"]
        if policy != "corrected":
            continue
        assert percent(row, "claimed") == manual.share(
            published(shares[skid]["Claimed"]), 0.15), skid
        if skid in costs:
            cost = costs[skid]
            assert row["cost_mean"] == manual.cost(published(cost["Mean"]))
            assert row["cost_max"] == manual.cost(published(cost["Most"]))
            assert [row["budget"]] == manual.numbers(cost["Budget"])
            assert percent(row, "over_budget") == manual.share(
                published(cost["Samples over it, %"]), 0.15)
    return results


def test_the_demo(arch, build):
    """The README's figures. Those of Linux's fix depend on the compiler."""
    results = check_demo(arch, build, "0,8")
    least, most, corrected = manual.figures(
        "README.md", "in # to #% of the demo's samples, and framewalk's "
        "`corrected` policy in over #%")
    assert percent(results["8", "corrected"], "exact") > corrected >= 99
    assert gcc_version(arch) != 12 or (
        least <= round(percent(results["8", "interrupt"], "exact")) <= most)


@FULL
def test_the_demo_at_other_skids(arch, build):
    check_demo(arch, build, "1,2,4,16,32,0-4,0-8,0-16")


def published_programs():
    for row in manual.table(PAGE, "Built with"):
        for index, share in enumerate(manual.numbers(row["corrected at 8"])):
            yield pytest.param(
                ARCHES[index], row["Program"], row["Built with"], share,
                manual.numbers(row["Mean cost"])[index],
                marks=[] if row["Program"] == "millicode.c" else [FULL],
                id=f"{ARCHES[index]}-{row['Program']}-{row['Built with']}")


@pytest.mark.parametrize("isa, task, way, share, cost", published_programs())
def test_other_programs(build, isa, task, way, share, cost):
    row = scores(build(isa, task, *BUILT_WITH[way]), "8")["8", "corrected"]
    assert percent(row, "exact") == manual.share(share, 0.15)
    assert percent(row, "exact") >= (98 if way == "Millicode" else 95)
    assert row["cost_mean"] == manual.cost(cost)


@FULL
@pytest.mark.parametrize("task", ["calls.c", "varied/control.c"])
def test_long_skids_without_frame_pointers(arch, build, task):
    results = scores(build(arch, task, "--cflags", WITHOUT_LINKS[arch]),
                     "0-8,16", "--max-steps", 20000)
    for skid in ("0-8", "16"):
        assert percent(results[skid, "corrected"], "exact") >= 85


@pytest.mark.parametrize("task", [
    "hard/inline_switch.c", pytest.param("varied/escapes.c", marks=FULL)])
def test_nothing_is_claimed_across_a_change_of_stack(arch, build, task):
    results = scores(build(arch, task), "8,0-32", "--max-steps", 10000)
    assert percent(results["8", "corrected"], "claimed") > 60


def record(elf, policy, skid, path, *options):
    one_run("record", "--period", 1, "--event", "timer", "--skid", skid,
            "--skid-policy", policy, "--samples", path, *options, elf)
    return list(json_lines(path))


def test_the_budget_bounds_the_cost(arch, build):
    """A budget of 1 leaves what is not counted: the walk, and its copy."""
    def corrected(budget):
        return scores(build(arch, "calls.c"), "24", "--max-steps", 1500,
                      "--skid-budget", budget)["24", "corrected"]

    least, some, free = corrected(1), corrected(6000), corrected(0)
    assert some["cost_max"] <= least["cost_max"] + 6000 < free["cost_max"]
    assert least["over_budget"] > some["over_budget"] > free["over_budget"] == 0
    assert least["exact"] < some["exact"] < free["exact"]


@FULL
def test_past_the_budget_the_answer_is_that_of_linux(arch, build, tmp_path):
    elf, path = build(arch, "two_callers.c"), tmp_path / "samples"
    short = ["--max-steps", 2000]
    linux = record(elf, "interrupt", 8, path, *short)
    free = record(elf, "corrected", 8, path, *short, "--skid-budget", 0)
    poor = record(elf, "corrected", 8, path, *short, "--skid-budget", 1)
    over = [index for index, sample in enumerate(poor) if sample != free[index]]
    assert all(poor[index] == linux[index] for index in over)
    options = ["record", "--period", 1, "--event", "timer", "--skid", 8,
               "--skid-policy", "corrected", "--skid-budget", 1, *short, elf]
    assert 0 < one_run(*options)["over_budget"] == len(over) < len(poor)
    assert f", {len(over):,} over the budget" in framewalk(*options).stdout


def test_only_corrected_has_a_budget():
    done = framewalk("record", "--skid", 8, "--skid-budget", 5, "a.c", status=2)
    assert "--skid-budget needs --skid-policy corrected" in done.stderr


@FULL
def test_the_size_of_the_map(arch, build, tmp_path):
    plain, mapped = (one_run("table", build(arch, "demo.c"), *options,
                             "-o", tmp_path / "table")
                     for options in ([], ["--skid"]))
    published = manual.figures(PAGE, "map takes # / # bytes for each byte")
    ratio = (mapped["size"] - plain["size"]) / plain["code_bytes"]
    assert ratio == manual.cost(published[ARCHES.index(arch)])


@FULL
def test_mixed_invents_chains(arch, build, tmp_path):
    """It claims nothing, but its walker ends cleanly on calls never made."""
    elf = build(arch, "two_callers.c")
    ever = {tuple(step.truth) for step in Trace(arch, elf, tmp_path).steps}
    for policy, invents in [("mixed", True), ("interrupt", False)]:
        whole = {tuple(int(entry, 16) for entry in sample["chain"])
                 for sample in record(elf, policy, 4, tmp_path / policy)
                 if sample["stop"] == "end"}
        assert bool(whole - ever) == invents


@pytest.mark.parametrize("skid", ["8", "0-8"])
def test_a_leaf_is_charged_to_the_right_callers(arch, build, tmp_path, skid):
    elf = build(arch, "two_callers.c")
    symbols = Symbols(arch, elf)

    def share_of_often(policy, skid):
        callers = collections.Counter(
            tuple(symbols.names(sample["chain"])[1:2])
            for sample in record(elf, policy, skid, tmp_path / policy)
            if symbols.name(sample["address"]) == "leaf")
        return callers["often", ] / sum(callers.values())

    assert share_of_often("interrupt", 0) == 0.75
    assert share_of_often("corrected", skid) == pytest.approx(0.75, abs=0.02)
    assert share_of_often("interrupt", skid) < (
        0.5 if gcc_version(arch) < 14 else 0.55)  # its leaves are longer
