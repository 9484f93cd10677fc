"""`framewalk bench`. Its figures count instructions, and repeat exactly."""
import shutil

import pytest

from support.harness import (BUILD, FRAMEWALK, Symbols, execute, framewalk,
                             one_run)

LIMITS = {"exact": 15, "exact_cold": 100, "frame": 16}


@pytest.fixture(scope="module")
def programs(arch):
    run = one_run("bench", "--arch", arch)
    return {"small": run, "large": run["large"]}


@pytest.fixture(params=["small", "large"])
def program(request, programs):
    return programs[request.param]


@pytest.mark.parametrize("walker", LIMITS)
def test_cost_per_frame(program, walker):
    costs = program["per_frame"]
    assert costs["floor"] < costs[walker] <= LIMITS[walker]


def test_cost_per_sample(program):
    assert program["source"] in ("sstc", "cpu-timer")
    assert 16 * program["per_frame"]["exact"] < program["per_sample"] <= 600


def test_crossing_modules_adds_little(program):
    costs = program["per_frame"]
    assert costs["floor"] < costs["modules"] <= costs["exact"] + 2
    assert costs["modules"] < costs["modules_cold"] <= 150


def test_yardsticks(program):
    costs = program["per_frame"]
    assert 5 <= costs["floor"] <= 12
    assert costs["exact"] < costs["exact_cold"] < costs["libgcc"] / 5


def test_sframe_is_measured_where_it_is_defined(arch, program):
    costs = program["per_frame"]
    assert ("sframe" in costs) == ("sframe_bytes" in program) == (
        arch == "s390x")
    if arch == "s390x":
        assert costs["exact_cold"] < costs["sframe"] <= 400
        assert 0 < program["sframe_bytes"] <= program["eh_frame_bytes"]


def test_large_program_has_ten_times_the_functions(programs):
    small, large = programs.values()
    assert large["functions"] >= 10 * small["functions"]


def test_table_is_no_larger_than_eh_frame(program):
    assert 0 < program["table_bytes"] <= program["eh_frame_bytes"]


def test_report(arch, programs):
    rows = [line.split() for line in
            framewalk("bench", "--arch", arch).stdout.splitlines()]
    for name in programs["small"]["per_frame"]:
        assert ["per", "frame:", name] + [
            f"{program['per_frame'][name]:.1f}"
            for program in programs.values()] in rows


RETURN = {"riscv64": b"\x82\x80", "s390x": b"\x07\xfe"}
LOAD_ADDRESS = 0x10000


def test_wrong_chain_fails_the_command(arch, tmp_path):
    """In a copy of the benchmark, `frame` returns at once."""
    (tmp_path / "bin").mkdir()
    (tmp_path / arch / "bench").mkdir(parents=True)
    shutil.copy(FRAMEWALK, tmp_path / "bin")
    shutil.copy(BUILD / arch / "firmware.elf", tmp_path / arch)
    elf = shutil.copy(BUILD / arch / "bench" / "small.elf",
                      tmp_path / arch / "bench")
    with open(elf, "r+b") as file:
        file.seek(Symbols(arch, elf).range("fwalk_frame")[0] - LOAD_ADDRESS)
        file.write(RETURN[arch])
    done = execute(tmp_path / "bin" / "framewalk", "bench", "--arch", arch,
                   status=1)
    assert "frame: the chain is wrong" in done.stderr
    assert done.stdout == ""
