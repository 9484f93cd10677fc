"""Walkers from C++, objects and archives; their cache; and --walker-direct."""
import json
import os
import shutil

import pytest

from support.glibc import on_isa
from support.harness import (ARCHES, execute, framewalk, json_lines, one_run,
                             walkers)
from support.own_walkers import MISDEEDS, RECURSION, WALKERS, misbehaving

DIRECT = pytest.mark.parametrize("direct", [
    [], pytest.param(["--walker-direct"], marks=pytest.mark.full)],
    ids=["supervisor", "direct"])


def chains(tmp_path, elf, *arguments):
    """Each walker's chains, from step to step."""
    run = one_run("verify", elf, "--steps", tmp_path / "steps", *arguments)
    steps = list(json_lines(tmp_path / "steps"))
    assert run["status"] == 0 and len(steps) > 100
    return {name: [step["chains"][name] for step in steps if "chains" in step]
            for name in walkers(run)}


def compiled(arch, source, output, *flags):
    """With the toolchain's defaults: position-independent, and with the FPU."""
    execute(f"{arch}-linux-gnu-gcc", "-O2", "-c", "-I", WALKERS / "../../lib"
            / "fwalk", source, *flags, "-o", output)
    return output


@pytest.mark.full
@DIRECT
def test_cplusplus_with_constructors_and_a_heap(arch, build, direct, tmp_path):
    """Two walkers have the same templates, and two tasks the same globals."""
    twin = shutil.copy(WALKERS / "classes.cc", tmp_path / "twin.cpp")
    elf = build(arch, RECURSION)
    found = chains(tmp_path, elf, "--task", elf, "--walker", "frame",
                   "--walker", WALKERS / "classes.cc", "--walker", twin,
                   *direct)
    assert found["classes"] == found["twin"] == found["frame"]


@pytest.mark.full
@on_isa("riscv64")
def test_explain_takes_cplusplus(arch, build):
    assert "Walker classes: exact" in framewalk(
        "explain", build(arch, RECURSION), "--walker", WALKERS / "classes.cc",
        "--step", 0).stdout


@DIRECT
def test_an_archive_brings_its_hooks(arch, build, direct, tmp_path):
    parts = [compiled(arch, WALKERS / f"{name}.c", tmp_path / f"{name}.o",
                      '-DCFI_SECTION=".eh_frame"')
             for name in ("tables", "tables_build")]
    execute(f"{arch}-linux-gnu-ar", "qcs", tmp_path / "both.a", *parts)
    found = chains(tmp_path, build(arch, RECURSION), "--walker", "exact",
                   "--walker", tmp_path / "both.a", *direct)
    assert found["both"] == found["exact"]


@pytest.mark.full
def test_an_object_may_use_the_fpu(arch, source, tmp_path):
    walker = source("""#include <fwalk.h>
        volatile double x = 3;
        enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
            const struct fwalk_regs *regs, struct fwalk_chain *chain)
        {
            x = x / 7 + 1;
            return fwalk_frame(target, regs, chain);
        }""", "floats.c")
    task = source("""volatile double y = 2;
        int main(void)
        {
            double sum = 0;
            for (int i = 0; i < 20; i++)
                sum += y * y;
            return sum != 80;
        }""")
    # The object's ISA is the only one that runs.
    found = chains(tmp_path, task, "--walker", "frame", "--walker",
                   compiled(arch, walker, tmp_path / "floats.o"))
    assert found["floats"] == found["frame"]


def test_an_object_for_the_other_isa_is_refused(build, tmp_path):
    walker = compiled(ARCHES[0], WALKERS / "pointers.c", tmp_path / "w.o")
    done = framewalk("verify", build(ARCHES[1], RECURSION), "--walker", walker,
                     status=2)
    assert f"is for {ARCHES[0]}" in done.stderr


@pytest.mark.full
@on_isa("riscv64")
def test_an_object_is_compiled_once_for_each_input(arch, build, source,
                                                   tmp_path):
    header = source("#define STOP FWALK_STOP_END\n", "stop.h")
    walker = source("""#include <fwalk.h>
        #include "stop.h"
        enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
            const struct fwalk_regs *regs, struct fwalk_chain *chain)
        { return STOP; }""", "stops.c")

    def compiles_and_claims(*more):
        done = framewalk("verify", build(arch, RECURSION), "--walker", walker,
                         "--walker", "frame", "--only", "main", "-v", "--json",
                         *more, env={**os.environ,
                                     "XDG_CACHE_HOME": str(tmp_path)})
        [run] = json.loads(done.stdout)["runs"]
        return ("stops.c -c " in done.stderr,
                walkers(run)["stops"]["claimed"] > 0)

    assert compiles_and_claims() == (True, True)
    assert compiles_and_claims() == (False, True)
    [kept] = (tmp_path / "framewalk" / "walkers").iterdir()
    kept.write_bytes(kept.read_bytes()[:-20])
    assert compiles_and_claims() == (True, True)
    assert compiles_and_claims("--walker-cflags", "-O1") == (True, True)
    header.write_text("#define STOP FWALK_STOP_UNSURE\n")
    assert compiles_and_claims() == (True, False)


def test_a_direct_walker_follows_pointers_and_leaves_no_trace(
        arch, build, tmp_path):
    arguments = [build(arch, RECURSION), "--walker", "exact", "--walker",
                 WALKERS / "pointers.c"]
    expected = chains(tmp_path, *arguments)
    assert max(map(len, expected["pointers"])) > 4
    assert chains(tmp_path, *arguments, "--walker-direct", "--walker-cflags",
                  "-DDIRECT -DWRITES") == expected


@pytest.mark.full
def test_a_direct_walker_follows_modules(arch, build, tmp_path):
    arguments = [build(arch, RECURSION, "--libc", "glibc"), "--period", 499,
                 "--walker", "frame", "--walker", WALKERS / "follows_modules.c"]
    assert chains(tmp_path, *arguments, "--walker-direct") == chains(
        tmp_path, *arguments)


@pytest.mark.full
@on_isa("s390x")
def test_a_direct_walker_crashes_as_others_do(arch, build, source):
    names = ["null_read", "runs_on", "overcounts", "widens", "no_reason"]
    run = one_run("verify", build(arch, RECURSION), "--walker-direct",
                  "--max-steps", 40, *(
                      f"--walker={misbehaving(source, name, MISDEEDS[name][0])}"
                      for name in names))
    for name in names:
        [crash] = walkers(run)[name]["crashes"]
        assert MISDEEDS[name][1] in crash["cause"]
    assert walkers(run)["null_read"]["crashes"][0]["file"].endswith(
        "misbehaves.c")
