"""Every bring-up check fails when what it checks is broken, and then alone.

tests/bringup puts faulty hardware under the checks.
"""
import fnmatch
import functools
import re

import pytest

from support.boards import console, hercules_files
from support.bringup import Tap, boot, defects
from support.harness import BUILD, binutil, framewalk, qemu_version

pytestmark = pytest.mark.full

# For each fault, the checks that fail, and no other does. Where the injection
# itself disturbs other checks, a filter follows the fault's name. With cpus=,
# the machine has more than one.
COMMON = {
    "syscall-pc": "user/entry",
    "imprecise skip=per": "user/privilege trap/illegal trap/breakpoint "
                          "trap/divide trap/odd-register trap/unaligned "
                          "trap/execute trap/load trap/store trap/fetch "
                          "memory/read-only memory/no-execute "
                          "memory/supervisor memory/resume",
    "no-privilege skip=per": "user/privilege memory/supervisor",
    "no-protection": "memory/read-only memory/no-execute",
    "stale-mapping": "memory/resume",
    "aliased-hole skip=fetch,state,stval":
        "trap/load trap/store memory/fix-up misaligned/fault",
    "clock-jitters filter=timer": "*/monotonic",
    "timer-dead": "*/fires timer/stimecmp",
    "timer-early skip=stimecmp": "*/never-early",
    "timer-on-equal": "*/past",
    "timer-cut filter=far": "*/far",
    "timer-late filter=prompt patience=1000000": "*/prompt",
    "idle-traps filter=timer/*/wakes": "*/wakes",
    "unmaskable skip=withdraw,vectored": "*/mask",
    "lossy filter=never-early,rearm,lost-overflow,registers/*,skid,chains":
        "*/never-early pmu/rearm pmu/lost-overflow registers/* skid/* chains/*",
    "clobber-general": "registers/*",
    "mixed-sample": "chains/*",
    "cpu-dead cpus=3 filter=cpu/start,user/entry": "cpu/start",
    "cpu-dead cpus=1 filter=cpu/restart": "cpu/restart",
    "sleeps-on cpus=1 filter=cpu/timer": "cpu/timer",
    "clock-skewed cpus=1 filter=cpu/clock": "cpu/clock",
}
FAULTS = {
    "riscv64": COMMON | {
        "sum-stuck-on filter=memory": "memory/closed",
        "sum-stuck-off filter=memory": "memory/copy memory/fix-up",
        "no-spp": "trap/state/* misaligned/fault",
        "no-stval": "trap/stval",
        "counters-open": "trap/scounteren",
        "address-rounded filter=misaligned/*s": "misaligned/*",
        "call-clobbers": "sbi/registers",
        "timer-no-cancel filter=timer,pmu/firmware":
            "*/once */cancel */withdraw timer/stimecmp pmu/firmware",
        "timer-set-twice": "pmu/firmware",
        "clobber-float filter=registers/*": "registers/float",
        "clobber-vector filter=registers/*": "registers/vector",
        "shared-csr filter=discovery": "pmu/discovery",
        "narrow filter=width": "pmu/width",
        "counter-traps filter=discovery,pmu/start,timer": "pmu/start",
        "one-error-code cpus=1 filter=errors,sbi,cpu skip=shmem":
            "pmu/errors/counter pmu/errors/event pmu/errors/already "
            "pmu/errors/last sbi/unknown ipi/errors "
            "cpu/errors cpu/suspend cpu/address",
        "no-start cpus=1 filter=pmu/start,each/?w,release,continue,sets,guest,"
        "events,fixed raw-event=2": "pmu/*",
        "no-stop filter=stopped-silent": "pmu/stopped-silent",
        "no-initial-value filter=initial-value": "pmu/initial-value",
        "no-base filter=base": "pmu/base/*",
        "no-flags": "pmu/flags/*",
        "shares-counters filter=busy": "pmu/busy",
        "one-at-a-time filter=two-counters": "pmu/two-counters",
        "overflow-dead": "pmu/overflow/*",
        "scountovf-shifted skip=shared-deadline":
            "pmu/scountovf pmu/each/overflow",
        "sip-race": "pmu/lost-overflow",
        "empty-promises": "sbi/unknown pmu/sse pmu/delegation pmu/info/* "
                          "pmu/snapshot pmu/errors/read-hi pmu/errors/flags "
                          "pmu/errors/shmem",
        "ipi-dead cpus=1 filter=ipi,cpu/resume": "ipi/* cpu/resume",
        "fence-dead cpus=1 filter=fence": "fence/*",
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
        "extra-status cpus=1 filter=sense": "sigp/sense",
        "orders-ignored cpus=1 filter=sigp skip=sense,stop": "sigp/*",
        "orders-ignored cpus=1 filter=sigp/stop": "sigp/stop",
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
        assert listed - seen == ({"fence/other"} if arch == "s390x" else set())
    else:  # it has mended defects of 7.2 for which there is no fault here
        assert all(name.startswith(("pmu/", "skid/pmu", "chains/pmu", "trap/",
                                    "fence/"))
                   for name in listed - seen)


def test_a_purge_that_does_nothing_fails_on_hercules(tmp_path):
    """QEMU keeps no translation for long enough to show it."""
    image = tmp_path / "image.bin"
    binutil("s390x", "objcopy", "-O", "binary", BUILD / "s390x/faulty.elf",
            image)
    storage = bytearray(0x10000) + image.read_bytes()
    storage[:8] = bytes.fromhex("0008000080010000")  # the PSW to start from
    line = b"mode=bringup filter=fence cpus=1 fault=fence-dead"
    storage[0x10480:0x10480 + len(line)] = line
    image.write_bytes(storage)
    hercules_files(tmp_path, cpus=2)
    text = console(["hercules", "-d"], "# done", cwd=tmp_path)
    tap = Tap("".join(re.findall(r"^(?:#|1\.\.|not ok).*\n", text, re.M)))
    assert "the old page" in tap["fence/other"].details["seen"]


def test_snapshots_and_reserved_flags_pass_on_an_sbi_that_has_them():
    tap = with_fault("riscv64", "newer filter=snapshot,shmem,errors/flags")
    assert [check.result for check in tap.checks] == 3 * ["passed"]


def test_losing_a_counter_fails_the_later_checks():
    tap = with_fault("riscv64", "no-reset filter=pmu")
    assert "as there was before" in tap["pmu/continue"].details["expected"]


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
    tap = with_fault(arch, "cpu-dead cpus=3 filter=cpu/start,user/entry")
    assert [check.result for check in tap.checks if check.name == "user/entry"
            ] == ["passed", "skipped", "passed"]


def test_a_listed_defect_that_goes_away_is_a_failure():
    mended = {"pmu/from-zero", "pmu/stale-deadline", "pmu/shared-deadline",
              "pmu/same-event"} & defects("riscv64")
    only = " filter=" + ",".join(["user/entry", *sorted(mended)])
    tap = with_fault("riscv64", "mended" + only)
    assert tap.names("failed") == mended
    assert all("out of date" in tap[name].details["seen"] for name in mended)
    assert mended <= with_fault("riscv64", "mended strict=1" + only
                                ).names("passed")


def test_a_hart_that_starts_at_the_boot_entry_is_still_checked():
    tap = with_fault("riscv64", "cpu-astray cpus=3 filter=cpu/start,user/entry")
    start = "passed" if "OpenSBI 1.1\n" in tap.text else "failed"
    assert [check.result for check in tap.checks] == (
        ["skipped", "passed"] + 2 * [start, "passed"])
    assert tap.text.count("at the boot entry") == 2


@pytest.mark.parametrize("numbering", ["hw-first", "fw-first"])
def test_no_check_depends_on_how_counters_are_numbered(numbering):
    """Counter 0 is hpmcounter3, or a firmware counter."""
    usual, tap = (with_fault("riscv64", f"{name} filter=pmu strict=1")
                  for name in ("newer", numbering))
    assert {"pmu/base/hw", "pmu/snapshot"} <= usual.names("passed")
    assert usual.names("passed") - tap.names("passed") == set()
