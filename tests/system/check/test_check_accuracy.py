"""How much `check` finds, and that a run agrees: see docs/check.md."""
import itertools
import random
import sys

import pytest

from support import corpus, manual
from support.crosscheck import crosscheck, is_undecided, wrong_rules
from support.harness import ROOT, TASKS, binutil, one_run
from support.matrix import MATRIX, WIDE_MATRIX
from support.mutants import assemble, mutate

sys.path.append(str(ROOT / "tests"))
from generator.batch import ISAS, Batch  # noqa: E402
from generator.program import SHAPES  # noqa: E402

PAGE = "docs/check.md"
AGREED = {"false": [], "missed": []}
CHANGES = 500


def mostly_long(values, quick):
    return [pytest.param(value, id=str(value), marks=pytest.mark.full
                         if number in quick else
                         [pytest.mark.full, pytest.mark.long])
            for number, value in enumerate(values)]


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


@pytest.mark.parametrize("cell", mostly_long(MATRIX + WIDE_MATRIX, [32]))
def test_matrix(build, tmp_path, cell, record_property):
    program = corpus.stb_image(cell, build, tmp_path)
    counts, errors = crosscheck(program.elf, *cell.machine(), text=False,
                                input=program.stdin.read_bytes())
    record_property("counts", dict(counts))
    assert counts["ran"] > 2000 and errors == AGREED


@pytest.mark.parametrize("seed", mostly_long(range(0, 2000, 50), [0]))
def test_generated_programs(arch, tmp_path, seed, record_property):
    batch = Batch(ISAS[arch], range(seed, seed + 50), SHAPES[arch], tmp_path)
    counts, errors = crosscheck(batch.elf, *batch.machine_options())
    record_property("counts", dict(counts))
    assert counts["ran"] > 2 * counts["ran_undecided"] and errors == AGREED


@pytest.mark.full
def test_seeded_changes(arch, tmp_path):
    right = binutil(arch, "gcc", "-O2", "-S", "-w", "-I/usr/include/stb",
                    "-fasynchronous-unwind-tables", "-o", "-",
                    TASKS / "corpus/stb_decode.c")
    assert not one_run("check", assemble(arch, right, tmp_path / "right.o")
                       )["wrong"]
    results, left_out = [], 0
    for seed in itertools.count():
        text, made = mutate(arch, right, random.Random(seed))
        report = one_run("check", assemble(arch, text, tmp_path / "changed.o"),
                         status=1)
        found = {finding["function"] for finding in report["findings"]}
        for function, may_stay_right in made.items():
            if len(results) < CHANGES and may_stay_right:
                left_out += 1
            elif len(results) < CHANGES:
                results.append(function in found)
        if len(results) == CHANGES:
            break
    assert sum(results) >= 0.98 * CHANGES
    [row] = [row for row in manual.table(PAGE, "Found") if row["ISA"] == arch]
    if manual.has_the_manuals_tools():
        assert [int(row[key]) for key in ("Changes", "Found", "Left out")
                ] == [CHANGES, sum(results), left_out]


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
    if arch == "riscv64" and manual.has_the_manuals_tools():
        assert {"ld-linux-riscv64-lp64d.so.1", "libgcc_s.so.1"} <= modules
