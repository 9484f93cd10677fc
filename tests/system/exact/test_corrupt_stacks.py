"""Seeded corruptions on the real ISAs: tests/tasks/hard/corrupt_often.c."""
import collections

import pytest

from support.accuracy import LINUX
from support.harness import Symbols
from support.machine import boot

NO_SUCH_CALL = 9999
MAX_STACK = 16

# The task's kinds of damage, and the stops by which frame and exact name them.
# None: the damage may look like a true frame.
DAMAGES = [
    ("none", {"end"}, {"end"}),
    ("cycle", {"backward"}, {"backward"}),
    ("down", {"backward"}, {"backward"}),
    ("misaligned", {"misaligned"}, {"misaligned"}),
    ("unmapped", {"off-stack"}, {"unreadable"}),
    ("supervisor", {"off-stack"}, {"unreadable"}),
    ("straddle", {"off-stack"}, {"unreadable", "misaligned"}),
    ("return-odd", {"bad-address"}, {"bad-address"}),
    ("return-wild", {"bad-address"}, {"bad-address"}),
    ("return-entry", None, {"bad-address"}),
    ("scribble", None, None),
]
Walk = collections.namedtuple("Walk", "damage intact stop chain")

ROUNDS = [300, pytest.param(10_000, marks=pytest.mark.full)]


def walks(arch, build, rounds, walker):
    """The run ends well only if no walk has faulted or hung."""
    elf = build(arch, "hard/corrupt_often.c", "--cflags", f"-DROUNDS={rounds}")
    log = boot(arch, elf, f"mode=trace walkers={walker} max-stack={MAX_STACK}")
    assert log.end["status"] == 0
    assert log.one("trace")["walker"] == walker
    found = [Walk(DAMAGES[call["args"][0]], call["args"][1], call["stop"],
                  call["chain"])
             for call in log.all("syscall") if call["number"] == NO_SUCH_CALL]
    assert len(found) == 1 + rounds
    assert len({walk.damage[0] for walk in found}) == len(DAMAGES)
    return elf, found


@pytest.mark.parametrize("rounds", ROUNDS)
@pytest.mark.parametrize("walker", ["frame", "exact"])
def test_damage_is_named_and_nothing_after_it_is_listed(arch, build, rounds,
                                                        walker):
    elf, (sound, *spoilt) = walks(arch, build, rounds, walker)
    assert sound.stop == "end"
    assert Symbols(arch, elf).names(map(hex, sound.chain)) == [
        "level0", "level1", "level2", "level3", "level4", "main", "_start"]
    for walk in spoilt:
        stops = walk.damage[1 if walker == "frame" else 2]
        assert walk.chain[:walk.intact] == sound.chain[:walk.intact], walk
        if stops:
            assert walk.stop in stops and len(walk.chain) == walk.intact, walk


@pytest.mark.full
@pytest.mark.parametrize("version", [0, 1])
def test_linux_reads_nothing_through_a_forbidden_link(arch, build, version):
    walker = LINUX[arch][version]
    _, (sound, *spoilt) = walks(arch, build, 10_000, walker)
    # linux-2023 begins with an extra entry. Entry 1 may be a stale one.
    extra = walker == "linux-2023"
    for walk in spoilt:
        if walk.damage[0] == "cycle":
            assert (walk.stop, len(walk.chain)) == ("full", MAX_STACK), walk
        elif walk.damage[0] in ("unmapped", "supervisor", "straddle"):
            assert walk.chain[2:] == sound.chain[2:walk.intact + extra], walk
