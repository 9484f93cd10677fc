"""What verify's report says to lead its reader to a bug."""
import collections
import json
import re
import sys

import pytest

from support.harness import TASKS, framewalk, one_run, walkers
from support.own_walkers import EXAMPLE, RECURSION, WALKERS, hints, run_hint
from support.recordings import command, with_steps


@pytest.fixture(scope="module")
def elf(build):
    return build("riscv64", RECURSION)


@pytest.fixture(scope="module")
def recording(elf, tmp_path_factory):
    path = tmp_path_factory.mktemp("leads") / "run.rec"
    framewalk("verify", elf, "--save", path)
    return path


def test_it_counts_the_steps_at_which_another_is_right(elf, tmp_path):
    run, steps = with_steps(tmp_path, "verify", elf, "--walker",
                            "linux-2024,frame,libdw")
    for name, walker in walkers(run).items():
        right = collections.defaultdict(collections.Counter)
        for step in steps:
            if step["verdicts"][name] != "exact":
                right[step["truth"][0]].update(
                    other for other, verdict in step["verdicts"].items()
                    if verdict == "exact")
        assert {site["pc"]: site.get("right", {})
                for site in walker["sites"]} == right
        assert walker.get("right", {}) == \
            sum(right.values(), collections.Counter())
    assert walkers(run)["linux-2024"]["right"]["frame"] > 0


def test_against_shows_only_such_steps(recording, tmp_path):
    chosen = ["--walker", "linux-2024", "--against", "frame"]
    run, steps = with_steps(tmp_path, "replay", recording, *chosen)
    report = framewalk("replay", recording, *chosen, "--sites", 999).stdout
    sites = walkers(run)["linux-2024"]["sites"]
    wanted = [site for site in sites if "frame" in site.get("right", {})]
    assert 0 < len(wanted) < len(sites)
    assert f"linux-2024 fails at {len(wanted)} sites where frame is right" \
        in report
    shown = re.findall(r"--walker linux-2024 .*--step (\d+)", report)
    assert len(shown) == len(wanted)
    for number in shown:
        verdicts = steps[int(number)]["verdicts"]
        assert verdicts["frame"] == "exact" != verdicts["linux-2024"]


def test_the_users_walker_comes_first_and_is_named(elf):
    report = framewalk("verify", elf, "--walker", EXAMPLE, "--walker",
                       "frame,libdw").stdout
    assert f"Judged as my_walker: {EXAMPLE}\n" in report
    assert re.search(r"Judged as libdw: elfutils 0\.\d+\n", report)
    assert re.search(r"silent\nmy_walker .*\nframe .*\nlibdw ", report)
    assert re.findall(r"^(\w+) fails at", report, re.M)[0] == "my_walker"


REMEMBERS = """
import json, sys
first = {}
for message in map(json.loads, sys.stdin):
    if message["type"] == "walk":
        ra = first.setdefault(message["pc"], message["regs"][1])
        print(json.dumps({"chain": [message["pc"], ra]}), flush=True)
"""


def explained(hint):
    """The walkers at the step of a printed command, and the messages."""
    done = run_hint(hint.replace(" explain ", " explain --json "))
    return walkers(json.loads(done.stdout)["runs"][0]), done.stderr


@pytest.mark.parametrize("choice", [
    ["--only", "leaf", "--period", 3],
    pytest.param([], marks=pytest.mark.full)])
def test_the_printed_command_shows_a_failure_that_needs_state(build, choice):
    elf = build("riscv64", "two_callers.c")
    report = framewalk("verify", elf, "--walker", WALKERS / "remembers.c",
                       "--walker", "frame", "--against", "frame", *choice)
    found, said = explained(hints(report.stdout)[0])
    assert (found["remembers"]["verdict"], found["frame"]["verdict"]) == \
        ("wrong", "exact")
    assert "without its earlier walks, its verdict here is exact" in said


def test_the_printed_command_runs_the_walkers_of_the_host(recording, source):
    piped = command(sys.executable, source(REMEMBERS, "mine.py"))
    arguments = ["replay", recording, *piped, "--walker", "libdw",
                 "--max-stack", 2]
    report = framewalk(*arguments, "--sites", 1).stdout
    [hint] = hints(report)
    step = int(hint.split()[-1])
    [site] = [site for site in walkers(one_run(*arguments))["mine"]["sites"]
              if site.get("step") == step]
    found, _ = explained(hint + " --walker libdw")
    assert found["mine"]["verdict"] == site["verdict"]
    assert found["libdw"]["verdict"] == "exact"


@pytest.mark.full
@pytest.mark.parametrize("name, options", [
    ("libgcc", ["--only", "no_cfi", "--walker", "libgcc"]),
    ("remembers", [TASKS / "two_callers.c", "--only", "leaf", "--walker",
                   WALKERS / "remembers.c", "--walker-direct"]),
    ("backtrace", [RECURSION, "--libc", "glibc", "--cflags",
                   "-static -u backtrace -fno-asynchronous-unwind-tables",
                   "--only", "main", "--walker-function", "backtrace"])])
def test_the_printed_command_runs_a_walker_in_the_task(name, options):
    report = framewalk("verify", "--arch", "riscv64", "--against", "exact",
                       "--sites", 1, *options).stdout
    verdict = re.search(r"; at step [\d,]+, (\w+)", report)[1]
    assert explained(hints(report)[0])[0][name]["verdict"] == verdict != "exact"


@pytest.mark.parametrize("options, cause", [
    (["--step", 5, "--visits", 2], "need --history"),
    (["--at", "main", "--walker", "gdb"], "need a lone --step")])
def test_explain_refuses_what_it_cannot_repeat(elf, options, cause):
    assert cause in framewalk("explain", elf, *options, status=2).stderr


def test_linux_tree_needs_a_tree(elf):
    done = framewalk("verify", elf, "--walker", "linux-tree", status=2)
    assert "--walker linux-tree needs --linux DIR" in done.stderr


def test_a_baselines_largest_changes_come_first(recording, tmp_path):
    run = one_run("replay", recording, "--walker", "linux-2024,frame")
    for walker in run["walkers"]:
        for number, site in enumerate(walker["sites"]):
            site["count"] += number * 7 % 11
    saved = tmp_path / "saved.json"
    saved.write_text(json.dumps({"format": 1, "runs": [run]}))
    better = one_run("replay", recording, "--baseline",
                     saved)["baseline"]["better"]
    sizes = [change["was"] - change["now"] for change in better]
    assert sizes == sorted(sizes, reverse=True) and len(set(sizes)) == 10


@pytest.mark.parametrize("save, cause", [
    (lambda text: text.encode("utf-8-sig"), "a byte-order mark"),
    (lambda text: text.encode("utf-16"), "UTF-16"),
    (lambda text: text.encode("utf-16-le"), "UTF-16"),
    (lambda text: text.encode("utf-16-be"), "UTF-16"),
    (lambda text: text.replace("main", "mäin").encode("latin-1"), "not UTF-8"),
    (lambda text: text[:len(text) // 2].encode(), "it is cut short"),
    (lambda text: b"== riscv64: demo.c exited\n", "the text report"),
    (lambda text: b"", "it is empty"),
])
def test_a_baseline_that_is_not_plain_json(recording, tmp_path, save, cause):
    saved = tmp_path / "saved.json"
    saved.write_bytes(save(framewalk("replay", recording, "--json").stdout))
    assert cause in framewalk("replay", recording, "--baseline", saved,
                              status=2).stderr


@pytest.mark.full
def test_the_suite_takes_the_users_compiler(arch):
    done = framewalk("verify", "--arch", arch, "--cc", "clang", "-Os",
                     "--only", "leaf,signals,unoptimized", "--walker", "frame",
                     "--require", "exact", "--sites", 1)
    assert "suite.c exited with status 0" in done.stdout
    site = re.search(r"^  (\w+\.\w+\+0x\w+): ", done.stdout, re.M)[1]
    shown = run_hint(hints(done.stdout)[0]).stdout
    assert site in shown and "Clang" in shown


def test_a_bad_flag_for_the_suite_is_reported():
    done = framewalk("verify", "--cflags", "-mabsent", status=2)
    assert "the suite's shape calls does not compile" in done.stderr
