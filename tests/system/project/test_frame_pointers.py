"""The figures of docs/frame-pointers.md, and `make libc`."""
import re

import pytest

from support import manual
from support.harness import (ARCHES, BUILD, ROOT, execute, framewalk, one_run,
                             walkers)

PAGE = "docs/frame-pointers.md"
RECORDS = ROOT / "docs" / "frame-pointers" / "records.c"
WALKERS = ["linux-2024", "frame"]


def number(cell):
    return float(cell.strip("<>+%"))


def published(**wanted):
    return [row for row in manual.table(PAGE, "Links in")
            if all(row[key.replace("_", " ")] == value
                   for key, value in wanted.items())]


def score(run, walker):
    return 100 * walkers(run)[walker]["exact"] / run["steps"]


@pytest.mark.full
@pytest.mark.long
def test_the_command_prints_the_table():
    """It builds newlib again, which is too slow for CI."""
    output = execute("make", "-s", "frame-pointers", cwd=ROOT,
                     timeout=3000).stdout
    headings, _, *rows = [line.strip("| ").split(" | ")
                          for line in output.splitlines()]
    for cells, row in zip(rows, published(), strict=True):
        now = dict(zip(headings, cells))
        assert cells[:3] == list(row.values())[:3]
        for column in headings[3:]:
            same = manual.share if row[column].endswith("%") else manual.cost
            assert number(now[column]) == same(number(row[column])), row


@pytest.mark.full
def test_the_rows_that_need_no_other_library(arch):
    run = one_run("verify", "--arch", arch, "--walker", ",".join(WALKERS),
                  RECORDS)
    plain, _, row = published(ISA=arch, Program="records.c")
    for walker in WALKERS:
        assert score(run, walker) == manual.share(number(row[walker]))
    assert run["steps"] == manual.cost(
        number(plain["Instructions"]) * (1 + number(row["Instructions"]) / 100))


def test_the_answer_follows_from_the_table():
    def column(name, **wanted):
        return [number(row[name]) for row in published(**wanted)]

    both, own = {"Links_in": "program and libc"}, {"Links_in": "the program"}
    assert all(85 < n < 90 for n in column("frame", Program="png.c", **own))
    assert max(column("frame", Program="records.c", **own)) < 5
    [least] = manual.figures(PAGE, "`frame` gets at least #%")
    assert min(column("frame", **both)) >= least
    for isa, sentence in (
            ("s390x", "under #% in instructions and under #% in code"),
            ("riscv64", "up to #% in instructions, in code that makes many "
             "short calls, and #% in code")):
        for name, most in zip(("Instructions", "Code bytes"),
                              manual.figures(PAGE, sentence)):
            assert most - 1 < max(column(name, ISA=isa, **both)) < most
    assert all(65 < n < 68 for n in column("linux-2024", ISA="s390x", **both))
    assert max(column("linux-2024", ISA="riscv64", **both)) < 20


@pytest.mark.full
def test_debians_glibc_gives_no_whole_chain(arch):
    run = one_run("verify", "--arch", arch, "--libc", "glibc", "--cflags",
                  "-static", "--walker", "linux-2024,frame,exact", RECORDS)
    [most] = manual.figures(PAGE, "no whole chains at all: under #%")
    assert all(score(run, walker) < most for walker in WALKERS)
    assert score(run, "exact") == 100
    # On s390x, a frame without a backchain often holds a zero in its place.
    assert walkers(run)["frame"]["silent"] < run["steps"] / 10_000


def test_make_libc_puts_the_flags_last(tmp_path):
    plan = execute("make", "-n", "libc", f"BUILD={tmp_path}", "LIBC_CFLAGS=-Os",
                   "LIBC_CFLAGS_s390x=-mno-backchain", cwd=ROOT).stdout
    commands = {arch: re.findall(rf"{arch}-linux-gnu-gcc .*-nostdinc.*", plan)
                for arch in ARCHES}
    assert all(len(each) > 20 for each in commands.values())
    assert all(re.search(r"-O2 .*-mbackchain .*-Os -mno-backchain", command)
               for command in commands["s390x"])
    assert all("-Os" in command and "backchain" not in command
               for command in commands["riscv64"])


def test_libc_takes_a_folder(source, tmp_path):
    arguments = ["run", "--arch", "s390x", source("int main() { return 3; }")]
    (tmp_path / "mine").symlink_to(BUILD)
    done = framewalk(*arguments, "-v", "--libc", tmp_path / "mine", status=3)
    assert f"{tmp_path}/mine/s390x/sysroot/lib" in done.stderr
    done = framewalk(*arguments, "--libc", "musl", status=2)
    assert "there is no musl/s390x/sysroot/lib/libc.a" in done.stderr
