"""The position of each step: prologue, body, epilogue, frameless, unlinked.

Two things that owe nothing to the firmware's rules say what is right: the
disassembly, and a plain walker that follows the links.
"""
import collections
import itertools
import re

import pytest

from support.accuracy import WITHOUT_LINKS
from support.harness import (TASKS, Symbols, binutil, json_lines, one_run,
                             walkers)
from support.own_walkers import POSITIONS, RECURSION, failures, mended_example

# The instruction that completes a frame's link, and the first to undo a frame.
LINKS = {"riscv64": r"addi? s0,sp,", "s390x": r"stg %r\d+,0\(%r15\)"}
UNDOES = {"riscv64": r"ld (ra|s0),", "s390x": r"lmg %r\d+,%r15,"}


def positions(arch, elf, tmp_path):
    """For each function: the text and the positions of each pc that ran."""
    run = one_run("verify", elf, "--walker", "frame", "--steps",
                  tmp_path / "steps")
    steps = list(json_lines(tmp_path / "steps"))
    counts = collections.Counter(step["position"] for step in steps)
    for name in POSITIONS:
        tally = walkers(run)["frame"]["positions"][name]
        assert run["positions"][name] == counts[name]
        assert tally["exact"] + failures(tally) == counts[name]

    seen = collections.defaultdict(set)
    for step in steps:
        seen[int(step["truth"][0], 16)].add(step["position"])
    listing = dict(re.findall(r"^ +(\w+):\t(.*)$", binutil(
        arch, "objdump", "-d", "--no-show-raw-insn", elf), re.M))
    symbols, functions = Symbols(arch, elf), collections.defaultdict(list)
    for pc in sorted(seen):
        functions[symbols.name(pc)].append(
            (" ".join(listing[f"{pc:x}"].split()), "/".join(sorted(seen[pc]))))
    return functions


def phases(code):
    return [name for name, _ in itertools.groupby(kind for _, kind in code)]


@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang",
                                                    marks=pytest.mark.full)])
def test_positions_match_the_disassembly(arch, build, tmp_path, cc):
    # grandparent() and parent() call others again and again at one depth, so
    # stale copies of links and return addresses lie ready on the stack.
    functions = positions(arch, build(arch, "positions.c", "--cc", cc),
                          tmp_path)
    for name in "parent", "non_leaf", "paint", "calls_empty", "main":
        code = functions[name]
        linked, undone = (next(index for index, (text, _) in enumerate(code)
                               if re.match(patterns[arch], text)) + 1
                          for patterns in (LINKS, UNDOES))
        assert [kind for _, kind in code] == (
            ["prologue"] * linked + ["body"] * (undone - linked) +
            ["epilogue"] * (len(code) - undone)), name
    assert phases(functions["leaf"]) == (
        ["frameless"] if arch == "s390x" else POSITIONS[:3])


def test_without_links_there_is_no_body(arch, build, tmp_path):
    functions = positions(arch, build(arch, RECURSION, "--cflags",
                                      WITHOUT_LINKS[arch]), tmp_path)
    assert phases(functions["main"]) == ["prologue", "unlinked", "epilogue"]
    assert phases(functions["leaf"]) == ["frameless"]
    assert phases(functions["hand_over"]) == ["frameless"]


@pytest.mark.full
def test_millicode_is_prologue_and_epilogue(build, tmp_path):
    functions = positions("riscv64", build(
        "riscv64", "hard/saved_registers.c", "--cc", "clang",
        "-Os", "--cflags", "-msave-restore"), tmp_path)
    assert phases(functions["f"]) == ["prologue", "body"]
    routines = [code for name, code in functions.items()
                if str(name).startswith("__riscv_")]
    stores = {kind for code in routines for text, kind in code
              if text.startswith("sd ")}
    loads = {kind for code in routines for text, kind in code
             if text.startswith("ld ")}
    assert (stores, loads) == ({"prologue"}, {"epilogue"})


@pytest.mark.full
@pytest.mark.parametrize("cc, level, name", [
    ("gcc", "-O0", "frames"), ("gcc", "-O3", "control"),
    ("clang", "-O2", "frames"), ("clang", "-Os", "escapes")])
def test_a_link_walker_is_right_in_every_body(arch, build, source, cc, level,
                                              name):
    run = one_run("verify", build(arch, TASKS / "varied" / f"{name}.c",
                                  "--cc", cc, level),
                  "--walker", source(mended_example(), "links.c"),
                  "--walker", "frame", "--max-steps", 30000)
    for walker in run["walkers"]:
        assert not failures(walker["positions"]["body"])
    # Nor has that been bought by calling few steps a body.
    counts = run["positions"]
    assert counts["body"] > max(counts["prologue"], 1000)
