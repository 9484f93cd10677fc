"""`exact` on code that we did not write, with its CFI and without."""
import itertools

import pytest

from support import corpus
from support.accuracy import check_both_ways
from support.matrix import MATRIX

pytestmark = pytest.mark.full

USUAL = [cell for cell in MATRIX if cell.level == "-O2" and cell.links]


def check(program):
    with open(program.stdin, "rb") as stdin:
        check_both_ways(program.elf, program.output, stdin=stdin,
                        switches=program.switches)


@pytest.mark.parametrize("cell", USUAL, ids=str)
def test_duktape(build, cell):
    check(corpus.duktape(cell, build))


@pytest.mark.parametrize("cell", USUAL, ids=str)
def test_stb_image(build, tmp_path, cell):
    check(corpus.stb_image(cell, build, tmp_path))


@pytest.mark.parametrize(
    "number, cell",
    zip(range(1, corpus.CSMITH_PROGRAMS + 1), itertools.cycle(MATRIX)), ids=str)
def test_csmith(build, tmp_path, number, cell):
    check(corpus.csmith(number, cell, build, tmp_path))
