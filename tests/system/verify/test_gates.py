"""verify in CI: --require, --baseline, --only and --tap."""
import json
import re

import pytest

from support.harness import (Symbols, execute, framewalk, json_lines, one_run,
                             walkers)
from support.own_walkers import EXAMPLE, POSITIONS, RECURSION, failures, hints

LINUX = ["--walker", "linux-2024"]


@pytest.fixture(scope="module")
def elf(build):
    return build("s390x", RECURSION)


@pytest.fixture(scope="module")
def saved(elf):
    return framewalk("verify", elf, *LINUX, "--json").stdout


def test_require_by_position(elf):
    done = framewalk("verify", elf, *LINUX, "--require", "linux-2024:body",
                     "--require", "linux-2024:prologue", status=1)
    assert re.findall(r"--require (\S+) failed", done.stderr) == [
        "linux-2024:prologue"]
    assert re.search(r"^body +\d+ +100%$", done.stdout, re.M)
    assert len(hints(done.stderr)) == 1


def test_require_wants_a_whole_run(elf):
    done = framewalk("verify", elf, "--walker", "exact", "--require", "exact",
                     "--max-steps", 20, status=1)
    assert "did not reach the program's end" in done.stderr


@pytest.mark.parametrize("arguments, words", [
    ("--require exakt", "Did you mean exact"),
    ("--require exact:middle", "one of prologue, body"),
    ("--require linux-tree", "needs --linux"),
    ("--only decsend", "Did you mean descend"),
    ("--tap --json", "both write to stdout"),
    ("--baseline absent.json", "absent.json")])
def test_bad_gates_are_refused(elf, arguments, words):
    done = framewalk("verify", elf, *arguments.split(), status=2)
    assert words in done.stderr


def test_only(elf, saved, tmp_path):
    [whole] = json.loads(saved)["runs"]
    (tmp_path / "saved").write_text(saved)
    run = one_run("verify", elf, *LINUX, "--only", "leaf,descend", "--steps",
                  tmp_path / "steps", "--baseline", tmp_path / "saved")
    chosen = {name: whole["function_steps"][name]
              for name in ("leaf", "descend")}
    assert run["function_steps"] == chosen
    assert run["steps"] - run["unjudged"] == sum(chosen.values())
    assert run["walkers"][0]["sites"] == [
        site for site in whole["walkers"][0]["sites"]
        if site["function"] in chosen]
    symbols = Symbols("s390x", elf)
    assert {symbols.name(step["truth"][0])
            for step in json_lines(tmp_path / "steps")} == set(chosen)
    assert not run["baseline"]["better"]


def test_only_takes_a_function_of_the_vdso(arch, build):
    name = {"riscv64": "__vdso_clock_gettime",
            "s390x": "__kernel_clock_gettime"}[arch]
    elf = build(arch, "hard/vdso_clock.c")
    whole = one_run("verify", elf, *LINUX)["function_steps"]
    run = one_run("verify", elf, *LINUX, "--only", name)
    assert run["function_steps"] == {name: whole[name]}


def test_no_output_replaces_the_baseline(elf, saved, tmp_path):
    file = tmp_path / "saved"
    file.write_text(saved)
    done = framewalk("verify", elf, *LINUX, "--baseline", file,
                     "--steps", file, status=2)
    assert "it is also an input" in done.stderr and file.read_text() == saved


def as_released(document):
    """Leaves only the keys that version 0.1 wrote and the comparison reads."""
    for run in document["runs"]:
        for key in "identity", "function_steps", "positions":
            del run[key]
        for walker in run["walkers"]:
            del walker["positions"], walker["crashed_unjudged"]


@pytest.mark.parametrize("age", [as_released, lambda document: None])
def test_baseline_by_site(elf, saved, tmp_path, age):
    document = json.loads(saved)
    age(document)
    sites = document["runs"][0]["walkers"][0]["sites"]
    new, rarer = sites.pop(0), sites[0]
    rarer["count"] += 2
    (tmp_path / "saved").write_text(json.dumps(document))
    done = framewalk("verify", elf, *LINUX, "--baseline", tmp_path / "saved",
                     status=1)
    better, worse = done.stdout.split("1 site worse than in the baseline:\n")
    assert worse.startswith(f"  linux-2024 at {new['truth_names'][0]}: "
                            f"failures 0 -> {new['count']}\n")
    assert better.endswith(
        "1 site better than in the baseline:\n"
        f"  linux-2024 at {rarer['truth_names'][0]}: "
        f"failures {rarer['count']} -> {rarer['count'] - 2}\n")
    assert hints(worse)[0].endswith(f"--step {new['step']}")


def test_baseline_by_function(build, saved, tmp_path):
    def compare(*options, status):
        return one_run("verify", build("s390x", RECURSION, *options), *LINUX,
                       "--baseline", tmp_path / "saved",
                       status=status)["baseline"]

    (tmp_path / "saved").write_text(saved)
    moved = compare("--cflags", "-falign-functions=64", status=0)
    assert (moved["by"], moved["worse"], moved["better"]) == (
        "function", [], [])
    broken = compare("--cflags", "-mno-backchain", status=1)
    assert "descend" in [change["place"] for change in broken["worse"]]


def test_an_old_baseline_of_another_c_library(elf, saved, tmp_path):
    document = json.loads(saved)
    as_released(document)
    [run] = document["runs"]
    run["steps"] -= 1
    run["walkers"][0]["sites"].clear()
    (tmp_path / "saved").write_text(json.dumps(document))
    result = one_run("verify", elf, *LINUX, "--baseline", tmp_path / "saved",
                     status=1)["baseline"]
    assert {change["place"] for change in result["worse"]} == {
        "main", "hand_over", "descend", "leaf"}


@pytest.mark.parametrize("change, words", [
    (lambda text: text[:200], "is not what `verify --json` prints"),
    (lambda text: "[]", "has no runs"),
    (lambda text: text.replace('"format": 1', '"format": 2'), "format 1"),
    (lambda text: text.replace("s390x", "riscv64"), "no results of verify"),
    (lambda text: text.replace("linux-2024", "other"), "none of the walkers"),
    (lambda text: text.replace('"arch"', '"only": ["leaf"], "arch"'),
     "none of the functions")])
def test_a_bad_baseline_is_refused(elf, saved, tmp_path, change, words):
    (tmp_path / "saved").write_text(change(saved))
    done = framewalk("verify", elf, *LINUX, "--baseline", tmp_path / "saved",
                     "--only", "main", status=2)
    assert words in done.stderr


def test_a_baseline_of_a_walker_that_the_run_lacks(elf, saved, tmp_path):
    document = json.loads(saved)
    walkers = document["runs"][0]["walkers"]
    walkers.append(dict(walkers[0], name="linux-tree"))
    (tmp_path / "saved").write_text(json.dumps(document))
    done = framewalk("verify", elf, *LINUX, "--baseline", tmp_path / "saved",
                     status=2)
    assert "is of linux-tree, which this run lacks" in done.stderr


@pytest.mark.parametrize("required, status", [("linux-2024:body", 0),
                                              ("linux-2024", 1)])
def test_tap(elf, saved, tmp_path, required, status):
    (tmp_path / "saved").write_text(saved)
    tap = framewalk("verify", elf, *LINUX, "--require", required, "--tap",
                    "--baseline", tmp_path / "saved", status=status).stdout
    tallies = json.loads(saved)["runs"][0]["walkers"][0]["positions"]
    assert re.findall(r"^(not )?ok \d+ - s390x linux-2024:(\w+)", tap, re.M
                      ) == [("not " * bool(failures(tallies[name])), name)
                            for name in POSITIONS]
    (tmp_path / "out.tap").write_text(tap)
    proved = execute("prove", "--exec", "cat", tmp_path / "out.tap",
                     status=status)
    assert "Tests=7," in proved.stdout and "Parse errors" not in proved.stdout


@pytest.mark.full
def test_the_suite(arch):
    done = framewalk("verify", "--arch", arch, "--walker", EXAMPLE, "--json",
                     "--require", "exact", "--require", "frame:body")
    [run] = json.loads(done.stdout)["runs"]
    assert run["status"] == 0 and all(run["positions"].values())
    shapes = {name.split(".")[0] for name in run["function_steps"]}
    assert shapes >= {"leaf", "dynamic_frames", "long_jump", "no_cfi",
                      "signals", "vdso_clock", "coroutines"}
    assert failures(walkers(run)["my_walker"]["positions"]["body"])


def test_a_baseline_must_be_of_verify_with_the_same_max_stack(build, tmp_path):
    elf, saved = build("s390x", "hard/leaf.c"), tmp_path / "saved"

    def gate(*options, status=2):
        return framewalk("verify", elf, "--baseline", saved, *options,
                         status=status).stderr

    saved.write_text(framewalk("verify", elf, "--json").stdout)
    gate("--max-stack", 127, status=0)
    assert "was made with --max-stack 127, and" in gate("--max-stack", 2)
    saved.write_text(
        framewalk("verify", elf, "--json", "--max-stack", 2).stdout)
    gate("--max-stack", 2, status=0)
    assert "was made with --max-stack 2, and" in gate()
    saved.write_text(framewalk("explain", elf, "--json", "--step", 9).stdout)
    assert "has no results of verify" in gate()
