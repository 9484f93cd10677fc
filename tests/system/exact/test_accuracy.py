"""`exact` on our own programs, across compilers, levels and frame options."""
import pytest

from support.accuracy import LINUX, check_both_ways, without_cfi
from support.harness import binutil, framewalk, one_run, walkers
from support.matrix import MATRIX

# What the same sources print when built for an x86-64 host with glibc.
OUTPUTS = {
    "control": "1832478\n",
    "escapes": "486\n",
    "frames": "4714\n",
    "library": "FrameItsKnow|0x1ff|bytes|2001-09-09 Sun\n",
    "numbers": "6.416986127 12193704691441384 53\n",
}

# `make test` gives each program one of these, in turn.
QUICK = [("-O2", False), ("-Os", True), ("-O3", False), ("-O0", True),
         ("-O2", True)]


def cases():
    for name, quick in zip(OUTPUTS, QUICK):
        for cell in MATRIX:
            is_quick = cell.cc == "gcc" and (cell.level, cell.links) == quick
            yield pytest.param(name, cell, id=f"{name}-{cell}",
                               marks=[] if is_quick else [pytest.mark.full])


@pytest.mark.parametrize("name, cell", cases())
def test_exact_at_every_step(build, name, cell):
    elf = build(cell.arch, f"varied/{name}.c", *cell.options())
    check_both_ways(elf, OUTPUTS[name], switches=5 * (name == "escapes"))


def test_code_walker_is_exact_on_a_file_without_cfi(build, arch, tmp_path):
    elf = build(arch, "varied/escapes.c")
    withheld = one_run("verify", "--walker", "code", elf)
    removed = one_run("verify", "--walker", "exact", without_cfi(arch, elf))
    code, exact = walkers(withheld)["code"], walkers(removed)["exact"]
    assert [*code.pop("modules").values()] == [*exact.pop("modules").values()]
    assert code == {**exact, "name": "code"}
    # A run's tables include the vDSO's, which keeps its CFI.
    stored = tmp_path / "withheld", tmp_path / "removed"
    framewalk("table", "--walker", "code", elf, "-o", stored[0])
    framewalk("table", without_cfi(arch, elf), "-o", stored[1])
    assert stored[0].read_bytes() == stored[1].read_bytes()


def test_the_programs_reach_into_libgcc(build, arch):
    elf = build(arch, "varied/numbers.c")
    assert " __divti3\n" in binutil(arch, "nm", elf)


def test_cfi_walker_has_nothing_else_to_go_by(build, arch):
    elf = without_cfi(arch, build(arch, "hard/stale_link.c"))
    run = one_run("verify", "--walker", "cfi", elf)
    cfi = walkers(run)["cfi"]
    assert cfi["truncated"] > run["steps"] / 2
    assert cfi["truncated"] + cfi["exact"] == run["steps"]
    assert cfi["silent"] == 0


def test_debug_frame_serves_in_place_of_eh_frame(build, arch):
    elf = build(arch, "hard/dynamic_frames.c", "--cflags",
                "-fno-asynchronous-unwind-tables -fno-unwind-tables")
    assert ".debug_frame" in binutil(arch, "readelf", "-SW", elf)
    run = one_run("verify", "--walker", "cfi", elf)
    assert walkers(run)["cfi"]["exact"] == run["steps"]


def test_frame_ranks_between_linux_and_exact(build, arch):
    run = one_run("verify", build(arch, "demo.c"))
    exact = {name: walker["exact"] for name, walker in walkers(run).items()}
    linux = max(exact[name] for name in LINUX[arch])
    assert linux < exact["frame"] < exact["exact"] == run["steps"]
    assert exact["frame"] > 0.75 * run["steps"]
