"""framewalk bringup, and the same firmware booted by hand."""
import functools
import re
import shutil

import pytest

from support import manual
from support.bringup import Tap, boot, boot_counted, defects
from support.harness import ARCHES, BUILD, execute, framewalk, one_run, runs
from support.machine import cpu_without_fpu


@functools.lru_cache
def quick(arch):
    """A quick run with only a console, and its instructions."""
    return boot_counted(arch, "quick=1")


def bringup(*arguments, status=0):
    return Tap(framewalk("bringup", *arguments, status=status).stdout)


def prove(tmp_path, text, status):
    (tmp_path / "run.tap").write_text(text)
    return execute("prove", "--exec", "cat", tmp_path / "run.tap",
                   status=status).stdout


def test_it_finds_the_defects_of_qemu_and_nothing_else(arch):
    tap, _ = quick(arch)
    assert tap.names("failed") == set()
    assert tap.names("known") == defects(arch)


def check_published_cost(machine, tap, instructions):
    [row] = [row for row in manual.table("docs/bringup.md", "Console")
             if row["Machine"] == machine]
    assert instructions / 1e6 == manual.cost(
        *manual.numbers(row["Instructions"]))
    assert len(tap.text) == manual.cost(*manual.numbers(row["Bytes printed"]))


def test_a_quick_run_keeps_to_its_budget(arch):
    tap, instructions = quick(arch)
    newer_sbi = arch == "riscv64" and "OpenSBI 1.1\n" not in tap.text
    assert 100_000 < instructions <= (2_700_000 if newer_sbi else 2_240_000)
    assert len(tap.text) <= 11_000
    check_published_cost({"riscv64": "riscv64 virt"}.get(arch, arch), tap,
                         instructions)
    assert int(re.search(r"memory used: (\d+) KB", tap.text)[1]) <= 1536
    names = framewalk("bringup", "--list", "--arch", arch).stdout.split()
    assert [check.name for check in tap.checks] == names


@pytest.mark.full
@pytest.mark.parametrize("board", [
    "-M sifive_u -cpu sifive-u54 -smp 2", "-M spike -cpu rv64,sstc=false"])
def test_the_budget_holds_on_other_consoles(board):
    tap, instructions = boot_counted("riscv64", "quick=1", *board.split())
    assert tap["chains/sbi-timer"].result == "passed"
    assert instructions <= 4_000_000
    check_published_cost(f"riscv64 {board.split()[1]}", tap, instructions)


def test_a_quick_run_fits_in_4_mb(arch, tmp_path):
    # In so little, QEMU puts the device tree at riscv64's usual address, and
    # QEMU 10 puts s390x's BIOS where an ELF file says that the .bss is.
    option = {"riscv64": "--base=0x80080000", "s390x": "--format=bin"}[arch]
    framewalk("image", "-o", tmp_path / "quick", "--arch", arch, option,
              "bringup", "--quick")
    tap = boot(arch, "", "-m", "4M", "-kernel", tmp_path / "quick")
    assert tap.names("passed") == quick(arch)[0].names("passed")


def test_a_line_comes_before_paging_and_calibration(arch):
    tap, _ = quick(arch)  # Tap has checked the line before each verdict.
    assert "# paging\n# calibration\n# cpu/start\n" in tap.text


def test_prove_accepts_both_isas_as_one_stream(tmp_path):
    text = framewalk("bringup", "--quick").stdout
    count = sum(len(quick(arch)[0].checks) for arch in ARCHES)
    assert f"Tests={count}," in prove(tmp_path, text, 0)
    for arch in ARCHES:
        assert f" - {arch} user/entry\n" in text


def test_strict_turns_known_defects_into_failures(arch, tmp_path):
    tap = bringup("--arch", arch, "--quick", "--strict", status=1)
    assert tap.names("failed") == defects(arch)
    assert all(tap[name].details["erratum"].startswith(("QEMU", "OpenSBI"))
               for name in defects(arch))
    assert "Result: FAIL" in prove(tmp_path, tap.text, 1)


def test_json_says_what_the_tap_says(arch):
    tap = bringup("--arch", arch, "--quick")
    run = one_run("bringup", "--arch", arch, "--quick")
    assert run["arch"] == arch and run["planned"] == len(tap.checks)
    assert any("QEMU" in line for line in run["platform"])
    for result in "passed", "failed", "skipped", "known":
        assert run[result] == len(tap.names(result))
    for check, line in zip(run["checks"], tap.checks, strict=True):
        assert (check["name"], check["result"]) == (line.name, line.result)
        assert check.get("reason", check.get("erratum")) == line.reason
        assert line.details.items() <= check.items()


def test_the_skid_of_an_exact_timer_is_under_one_tick(arch):
    # An instruction takes 1 ns against riscv64's tick of 100. s390x's is finer.
    name, limit = {"riscv64": ("skid/sstc", 255),
                   "s390x": ("skid/comparator", 3)}[arch]
    [check] = one_run("bringup", "--arch", arch, "--filter", name)["checks"]
    assert sum(bucket["count"] for bucket in check["skid"]) == 64
    assert max(bucket["to"] for bucket in check["skid"]) <= limit


@pytest.mark.parametrize("options, names", [
    ("--filter user", "user/entry user/privilege"),
    ("--filter trap --skip load --skip st*,f?tch,o*,u*,e*",
     "trap/illegal trap/divide"),
    ("--filter comparator/once --filter chains/*timer",
     "timer/comparator/once chains/cpu-timer"),
    ("--filter branch", "per/branch"),
])
def test_patterns_match_whole_parts_of_names(options, names):
    done = framewalk("bringup", "--arch", "s390x", "--list", *options.split())
    assert done.stdout.split() == names.split()


def test_a_filter_may_suit_one_isa_only():
    assert [[check["name"] for check in run["checks"]]
            for run in runs("bringup", "--filter", "per/fetch")
            ] == [[], ["per/fetch"]]


@pytest.mark.parametrize("pattern, complaint", [
    ("nothing", "leave no check"), ("a b", "wildcards"), ("", "--filter"),
    ("x" * 900, "at most 800")], ids=["none", "space", "empty", "long"])
def test_a_useless_pattern_is_refused(pattern, complaint):
    done = framewalk("bringup", "--arch", "s390x", "--filter", pattern,
                     status=2)
    assert complaint in done.stderr


def test_every_cpu_is_checked(arch):
    tap = bringup("--arch", arch, "--quick", "--smp", "4")
    one = [(check.name, check.result)
           for check in bringup("--arch", arch, "--quick").checks]
    assert ("cpu/restart", "passed") in one
    for cpu in range(4):
        own = [(check.name, check.result) for check in tap.checks
               if check.cpu == f"cpu{cpu}"]
        assert own[1:] == one[1:]
    assert sorted(check.result for check in tap.checks
                  if check.name == "cpu/start") == 3 * ["passed"] + ["skipped"]


def test_a_missing_cpu_fails():
    tap = boot("s390x", "quick=1 cpus=2 filter=user/entry")
    assert [(check.cpu, check.name, check.result) for check in tap.checks] == [
        ("cpu0", "user/entry", "passed"),
        ("missing-cpu", "cpu/start", "failed"),
        ("missing-cpu", "user/entry", "skipped")]


def test_it_runs_without_an_fpu():
    # Later QEMUs also want Zfa turned off, which 7.2 does not know.
    cpu = cpu_without_fpu()
    tap = bringup("--arch", "riscv64", "--quick", "--cpu", cpu)
    assert tap["registers/float"].reason == "no D extension"
    assert tap["chains/sstc"].result == "passed"


@pytest.mark.parametrize("machine", ["sifive_u", "spike"])
def test_other_boards_skip_what_they_lack(machine):
    tap = bringup("--machine", machine, "--quick", "--no-icount")
    assert tap["chains/sbi-timer"].result == "passed"
    assert tap["pmu/overflow/cycles"].result == "skipped"
    assert "# the device tree has no PMU node" in tap.text


@pytest.mark.full
def test_a_missing_pmu_node_is_named(tmp_path):
    tree = tmp_path / "virt.dtb"
    execute("qemu-system-riscv64", "-M", f"virt,dumpdtb={tree}", "-m", "64M",
            "-cpu", "rv64,sscofpmf=true", "-display", "none", "-nic", "none")
    source = execute("dtc", "-q", tree).stdout
    execute("dtc", "-q", "-O", "dtb", "-o", tree,
            input=re.sub(r"\bpmu \{.*?\};", "", source, flags=re.S))
    tap = boot("riscv64", "quick=1", "-dtb", tree)
    assert tap.names("failed") == set()
    assert tap["pmu/overflow/cycles"].reason == "no PMU node"
    assert "# the device tree has no PMU node (riscv,pmu)" in tap.text


@pytest.mark.full
def test_hercules_passes_what_qemu_fails():
    tap = bringup("--machine", "hercules", "--smp", "2", "--strict")
    passed = {check.name for check in tap.checks
              if check.cpu == "cpu1" and check.result == "passed"}
    assert defects("s390x") <= passed
    assert len([name for name in passed if name.startswith("per/")]) == 5


@pytest.mark.full
@pytest.mark.parametrize("options", ["--smp 4", "--no-icount --smp 2"])
def test_a_whole_run(arch, options):
    tap = bringup("--arch", arch, *options.split())
    varies = {"trap/state/amo"}  # with a thread for each hart, it passes
    assert tap.names("known") - varies == defects(arch) - varies


@pytest.mark.full
def test_the_usual_icount_of_other_modes_changes_no_verdict():
    tap = boot("riscv64", "quick=1", "-icount", "shift=8,sleep=off")
    unmeasured = {"skid/pmu-instructions", "skid/pmu-cycles"}
    assert unmeasured <= tap.names("skipped")
    assert tap.names("passed") == (
        quick("riscv64")[0].names("passed") - unmeasured)
    assert tap.names("known") == defects("riscv64")


@pytest.fixture
def faulty_qemu(tmp_path):
    """faulty_qemu(fault) is a program for --qemu that has that fault."""
    def write(fault):
        path = tmp_path / "qemu"
        path.write_text(
            '#!/bin/sh\nfor last; do :; done\n'
            f'exec {shutil.which("qemu-system-s390x")} "$@" '
            f'-kernel "{BUILD}/s390x/faulty.elf" -append "$last fault={fault}"')
        path.chmod(0o755)
        return path

    return write


def test_a_verdict_is_found_after_the_unfinished_line_of_an_sbi(tmp_path):
    path = tmp_path / "qemu"
    path.write_text("#!/bin/sh\nprintf '# framewalk bringup on s390x\\n1..1\\n"
                    "# user/entry\\noopsok 1 - user/entry\\n# done: \\n'")
    path.chmod(0o755)
    done = framewalk("bringup", "--arch", "s390x", "--qemu", path)
    assert Tap(done.stdout)["user/entry"].result == "passed"
    assert "the console says: oops\n" in done.stderr


def test_an_unknown_defect_gives_status_1(faulty_qemu):
    tap = bringup("--arch", "s390x", "--quick", "--qemu",
                  faulty_qemu("no-protection"), status=1)
    assert tap.names("failed") == {"memory/read-only", "memory/no-execute"}
    details = tap["memory/read-only"].details
    assert details["expected"] == "a fault"
    assert details["seen"].startswith("a system call")
    assert details["spec"].endswith("Interruptions, Protection Exception")


@pytest.mark.full
def test_a_hang_has_a_place(faulty_qemu):
    done = framewalk("bringup", "--arch", "s390x", "--filter", "skid",
                     "--timeout", "5", "--qemu", faulty_qemu("hang"), status=3)
    assert "at skid/cpu-timer: timed out" in done.stderr
    assert done.stdout.splitlines()[-1].startswith("Bail out! s390x: at skid/")


@pytest.mark.sid
@pytest.mark.parametrize("options", ["", "--no-icount --smp 2",
                                     "--machine sifive_u"])
def test_debian_unstables_opensbi_fails_only_as_the_errata_say(options):
    tap = bringup("--bios", BUILD / "sid/root/usr/lib/riscv64-linux-gnu"
                  "/opensbi/generic/fw_dynamic.bin", *options.split())
    assert "# SBI 3.0: OpenSBI" in tap.text
    assert {"pmu/base/fw", "ipi/errors"} <= tap.names("passed")
