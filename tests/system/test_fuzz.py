"""libfwalk under the sanitizers, on damaged programs and random stacks."""
import re

import pytest

from harness import BUILD, execute


@pytest.mark.parametrize("task, rounds", [
    ("hard/dynamic_frames.c", 300),
    pytest.param("demo.c", 400, marks=pytest.mark.full)])
def test_damage_is_survived(arch, build, task, rounds):
    done = execute(BUILD / "unit" / arch / "mutate", build(arch, task), rounds,
                   timeout=900)
    built, refused, frames = map(int, re.findall(r"\d+", done.stdout))
    # Both outcomes must occur, and walks must get somewhere.
    assert built + refused == rounds
    assert built > rounds / 2 and refused > 0
    assert frames > built * 200
