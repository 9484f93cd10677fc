"""Every bring-up check fails when what it checks is broken, and then alone.

tests/bringup puts faulty hardware under the checks.
"""
import fnmatch
import functools

import pytest

from support.bringup import boot, defects
from support.harness import framewalk, qemu_version

pytestmark = pytest.mark.full

# For each fault, the checks that fail, and no other does. Where the injection
# itself disturbs other checks, a filter follows the fault's name.
COMMON = {
    "syscall-pc": "user/entry",
    "imprecise skip=per": "user/privilege trap/* memory/read-only "
                          "memory/no-execute memory/supervisor memory/resume",
    "no-privilege skip=per": "user/privilege memory/supervisor",
    "no-protection": "memory/read-only memory/no-execute",
    "stale-mapping": "memory/resume",
    "aliased-hole skip=fetch": "trap/load trap/store memory/fix-up",
    "clock-jitters": "*/monotonic",
    "timer-dead": "*/fires",
    "timer-early": "*/never-early",
    "timer-on-equal": "*/past",
    "unmaskable skip=withdraw": "*/mask",
    "lossy": "*/never-early pmu/rearm pmu/lost-overflow registers/* skid/* "
             "chains/*",
    "clobber-general": "registers/*",
    "mixed-sample": "chains/*",
    "cpu-dead cpus=3": "cpu/start",
}
FAULTS = {
    "riscv64": COMMON | {
        "sum-stuck-on": "memory/closed",
        "sum-stuck-off": "memory/copy memory/fix-up",
        "timer-no-cancel": "*/once */cancel */withdraw pmu/firmware",
        "timer-set-twice": "pmu/firmware",
        "clobber-float filter=registers": "registers/float",
        "clobber-vector filter=registers": "registers/vector",
        "shared-csr": "pmu/discovery",
        "counter-traps filter=discovery,pmu/start,timer": "pmu/start",
        "one-error-code": "pmu/errors/*",
        "no-start filter=pmu/start": "pmu/start",
        "no-stop filter=stopped-silent": "pmu/stopped-silent",
        "no-initial-value": "pmu/initial-value",
        "one-at-a-time skip=shared-deadline": "pmu/two-counters",
        "overflow-dead": "pmu/overflow/*",
        "scountovf-shifted skip=shared-deadline": "pmu/scountovf",
        "sip-race": "pmu/lost-overflow",
    },
    "s390x": COMMON | {
        "supervisor-untranslated": "memory/copy memory/fix-up",
        "timer-no-cancel skip=once": "*/cancel */withdraw",
        "timer-reloads filter=once": "*/once",
        "clobber-float": "registers/float registers/vector",
        "clobber-access": "registers/access",
        "clobber-vector": "registers/float registers/vector",
        "per-dead": "per/*",
        "per-no-area filter=per/fetch,per/store": "per/*",
        "false-facilities": "measurement/*",
    },
}
OPTIONS = {"riscv64": ["-cpu", "rv64,sscofpmf=true,v=true,vext_spec=v1.0"],
           "s390x": []}


@functools.lru_cache
def with_fault(arch, arguments):
    cpus = ["-smp", "3"] if "cpus=" in arguments else []
    return boot(arch, f"quick=1 fault={arguments}", *OPTIONS[arch], *cpus,
                firmware="faulty")


def needs_overflow(arch):
    """The checks that cannot run on a QEMU whose counters never interrupt."""
    return {check.name for check in with_fault(arch, "none").checks
            if check.result == "skipped" and check.reason.startswith("needs")}


def test_without_a_fault_nothing_fails(arch):
    assert with_fault(arch, "none").names("failed") == set()


def test_each_fault_fails_its_own_checks_and_the_rest_still_run(arch):
    for arguments, patterns in FAULTS[arch].items():
        tap = with_fault(arch, arguments)
        expected = {check.name for check in tap.checks
                    if any(fnmatch.fnmatch(check.name, pattern)
                           for pattern in patterns.split())}
        assert tap.names("failed") == (
            expected - defects(arch) - needs_overflow(arch)), arguments


def test_every_check_has_been_seen_to_fail(arch):
    seen = with_fault(arch, "none").names("known")
    for arguments in FAULTS[arch]:
        seen |= with_fault(arch, arguments).names("failed")
    listed = set(framewalk("bringup", "--list", "--arch", arch).stdout.split())
    if qemu_version() == 7:
        assert seen == listed
    else:  # it has mended defects of 7.2 for which there is no fault here
        assert all(name.startswith(("pmu/", "skid/pmu", "chains/pmu"))
                   for name in listed - seen)


def test_a_trap_is_the_failure_of_its_check():
    tap = with_fault("riscv64",
                     "counter-traps filter=discovery,pmu/start,timer")
    assert tap["pmu/start"].details["seen"].startswith("breakpoint")


def test_a_slow_clock_is_still_checked():
    tap = with_fault("riscv64", "slow-clock filter=timer/sstc")
    assert {check.result for check in tap.checks} == {"passed"}


def test_a_deadline_that_passes_while_arming_is_no_skid_of_zero():
    check = with_fault("riscv64", "slow-arming filter=skid/sstc")["skid/sstc"]
    assert check.reason == "each deadline passed before user code ran"


def test_checks_that_need_a_lost_interrupt_say_so():
    tap = with_fault("riscv64", "timer-dead")
    assert tap["chains/sstc"].reason == "needs timer/sstc/fires"
    assert tap["pmu/discovery"].result == "passed"


def test_the_cpu_after_a_dead_one_is_checked(arch):
    tap = with_fault(arch, "cpu-dead cpus=3")
    assert [check.result for check in tap.checks if check.name == "user/entry"
            ] == ["passed", "skipped", "passed"]


def test_a_listed_defect_that_goes_away_is_a_failure():
    mended = {"pmu/from-zero", "pmu/stale-deadline", "pmu/shared-deadline",
              "pmu/same-event"} & defects("riscv64")
    tap = with_fault("riscv64", "mended")
    assert tap.names("failed") == mended
    assert all("out of date" in tap[name].details["seen"] for name in mended)
    assert mended <= with_fault("riscv64", "mended strict=1").names("passed")


def test_a_hart_that_starts_at_the_boot_entry_is_still_checked():
    tap = with_fault("riscv64", "cpu-astray cpus=3 filter=cpu/start,user/entry")
    start = "passed" if "OpenSBI 1.1\n" in tap.text else "failed"
    assert [check.result for check in tap.checks] == (
        ["skipped", "passed"] + 2 * [start, "passed"])
    assert tap.text.count("at the boot entry") == 2
