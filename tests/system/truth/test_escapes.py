"""The truth and `exact` on tests/tasks/truth/escapes.c."""
import pytest

from support.accuracy import Trace, stripped
from support.harness import TASKS, walkers

# A way out, and the callers of each of its probes, up to main.
WAYS = {
    "raised": 3 * ["try_call raised"],
    "grown": ["grown"],
    "revisits": 2 * ["leaves_stack call_on revisits"],
    "labelled": ["has_label labelled"],
    "branched": 2 * ["branches_with_link branched"],
    "moved": ["moves_link moved"],
}
THUNKS = "-mindirect-branch=thunk -mfunction-return=thunk"


def escapes(arch, build, flags=""):
    return build(arch, "truth/escapes.c", TASKS / "truth/escapes.S",
                 "--cflags", flags)


def check(arch, elf, tmp_path, way):
    trace = Trace(arch, elf, tmp_path, "--walker", "exact", "--", way)
    entry = trace.symbols.range("probe")[0]
    probes = [step for step in trace.steps if step.pc == entry]
    assert [" ".join(trace.names(step.truth)[1:-2])
            for step in probes] == WAYS[way] + [""]
    assert all(step.chains["exact"] == step.truth for step in probes)
    assert walkers(trace.run)["exact"]["silent"] == 0
    assert "lost_track" not in trace.run
    return trace


@pytest.mark.parametrize("way", WAYS)
def test_with_symbols_and_without(arch, way, build, tmp_path):
    elf = escapes(arch, build)
    named = check(arch, elf, tmp_path, way)
    bare = Trace(arch, stripped(arch, elf), tmp_path, "--walker", "exact",
                 "--", way)
    assert ([step.truth for step in bare.steps]
            == [step.truth for step in named.steps])
    assert walkers(bare.run)["exact"]["silent"] == 0


@pytest.mark.parametrize("way, flags", [("raised", "-DJUMP_OVER_HANDLER"),
                                        ("grown", THUNKS)])
def test_s390x_jumps_that_only_look_like_calls(way, flags, build, tmp_path):
    check("s390x", escapes("s390x", build, flags), tmp_path, way)
