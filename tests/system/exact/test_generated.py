"""The truth and the walkers on generated programs: see docs/generator.md.

The generator makes the comparisons, and exits with 1 if one fails. What is
asserted here is that they were made, and on every shape.
"""
import json
import sys

from support.harness import ROOT, execute

SHAPES = ("frame-pointer,alloca,stmg,parked,loop,tail-call,shrink-wrap,"
          "large-frame,indirect-call,jump-table,realignment,signal,cold-part,"
          "noreturn,millicode,stack-probes")


def generate(arch, *options):
    done = execute(sys.executable, "-m", "tests.generator", "--json",
                   "--arch", arch, *options, cwd=ROOT, timeout=3000)
    return json.loads(done.stdout)[arch]


def test_a_few_programs(arch):
    counts = generate(arch, "--count", 8, "--only", SHAPES)["counts"]
    assert counts["symbols exact exact"] == counts["symbols steps"] > 1000
    assert counts["stripped truth right"] > 1000
    assert counts["libgcc checked"] > 500
