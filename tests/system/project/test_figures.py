"""The figures in the README and the manual are those that a run gives.

Each is read from its page. Those of `bringup`, `explain`, `skid` and the
limits are held by the tests of those subjects. Times are held by no test.
"""
import functools
import re

import pytest

from support import manual
from support.accuracy import LINUX, tables
from support.harness import ROOT, framewalk, one_run, pmu_interrupts, walkers
from support.machine import boot

pytestmark = pytest.mark.full

COMPILERS = {"gcc": "GCC 12", "clang-19": "Clang 19"}
OURS = ["frame", "exact", "cfi"]


@pytest.fixture(scope="module")
def demo(build):
    @functools.lru_cache
    def verify(arch, cc="gcc"):
        return one_run("verify", "--walker", ",".join(LINUX[arch] + OURS),
                       build(arch, "demo.c", "--cc", cc))

    return verify


def score(run, walker):
    return 100 * walkers(run)[walker]["exact"] / run["steps"]


def check_scores(page, column, run):
    rows = [row for row in manual.table(page, column) if row[column]]
    assert len(rows) >= 3
    for row in rows:
        [published] = manual.numbers(row[column])
        walker = row["Walker"].split(":")[0]
        assert score(run, walker) == manual.share(published), walker


def test_scores_in_the_readme(arch, demo):
    check_scores("README.md", f"Right on {arch}", demo(arch))


@pytest.mark.parametrize("cc", COMPILERS)
def test_scores_of_all_walkers(arch, demo, cc):
    run = demo(arch, cc)
    check_scores("docs/walkers.md", f"{arch}, {COMPILERS[cc]}", run)
    least, most = manual.figures("docs/walkers.md", "runs # to # steps")
    assert least <= run["steps"] <= most or not manual.has_the_manuals_tools()


def test_claims_of_frame(arch, demo):
    frame = walkers(demo(arch))["frame"]
    published = manual.figures("docs/walkers.md", "#% (riscv64) or #% (s390x)")
    assert frame["silent"] == 0
    assert 100 * frame["claimed"] / frame["exact"] == manual.share(
        published[arch == "s390x"], within=0.5)


def test_scores_of_the_compilers_cfi(arch, demo):
    gcc, = manual.figures("docs/exact.md", "`cfi` scores #% with GCC")
    clang = manual.figures("docs/exact.md", "#% on riscv64 and #% on s390x")
    assert score(demo(arch), "cfi") == manual.share(gcc)
    assert score(demo(arch, "clang-19"), "cfi") == manual.share(
        clang[arch == "s390x"])


def test_a_table_is_about_half_of_eh_frame(arch, demo):
    table = tables(demo(arch))["exact"]
    assert 0.4 < table["size"] / table["eh_frame"] < 0.6


def test_the_benchmark(arch):
    small = one_run("bench", "--arch", arch)
    for size, run in [("small", small), ("large", small["large"])]:
        measured = {
            "Functions": run["functions"],
            **{f"Per frame: {name}": count
               for name, count in run["per_frame"].items()},
            "Per sample, 16 deep": run["per_sample"],
            "Building the table, millions": run["table_instructions"] / 1e6,
            "Bytes of the table": run["table_bytes"],
            "Bytes of .eh_frame": run["eh_frame_bytes"],
            "Bytes of .sframe": run.get("sframe_bytes"),
            "Bytes of code": run["code_bytes"]}
        column = f"{arch}, {size}"
        for row in manual.table("docs/benchmarks.md", column):
            assert measured.get(row[""]) == (manual.cost(*manual.numbers(
                row[column])) if row[column] else None), (column, row[""])

    column = f"Cost on {arch}"
    for row in manual.table("README.md", column):
        if row[column]:
            walker = re.match(r"\w+", row["Walker"])[0]
            assert small["per_frame"][walker] == manual.cost(
                *manual.numbers(row[column])), walker


def test_steps_of_the_demo_and_the_suite(arch, demo):
    steps = manual.figures("docs/stepping.md",
                           "(# steps on riscv64, # on s390x)")
    assert demo(arch)["steps"] == manual.cost(steps[arch == "s390x"])
    steps, = manual.figures("docs/verify.md", f"{arch} (# steps)")
    suite = one_run("verify", "--arch", arch, "--walker", "frame")
    assert suite["steps"] == manual.cost(steps)


@pytest.mark.parametrize("page", ["record", "trace", "limits", "bringup"])
def test_the_first_example_of_a_page(page):
    words, shown = manual.example(f"docs/{page}.md")
    done = framewalk(*words, cwd=ROOT, status=2 if page == "limits" else 0)
    printed = (done.stdout + done.stderr).splitlines()
    if manual.has_the_manuals_tools():
        assert [line for line in shown if line not in ["...", *printed]] == []
    else:
        assert printed[0] == shown[0]


def test_shares_of_a_split_program(arch, build):
    major, minor, samples = manual.figures("docs/record.md", {
        "riscv64": "reports #% and #% of # samples",
        "s390x": "CPU timer #% and #% of #"}[arch])
    run = one_run("record", "--period", 101, build(arch, "profile/split.c"))
    total = {node["name"]: 100 * node["total"] / run["samples"]
             for node in run["call_graph"]}
    assert run["samples"] == manual.cost(samples)
    assert total["major"] == manual.share(major)
    assert total["minor"] == manual.share(minor)


@pytest.mark.parametrize("row", [
    pytest.param(row, id=row["Source"])
    for row in manual.table("docs/sampling.md", "Sampling")
    if row["Source"] != "sbi-pmu" or pmu_interrupts()])
def test_cost_of_sampling(build, row):
    elf = build(row["ISA"], "supervisor/descend.c", "--cflags",
                "-DTURNS=5000000")
    for packed, column in enumerate(["Draining, plain", "Draining, packed"]):
        totals = boot(row["ISA"], elf, f"mode=record period=10000 "
                      f"source={row['Source']} packed={packed}").one("record")
        assert totals["per_sample"] == manual.cost(
            manual.numbers(row["Sampling"])[0])
        assert totals["drain"] / totals["samples"] == manual.cost(
            manual.numbers(row[column])[0])
