"""libfwalk under the sanitizers, on random states, corrupt stacks and damaged
programs; and a short run of each fuzz target.

The programs check their own properties, and abort on a breach. What is asserted
here is that they were put to the test.
"""
import collections
import re

import pytest

from generator.batch import ISAS, Batch
from generator.program import SHAPES
from support.accuracy import stripped, without_cfi
from support.feeders import feeder
from support.harness import ARCHES, BUILD, ROOT, execute, framewalk, qemu_user

FUZZ = BUILD / "fuzz"
PER_ISA = {"cfi": ARCHES, "code": ARCHES, "program": ARCHES, "table": ARCHES,
           "sframe": ["s390x"]}
TARGETS = [name for path in sorted((ROOT / "tests/fuzz/targets").glob("*.c"))
           for name in ([f"{path.stem}-{arch}" for arch in PER_ISA[path.stem]]
                        if path.stem in PER_ISA else [path.stem])]


@pytest.mark.parametrize("task, states", [
    ("demo.c", 10_000),
    pytest.param("varied/library.c", 50_000, marks=pytest.mark.full)])
def test_any_registers_and_memory(arch, build, task, states):
    done = feeder(arch, "properties", build(arch, task), states)
    counts = {name: int(count) for name, count in
              map(str.split, done.stdout.splitlines())}
    for outcome in ["end", "full", "unstated", "unreadable", "off-stack",
                    "misaligned", "backward", "bad-address", "no-rule",
                    "claimed"]:
        assert counts[outcome] > 0, counts
    assert counts["frames"] > 6 * states


def test_any_state_in_generated_programs(arch, tmp_path):
    """They have the rules and the guesses that compiled code seldom needs."""
    batch = Batch(ISAS[arch], range(40), SHAPES[arch], tmp_path)
    for named in batch.elf, stripped(arch, batch.elf):
        for elf in named, without_cfi(arch, named):
            done = feeder(arch, "properties", elf, 3000)
            assert int(re.match(r"frames (\d+)", done.stdout)[1]) > 4 * 3000


@pytest.mark.parametrize("count", [
    50_000, pytest.param(1_000_000, marks=pytest.mark.full)])
def test_corrupt_stacks(arch, build, tmp_path, count):
    elf, snapshots = build(arch, "snapshots.c"), tmp_path / "snapshots"
    snapshots.write_bytes(qemu_user(arch, elf, text=False).stdout)
    walks, stops = collections.Counter(), collections.defaultdict(set)
    done = feeder(arch, "corrupt", elf, snapshots, count)
    for line in done.stdout.splitlines():
        damage, walker, stop, times = line.split()
        walks[walker] += int(times)
        stops[damage].add(stop)
    assert walks == {"exact": count, "frame": count}
    assert len(stops) == 14
    # Each kind of damage must really have stopped a walker.
    assert all(seen - {"end"} for seen in stops.values()), stops


@pytest.mark.parametrize("task, rounds", [
    ("hard/dynamic_frames.c", 150),
    pytest.param("demo.c", 200, marks=pytest.mark.full)])
def test_damage_is_survived(arch, build, task, rounds):
    done = feeder(arch, "mutate", build(arch, task), rounds)
    built, refused, frames = map(int, re.findall(r"\d+", done.stdout))
    # Both outcomes must occur, and walks must get somewhere.
    assert built + refused == rounds
    assert built > rounds / 2 and refused > 0
    assert frames > built * 200


@pytest.mark.parametrize("rounds", [
    2000, pytest.param(20_000, marks=pytest.mark.full)])
def test_forged_tables_are_survived(arch, build, tmp_path, rounds):
    table = tmp_path / "table"
    framewalk("table", build(arch, "hard/dynamic_frames.c"), "-o", table)
    done = feeder(arch, "forge", table, rounds)
    loaded, refused, frames = map(int, re.findall(r"\d+", done.stdout))
    assert loaded + refused == rounds
    assert loaded > rounds / 10 and refused > rounds / 10
    assert frames > loaded * 10


@pytest.mark.full
@pytest.mark.parametrize("target", TARGETS)
def test_fuzz_target(target, tmp_path):
    done = execute(FUZZ / target, "-seed=1", "-runs=2000", tmp_path,
                   FUZZ / "seeds" / target, cwd=tmp_path, timeout=900)
    seeded, reached = (int(re.search(rf"{stage} +cov: (\d+)", done.stderr)[1])
                       for stage in ("INITED", "DONE"))
    assert 20 < seeded < reached
