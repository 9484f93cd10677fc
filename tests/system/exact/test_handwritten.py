"""`exact` on assembly and C that follow no compiler's habits."""
import pytest

from support.accuracy import (GCC_AND_CLANG, check_exact, check_without_cfi,
                              without_cfi)
from support.harness import TASKS, Symbols, framewalk, json_lines

NEED_CFI = {"linked_stack", "hidden_size", "scrambled_link"}
BEYOND_REACH = {"push_loop"}


@pytest.fixture
def elf(arch, build):
    return build(arch, "hard/handwritten.c",
                 TASKS / "hard" / f"handwritten_{arch}.S")


def stops_short(arch, elf, tmp_path, walker="exact"):
    """{function: stop reasons} for the walks that end early.

    Any other walk must be whole, right and claimed.
    """
    steps, symbols, found = tmp_path / "steps", Symbols(arch, elf), {}
    done = framewalk("verify", "--walker", walker, "--steps", steps, elf)
    assert "sum 126" in done.stderr
    for step in json_lines(steps):
        if step.get("unjudged"):
            continue
        chain, stop = step["chains"][walker], step["stops"][walker]
        assert chain == step["truth"][:len(chain)], symbols.names(chain)
        assert (stop == "end") == (chain == step["truth"])
        if stop != "end":
            found.setdefault(symbols.names(chain)[-1], set()).add(stop)
    return found


def test_only_what_nothing_settles_stops_the_walk(arch, elf, tmp_path):
    assert stops_short(arch, elf, tmp_path) == {"push_loop": {"no-rule"}}


def test_without_cfi_the_walk_stops_rather_than_guesses(arch, elf, tmp_path):
    assert stops_short(arch, without_cfi(arch, elf), tmp_path) == {
        name: {"no-rule"} for name in NEED_CFI | BEYOND_REACH}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("cc", GCC_AND_CLANG)
def test_alloca_between_computed_gotos(arch, build, cc, level):
    elf = build(arch, "hard/threaded.c", "--cc", cc, level)
    check_exact(elf, "sum 236\n")
    check_without_cfi(arch, elf, "sum 236\n")
