"""`exact` with the compiler options that change what code does to its stack.

Each program is verified with its symbols and stripped. `code` stands for
`exact` with no CFI.
"""
import pytest

from support import corpus, manual
from support.accuracy import failures, score, stripped
from support.harness import walkers
from support.matrix import WIDE_MATRIX, Cell

pytestmark = pytest.mark.full

SAMPLED = "--visits", 2, "--period", 101
USUAL = [Cell("riscv64 gcc -O2"), Cell("s390x gcc -O2")]


def mostly_long(cells, quick):
    """`make test-full` has the first `quick` cells."""
    return [pytest.param(cell, id=str(cell),
                         marks=[pytest.mark.long] * (number >= quick))
            for number, cell in enumerate(cells)]


def check(cell, program, elf, record_property, *options):
    """Gives the share of the steps at which `code` is exact."""
    with open(program.stdin, "rb") as stdin:
        run, exact, judged = score(
            elf, program.output, "exact,code", program.switches,
            [*cell.machine(), *options], stdin=stdin)
    code = walkers(run)["code"]
    record_property(elf.suffix, f"{code['exact']} of {judged}")
    assert exact["exact"] == exact["claimed"] == judged, failures(elf, exact)
    assert code["silent"] == code["crashed"] == 0, failures(elf, code)
    return code["exact"] / judged


def check_both(cell, program, record_property):
    assert check(cell, program, program.elf, record_property, *SAMPLED) == 1
    check(cell, program, stripped(cell.arch, program.elf), record_property,
          *SAMPLED)


@pytest.mark.long
@pytest.mark.parametrize("cell", USUAL, ids=str)
def test_stripped_duktape(build, cell, record_property):
    program = corpus.duktape(cell, build)
    share = check(cell, program, stripped(cell.arch, program.elf),
                  record_property)
    least, = manual.figures("docs/exact.md", "Duktape is at least #% exact")
    assert 100 * share >= least >= 99


@pytest.mark.parametrize("cell", mostly_long(WIDE_MATRIX, 0))
def test_duktape(build, cell, record_property):
    program = corpus.duktape(cell, build)
    cell.assert_features(program.elf)
    check_both(cell, program, record_property)


@pytest.mark.parametrize("cell", mostly_long(WIDE_MATRIX, 2))
def test_stb_image(build, tmp_path, cell, record_property):
    check_both(cell, corpus.stb_image(cell, build, tmp_path), record_property)


@pytest.mark.parametrize("cell", mostly_long(WIDE_MATRIX, 4))
def test_csmith(build, tmp_path, cell, record_property):
    number = WIDE_MATRIX.index(cell) + 1
    check_both(cell, corpus.csmith(number, cell, build, tmp_path),
               record_property)
