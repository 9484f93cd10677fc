"""docs/scoreboard.md says what is measured, and the README repeats it."""
import pytest

from support import manual, scoreboard
from support.harness import ARCHES, one_run, walkers

PAGE = "docs/scoreboard.md"
NAMES = {"Linux 6.12": "linux-2024", "libgcc": "libgcc", "elfutils": "libdw",
         "libunwind": "unw_backtrace", "gdb": "gdb", "exact": "exact"}


def published(arch, column):
    return {row[arch]: row[column] for row in manual.table(PAGE, arch)}


def test_the_readme_repeats_the_headline():
    rows = manual.table("README.md", "libunwind")
    assert [row["Right on"] for row in rows] == ARCHES
    for row in rows:
        scores = published(row["Right on"], scoreboard.HEADLINE)
        assert {name: row[name] for name in NAMES} == \
            {name: scores[walker] for name, walker in NAMES.items()}


@pytest.mark.full
@pytest.mark.parametrize("column, chosen", [
    ("Suite", ["linux-2024", "frame", "libgcc", "libdw", "cfi", "exact"]),
    *(pytest.param(column, None, marks=pytest.mark.distro)
      for column in scoreboard.COLUMNS)])
def test_a_column(arch, column, chosen):
    run = scoreboard.measure(arch, column, chosen)
    scores = published(arch, column)
    for name in walkers(run):
        [share] = manual.numbers(scores[name])
        assert float(scoreboard.score(name, run)[:-1]) == \
            manual.share(share, within=0.05 if column == "Suite" else 3)
        assert not scoreboard.beats_exact(name, run)


@pytest.mark.full
@pytest.mark.parametrize("options", [
    row["framewalk verify with"] for row in manual.table(PAGE, "Where, and why")
    if row["framewalk verify with"]])
def test_each_kind_of_failure_has_an_input(options):
    words = options.split()
    run = one_run("verify", *["--arch", "riscv64"] * ("--arch" not in words),
                  *words, "--against", "exact")
    for name in words[-1].split(","):
        assert walkers(run)[name]["right"]["exact"] > 0
