"""`check` and `verify --registers` agree: see docs/check.md."""
import collections
import random

import pytest

from generator.batch import ISAS, ZCMT_PROGRAMS, Batch
from generator.program import SHAPES, ZCMP_SHAPES
from support import corpus, manual
from support.crosscheck import AGREED, crosscheck
from support.harness import BUILD
from support.matrix import MATRIX, WIDE_MATRIX, Cell
from support.mutants import damaged

pytestmark = pytest.mark.full

PAGE = "docs/check.md"
CELLS = MATRIX + WIDE_MATRIX
QEMU_10 = ("--qemu", BUILD / "qemu10" / "qemu")
ZCMP_CPU = "rv64,c=false,zca=true,zcb=true,zcmp=true,zcmt=true"
ZCMP_FLAGS = "-march=rv64imafd_zca_zcb_zcmp_zba_zbb"


def mostly_long(values, quick):
    return [pytest.param(value, id=str(value),
                         marks=[] if number in quick else pytest.mark.long)
            for number, value in enumerate(values)]


def check(program, record_property, *machine):
    with open(program.stdin, "rb") as stdin:
        counts, errors = crosscheck(program.elf, *machine, stdin=stdin,
                                    text=False)
    record_property("counts", dict(counts))
    assert errors == AGREED
    most, = manual.figures(PAGE, "In each, under #% of the instructions")
    assert counts["ran"] > 500
    assert counts["ran_undecided"] < counts["ran"] * most / 100


@pytest.mark.parametrize("cell", mostly_long(CELLS, [32]))
def test_stb_image(build, tmp_path, cell, record_property):
    check(corpus.stb_image(cell, build, tmp_path), record_property,
          *cell.machine())


@pytest.mark.long
@pytest.mark.parametrize("cell", CELLS, ids=str)
def test_duktape(build, cell, record_property):
    check(corpus.duktape(cell, build), record_property, *cell.machine())


@pytest.mark.parametrize("cell", mostly_long(CELLS, [26]))
def test_csmith(build, tmp_path, cell, record_property):
    check(corpus.csmith(CELLS.index(cell) + 1, cell, build, tmp_path),
          record_property, *cell.machine())


@pytest.mark.qemu10
@pytest.mark.parametrize("name", ["clang-22 -Os bare", "clang-22 -Oz outliner",
                                  "clang-19 -Os bare"])
def test_compiled_zcmp(build, tmp_path, name, record_property):
    """Not Duktape: a core with Zcmp cannot run newlib's c.fld and c.fsd."""
    def build_for_zcmp(*arguments):
        return build(*arguments, "--cflags", ZCMP_FLAGS)

    cell = Cell(f"riscv64 {name}")
    control = build_for_zcmp("riscv64", "varied/control.c", *cell.options())
    for program in (corpus.stb_image(cell, build_for_zcmp, tmp_path),
                    corpus.Program(control, None)):
        check(program, record_property, *QEMU_10, "--cpu", ZCMP_CPU)


class DamagedBatch(Batch):
    def lines(self):
        return damaged(super().lines(), random.Random(self.programs[0].seed))


def generators_rule(batch, pc, register):
    """The right rule, in the words of a finding."""
    rules = batch.at(pc)[1].rules
    if register == "cfa":
        return f"{rules.base.lstrip('%')}{rules.offset:+}"
    saved = {name.lstrip("%"): rule for name, rule in rules.saved.items()}
    kind, place, *_ = saved.get(register, ("register", register))
    return f"at cfa{place:+}" if kind == "offset" else f"in {place.lstrip('%')}"


def compare_generated(kind, arch, count, folder, shapes=(), machine=()):
    """Returns the counts.

    These programs often have one value in two registers, so a damaged rule may
    give the right value at every visit. Then the generator must agree with
    `check` on the right rule.
    """
    size, counts = ZCMT_PROGRAMS if shapes else 50, collections.Counter()
    for seed in range(0, count, size):
        batch = kind(ISAS[arch], range(seed, seed + size),
                     [*SHAPES[arch], *shapes], folder)
        more, errors = crosscheck(batch.elf, *batch.machine_options(), *machine)
        assert errors["missed"] == [], seed
        for pc, register, finding in errors["false"]:
            assert finding["right"] == generators_rule(
                batch, int(pc, 16), register), (seed, pc)
        counts.update(more, by_chance=len(errors["false"]))
    return counts


def assert_agreed(counts):
    most, = manual.figures(PAGE, "in these programs, under #% are undecided")
    assert not counts["by_chance"]
    assert counts["ran_undecided"] < counts["ran"] * most / 100


def assert_damage_is_found(counts):
    least, most = manual.figures(
        PAGE, "finds over #% of the failures, and the rest are undecided. "
        "Under #% of its findings")
    confirmed = counts["confirmed"]
    assert confirmed > (confirmed + counts["undecided"]) * least / 100
    assert counts["by_chance"] < confirmed * most / 100


@pytest.mark.parametrize("count", mostly_long([50, 2000], [0]))
def test_generated_programs(arch, tmp_path, count):
    assert_agreed(compare_generated(Batch, arch, count, tmp_path))


@pytest.mark.parametrize("count", mostly_long([100, 1000], [0]))
def test_damaged_programs(arch, tmp_path, count):
    assert_damage_is_found(
        compare_generated(DamagedBatch, arch, count, tmp_path))


@pytest.mark.qemu10
def test_generated_zcmp(tmp_path):
    arguments = "riscv64", 320, tmp_path, ZCMP_SHAPES, QEMU_10
    assert_agreed(compare_generated(Batch, *arguments))
    assert_damage_is_found(compare_generated(DamagedBatch, *arguments))
