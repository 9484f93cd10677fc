"""The truth and the walkers on generated programs: see docs/generator.md.

The generator makes the comparisons, and exits with 1 if one fails. What is
asserted here is that they were made, and on every shape.
"""
import json
import sys

import pytest

from support import manual
from support.harness import ROOT, execute

# Shapes that are a property of others, and have no instructions of their own.
UNCOUNTED = {"marked-switch", "partial-cfi"}
# Programs with rare combinations of shapes, on which a guess goes wrong easily.
HARD_SEEDS = {
    "riscv64": "2,80,95,109,175,203,304,657,1072,1104,1195,1403,1418,1463,"
               "2149,2153,2361,2612,3651,3800,4247,4436,1017,1149,3047,4147,"
               "4150,4737,5544,6612,7168,8177,8727,8776,714,1034,4299",
    "s390x": "26,115,171,309,351,360,386,508,515,741,747,754,1207,1212,1400,"
             "1466,1552,2135,2205,2455,2469,2494,2548,2598,2746,2926,3095,"
             "3132,3404,3440,3512,3545,4337,4426,4513,4521,4638,4902,4973,"
             "823,834,959,1371,1850,1852,2244,3436,5096,5384,5502,6602,6770,"
             "6792,7089,7741,8438,9157"}


def generate(arch, *options):
    done = execute(sys.executable, "-m", "tests.generator", "--json",
                   "--arch", arch, *options, cwd=ROOT, timeout=3000)
    return json.loads(done.stdout)[arch]


def test_a_few_programs(arch):
    counts = generate(arch, "--count", 8)["counts"]
    assert counts["symbols exact exact"] > 1000
    assert counts["stripped truth right"] > 1000
    assert counts["libgcc checked"] > 500


def test_hard_programs(arch):
    counts = generate(arch, "--seed", HARD_SEEDS[arch], "--libgcc", 2)["counts"]
    assert counts["stripped truth right"] > 3000


@pytest.mark.full
def test_every_shape(arch):
    result = generate(arch, "--count", 100, "--libgcc", 3)
    assert set(result["unused"]) <= UNCOUNTED
    assert result["counts"]["stripped truth right"] > 30000


@pytest.mark.full
@pytest.mark.long
def test_ten_thousand_programs(arch):
    counts = generate(arch, "--count", 5000, "--truth", 10,
                      "--libgcc", 50)["counts"]
    steps = manual.figures("docs/generator.md",
                           "has # steps on riscv64 and # on s390x")
    assert counts["symbols steps"] == manual.cost(steps[arch == "s390x"])
    assert counts["symbols exact exact"] > 0.9 * counts["symbols steps"]
    assert counts["libgcc checked"] > 10000
