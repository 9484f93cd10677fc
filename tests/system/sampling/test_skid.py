"""How right the three skid policies are, with every step as a latch point."""
import collections

import pytest

from support.accuracy import WITHOUT_LINKS, Trace
from support.harness import COMPILERS, Symbols, gcc_version, json_lines, one_run

# The least share of exact samples for `corrected`, by the bound on the skid.
TARGETS = {4: 0.95, 8: 0.90, 16: 0.75}
SKIDS = "0,4,8,16,0-4,0-8,0-16"
FULL = pytest.mark.full


def check_policies(elf, skids):
    run = one_run("skid", "--skid", skids, elf, timeout=900)
    assert len(run["results"]) == 3 * len(skids.split(","))
    for row in run["results"]:
        bound, samples = int(str(row["skid"]).split("-")[-1]), row["samples"]
        assert samples > 1000
        if bound == 0:
            assert row["exact"] == samples
        if row["policy"] == "interrupt":
            assert row["at_interrupt"] == samples
        if row["policy"] != "corrected":
            assert row["claimed"] == 0
            assert bound == 0 or row["exact"] < samples
            continue
        summary = {key: row[key] for key in row if key != "examples"}
        assert row["exact"] >= TARGETS.get(bound, 0) * samples, summary
        assert row["silent"] <= 0.001 * samples, summary
        assert bound != 8 or row["claimed"] >= 0.80 * samples, summary
    return {(row["skid"], row["policy"]): 100 * row["exact"] / row["samples"]
            for row in run["results"]}


def test_the_demo(arch, build):
    """The README's figures. Those of Linux's fix depend on the compiler."""
    scores = check_policies(build(arch, "demo.c"), "0,4,8")
    assert scores[8, "corrected"] > 99
    assert gcc_version(arch) != 12 or 55 <= round(scores[8, "interrupt"]) <= 63


@FULL
@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize("task", ["demo.c", "varied/control.c", "calls.c"])
def test_call_heavy_programs(arch, build, cc, task):
    check_policies(build(arch, task, "--cc", cc), SKIDS)


@FULL
def test_the_default_skids(arch, build):
    check_policies(build(arch, "demo.c"), "0,1,2,32")


def test_without_frame_pointers(arch, build):
    elf = build(arch, "calls.c", "--cflags", WITHOUT_LINKS[arch])
    check_policies(elf, "8,0-8")


def record(elf, policy, skid, path):
    one_run("record", "--period", 1, "--event", "timer", "--skid", skid,
            "--skid-policy", policy, "--samples", path, elf)
    return list(json_lines(path))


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
