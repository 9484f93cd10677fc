"""record, trace and skid survive a user's walker, and report its crashes."""
import re

import pytest

from support.harness import framewalk, json_lines, one_run
from support.own_walkers import MISDEEDS, RECURSION, misbehaving

FULL = pytest.mark.full
NULL_READ = MISDEEDS["null_read"][0]


def is_odd(address):
    """Whether misbehaves.c does its misdeed there."""
    return int(address, 16) % 4 != 0


def record(elf, walker, path, *options):
    run = one_run("record", "--walker", walker, "--samples", path, *options,
                  elf)
    return run, list(json_lines(path))


def check_record(elf, walker, tmp_path, *options):
    """The same steps are sampled, with `frame`'s chain where it behaves."""
    _, expected = record(elf, "frame", tmp_path / "frame", *options)
    run, samples = record(elf, walker, tmp_path / "own", *options)
    odd = [sample for sample in expected if is_odd(sample["address"])]
    for sample in odd:
        sample.update(stop="crashed", claimed=False, chain=[sample["address"]])
    assert samples == expected
    assert 0 < run["crashed"] == len(odd) < len(samples)
    [crash] = run["crashes"]
    assert (crash["count"], crash["step"]) == (len(odd), odd[0]["step"])
    assert run["status"] == 0
    return crash


@pytest.mark.parametrize("name", [
    "one_over", *(pytest.param(name, marks=FULL) for name in [
        "null_write", "one_under", "overcounts", "no_reason", "recurses"])])
def test_record_counts_each_misdeed(arch, build, source, tmp_path, name):
    misdeed, cause = MISDEEDS[name]
    crash = check_record(build(arch, RECURSION),
                         misbehaving(source, name, misdeed), tmp_path,
                         "--period", 3, "--max-stack", 5)
    assert re.search(cause, crash["cause"])


@FULL
@pytest.mark.parametrize("isa, name", [
    ("riscv64", "sbi-pmu"), ("riscv64", "sstc"), ("riscv64", "sbi-timer"),
    ("s390x", "cpu-timer")])
def test_a_hang_moves_no_sample(build, source, tmp_path, isa, name):
    """The watchdog may be the very timer that takes the samples."""
    crash = check_record(build(isa, "demo.c"),
                         misbehaving(source, "hangs", "for (;;)"), tmp_path,
                         "--period", 2003, "--source", name)
    assert crash["cause"] == "it hung"


@FULL
def test_the_watchdog_may_expire_between_samples(arch, build, source, tmp_path):
    elf = build(arch, source("""int main(void) {
        for (volatile int i = 0; i < 20000000; i++) __asm__("nop");
    }"""))
    check_record(elf, misbehaving(source, "hangs", "for (;;)"), tmp_path,
                 "--period", 5000011, "--event", "timer")


@FULL
def test_record_retires_a_walker_that_keeps_hanging(build, source):
    run = one_run("record", "--period", 100, build("riscv64", "demo.c"),
                  "--walker", misbehaving(source, "hangs", "for (;;)"))
    assert [(crash["cause"], crash["count"]) for crash in run["crashes"]
            ] == [("it hung", 100)]
    assert run["crashed"] == 100 + run["samples"] - run["retired"] // 100


@FULL
def test_a_sample_in_a_system_call_keeps_its_supervisor_part(
        arch, build, source, tmp_path):
    run, samples = record(build(arch, "demo.c"), source(
        "#include <fwalk.h>\nenum fwalk_stop fwalk_user_walk(const struct "
        "fwalk_target *t, const struct fwalk_regs *r, struct fwalk_chain *c)"
        "{ c->entry[c->capacity] = 1; return FWALK_STOP_END; }", "over.c"),
        tmp_path / "samples", "--kernel", "--period", 50)
    inside = [sample for sample in samples if sample.get("kernel")]
    assert inside and run["crashed"] == len(samples)
    for sample in inside:
        assert sample["stop"] == "crashed" and len(sample["chain"]) >= 4
        assert sample["chain"][-2] == "0xfffffffffffffe00"


def test_trace_goes_on_after_a_crash(arch, build, source):
    elf = build(arch, "demo.c")
    walker = misbehaving(source, "faults", f"}} {{ {NULL_READ}")
    expected = one_run("trace", "--walker", "frame", elf)
    run = one_run("trace", "--walker", walker, elf)
    assert expected["crashed"] == 0 and "crashes" not in expected
    assert [(call["step"], call["stop"], call["chain"])
            for call in run["syscalls"]] == [
        (call["step"], "crashed", call["chain"][:1])
        for call in expected["syscalls"]]
    [crash] = run["crashes"]
    assert crash["count"] == run["crashed"] == run["calls"]
    assert crash["step"] == run["syscalls"][0]["step"]
    assert crash["file"].endswith("misbehaves.c")


@FULL
def test_skid_gives_a_crash_its_own_verdict(arch, build, source):
    elf = build(arch, RECURSION)
    expected = one_run("skid", "--skid", "0,8", "--walker", "frame", elf)
    run = one_run("skid", "--skid", "0,8", elf,
                  "--walker", misbehaving(source, "faults", NULL_READ))
    assert run["crashed"] == sum(row["crashed"] for row in run["results"])
    for row, well in zip(run["results"], expected["results"], strict=True):
        assert 0 < row["crashed"] < row["samples"] == well["samples"]
        assert well["exact"] - row["crashed"] <= row["exact"] <= well["exact"]
        assert row["silent"] <= well["silent"]


@FULL
@pytest.mark.parametrize("command", [
    ["record", "--period", 7], ["trace"], ["skid", "--skid", 2]])
def test_the_report_names_the_cause_and_the_task(build, source, command):
    elf = build("riscv64", RECURSION)
    walker = misbehaving(source, "faults", f"}} {{ {NULL_READ}")
    text = framewalk(*command, "--walker", walker, elf, "--task", elf).stdout
    assert len(re.findall(
        r"^faults crashed at \d+ walks? from step \d+: .*fault, in "
        r"fwalk_user_walk at .*misbehaves.c:\d+\n\d+ walks? crashed in all in "
        r"task \d", text, re.M)) == 2
    run = one_run(*command, "--walker", walker, elf, "--task", elf)
    assert run["crashed"] == 2 * run["tasks"][1]["crashed"] > 0
