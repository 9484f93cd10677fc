"""Where samples land, with and without skid, and what they cost."""
import pytest

from support import machine
from support.machine import SOURCES, boot, boot_with
from support.oracle import disassemble

TASK = "supervisor/interrupted.c"


def by_number(log):
    return sorted(log.all("sample"), key=lambda sample: sample["n"])


def system_call_steps(arch, elf):
    """The steps at which a system call is about to be made."""
    code = disassemble(arch, elf)
    return {step for step, truth in enumerate(machine.truths(arch, elf))
            if code[truth[0]][0].startswith(("ecall", "svc"))}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("task, periods", [
    pytest.param(TASK, [1, 2, 7, 50], id="short"),
    pytest.param("demo.c", [997], id="long", marks=pytest.mark.full)])
def test_sample_n_is_step_n_times_the_period(source, task, periods, build):
    arch = SOURCES[source][0]
    elf = build(arch, task)
    truths = machine.truths(arch, elf)
    for period in periods:
        log = boot_with(source, elf, f"mode=record period={period}")
        expected = truths[period::period]
        assert log.all("sample") == [
            {"n": n, "address": truth[0], "exact_address": 1, "claimed": 1,
             "stop": "end", "chain": truth}
            for n, truth in enumerate(expected, 1)]
        totals = log.one("record")
        assert (totals["samples"], totals["lost"]) == (len(expected), 0)
        assert log.end["steps"] == len(truths)


@pytest.mark.parametrize("source", SOURCES)
def test_a_period_longer_than_one_arming(source, build):
    """Legs of 2^24 steps must add up without error."""
    arch = SOURCES[source][0]
    elf = build(arch, "supervisor/descend.c", "--cflags", "-DTURNS=20000000")
    long, short = (
        boot_with(source, elf, f"mode=record walkers=frame period={period}")
        for period in (19000019, 1000001))
    assert long.end == short.end
    assert len(long.all("sample")) >= 2
    assert ([sample["chain"] for sample in long.all("sample")]
            == [sample["chain"] for sample in short.all("sample")[18::19]])


def test_a_16_deep_timer_sample_costs_at_most_1000(arch, build):
    elf = build(arch, "supervisor/descend.c", "--cflags", "-DTURNS=1000000")
    log = boot(arch, elf, "mode=record event=timer period=1009")
    assert {len(sample["chain"]) for sample in log.all("sample")} == {16}
    # Saving and restoring the registers alone take dozens.
    assert 200 < log.one("record")["per_sample"] <= 1000


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("period, skid", [(11, 4), (3, 8), (1, 128)],
                         ids=["apart", "overlapping", "most"])
def test_the_interrupt_comes_skid_steps_late(source, period, skid, build):
    arch = SOURCES[source][0]
    elf = build(arch, TASK)
    truths = machine.truths(arch, elf)
    calls = system_call_steps(arch, elf)
    log = boot_with(source, elf, f"mode=record period={period} skid={skid}")

    latches = range(period, len(truths) - skid, period)
    valid = [calls.isdisjoint(range(step, step + skid)) for step in latches]
    assert [(sample["address"], sample["exact_address"], sample["chain"])
            for sample in log.all("sample")] == [
        (truths[step if good else step + skid][0], good, truths[step + skid])
        for step, good in zip(latches, valid)]
    totals = log.one("record")
    assert totals["invalid"] == valid.count(False) > 0
    assert totals["unfinished"] == (len(truths) - 1) // period - len(latches)


def test_a_skid_range_is_drawn_from_by_the_seed(arch, build):
    elf = build(arch, TASK)
    truths = machine.truths(arch, elf)
    first, again, other = (
        by_number(boot(arch, elf, f"mode=record period=2 skid=3-9 seed={n}"))
        for n in (5, 5, 6))
    assert first == again != other
    assert [sample["n"] for sample in first[:1000]] == list(range(1, 1001))

    sure = set()
    for sample in first:
        fits = [skid for skid in range(3, 10)
                if truths[2 * sample["n"] + skid:][:1] == [sample["chain"]]]
        assert fits, sample
        if len(fits) == 1:
            sure.update(fits)
    assert sure == set(range(3, 10))


@pytest.mark.parametrize("skid", ["8", "0-8"])
def test_skid_mode_scores_what_record_samples(arch, build, skid):
    elf = build(arch, TASK)
    truths = machine.truths(arch, elf)
    judged = boot(arch, elf, f"mode=skid skid=2,{skid} seed=3")
    for result in judged.all("skid")[3:]:
        log = boot(arch, elf, f"mode=record period=1 skid={skid} seed=3 "
                              f"skid-policy={result['policy']}")
        samples = log.all("sample")
        right = [sample["chain"][1:] == truths[sample["n"]][1:]
                 for sample in samples]
        # Only the mode `skid` latches step 0.
        assert result["samples"] == len(samples) + 1
        assert result["invalid"] == log.one("record")["invalid"]
        assert result["exact"] - sum(right) in (0, 1)
        assert result["claimed"] - sum(s["claimed"] for s in samples) in (0, 1)
        assert result["silent"] == sum(
            sample["claimed"] and not good
            for sample, good in zip(samples, right))
        assert 0 < result["cost_mean"] <= result["cost_max"]

    examples = judged.all("example")
    assert examples
    for example in examples:
        step = example["step"]
        assert example["truth"] == truths[step]
        assert example["latch"] == truths[step][0]
        assert example["interrupt"] == truths[step + example["distance"]][0]
        assert example["chain"][1:] != example["truth"][1:]
