"""What `check` finds in the toolchains: see docs/check.md."""
import os

import pytest

from support import manual
from support.crosscheck import AGREED, crosscheck, is_undecided, wrong_rules
from support.harness import TASKS, execute, one_run

PAGE = "docs/check.md"
CONFIRMED = {"riscv64": {"ld-linux-riscv64-lp64d.so.1", "_Unwind_Backtrace"},
             "s390x": {"ether_aton_r", "mcount", "__fentry__"}}


def library(arch, name):
    return f"/usr/{arch}-linux-gnu/lib/{name}"


def test_clang_19_has_no_epilogue_rules(arch, build):
    elf = build(arch, "demo.c", "--cc", "clang-19", "-O2")
    findings = one_run("check", elf, status=1)["findings"]
    assert ("fibonacci", "stale", "cfa", "sampling") in {
        (finding["function"], finding["kind"], finding["register"],
         finding["breaks"]) for finding in findings}
    counts, errors = crosscheck(elf)
    assert counts["confirmed"] and errors == AGREED


def test_the_toolchains_libraries(arch):
    rows = [row for row in manual.table(PAGE, "Library") if row["ISA"] == arch]
    assert len(rows) == 4
    for row in rows:
        report = one_run("check", library(arch, row["Library"]), status=None)
        assert report["undecided"] < report["instructions"] / 20
        if manual.has_the_manuals_tools():
            assert [report[key] for key in (
                "instructions", "missing", "undecided", "wrong")] == [
                int(row[key].replace(",", "")) for key in (
                    "Instructions", "Without CFI", "Undecided", "Wrong")]


@pytest.mark.full
def test_a_run_agrees_on_the_libraries(arch, build):
    elf = build(arch, "check/libraries.cc")
    sites = one_run("verify", elf, "--registers", "--visits", 2, "--walker",
                    "frame")["registers"]["sites"]
    modules = {site["module"] for site in sites}
    for module in modules:
        report = one_run("check", library(arch, module), status=None)
        wrong = wrong_rules(report)
        assert [site for site in sites if site["module"] == module
                and (int(site["file_pc"], 16), site["register"]) not in wrong
                and not is_undecided(report, int(site["file_pc"], 16))] == []
    if manual.has_the_manuals_tools():
        assert CONFIRMED[arch] <= {site["function"] for site in sites} | modules


@pytest.mark.full
@pytest.mark.long
def test_go(arch, tmp_path):
    execute("go", "build", "-o", tmp_path / "go",
            TASKS / "threads" / "goroutines.go",
            env={**os.environ, "GOARCH": arch, "CGO_ENABLED": "0"})
    counts, errors = crosscheck(tmp_path / "go")
    assert counts["confirmed"] and errors == AGREED
    assert counts["ran_undecided"] < counts["ran"] / 20
