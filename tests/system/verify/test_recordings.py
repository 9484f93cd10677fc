"""`verify --save` and `replay`: the host sees what the firmware saw."""
import json
import shutil

import pytest

from support import manual
from support.corpus import DUKTAPE
from support.glibc import build_dynamic, build_library, build_static
from support.harness import ARCHES, ROOT, TASKS, framewalk, one_run, walkers
from support.recordings import (EVENTS, FILE, MAGIC, RECORD, bytes_of_steps,
                                on_pipe, read_parts, with_steps,
                                without_tables, write_parts)

full = pytest.mark.full
PROBES = ROOT / "tests/walkers/probes.c"
CFI = "-fasynchronous-unwind-tables"
ALL = "linux-2024,frame,exact,cfi,code"


@pytest.fixture(scope="module")
def probes(tmp_path_factory):
    return on_pipe(PROBES, tmp_path_factory.mktemp("pipe") / "piped")


@pytest.fixture(scope="module")
def changes(arch, tmp_path_factory):
    return build_static(arch, "changes.c", tmp_path_factory.mktemp("changes"))


@pytest.fixture(scope="module")
def small(build, tmp_path_factory):
    """A recording, and its run."""
    path = tmp_path_factory.mktemp("small") / "small.rec"
    return path, one_run("verify", build("s390x", "hard/signals.c"), "--save",
                         path)


def check_replay(tmp_path, chosen, *arguments, **options):
    saved = tmp_path / "run.rec"
    live = one_run("verify", "--save", saved, "--walker", chosen, *arguments,
                   **options)
    again = one_run("replay", saved, "--walker", chosen,
                    status=options.get("status", 0))
    assert without_tables(again) == without_tables(live)
    assert [(one["name"], one["size"]) for one in again.get("tables", [])] == \
        [(one["name"], one["size"]) for one in live.get("tables", [])]
    return live


def check_probes(tmp_path, probes, *arguments, **options):
    run, steps = with_steps(tmp_path, "verify", "--walker", PROBES, "--walker",
                            "frame", *probes, *arguments, **options)
    chains = [step["chains"] for step in steps if step["chains"]]
    assert [one["piped"] for one in chains] == \
        [one["probes"] for one in chains]
    assert len({one["probes"][1] for one in chains}) > 20
    return run


def test_replay_gives_the_results_of_verify(small):
    path, live = small
    assert without_tables(one_run("replay", path)) == without_tables(live)
    assert walkers(live)["linux-2023"]["sites"]


@full
def test_the_suite_replays_with_every_walker(arch, tmp_path):
    check_replay(tmp_path, ALL, "--arch", arch)


def test_the_host_sees_every_change_of_memory(changes, probes, tmp_path):
    """And stepping takes no more steps for it."""
    run = check_probes(tmp_path, probes, changes, "--only", "look",
                       input="some input")
    plain = one_run("run", changes, input="some input")
    assert (run["threads"], run["steps"]) == (2, plain["steps"])


@full
def test_the_host_sees_each_store_at_once(arch, changes, probes, tmp_path):
    stepper = {"riscv64": "breakpoint", "s390x": "interrupt"}[arch]
    run = check_probes(tmp_path, probes, changes, "--stepper", stepper)
    assert run["steps"] == one_run("run", changes)["steps"]


@full
@pytest.mark.parametrize("choice", [("--visits", 2), ("--period", 13)])
def test_the_host_sees_what_skipped_steps_wrote(changes, probes, tmp_path,
                                                choice):
    run = check_probes(tmp_path, probes, changes, *choice)
    assert run["steps"] == one_run("run", changes)["steps"]


@full
def test_threads_replay(changes, tmp_path):
    assert check_replay(tmp_path, ALL, changes)["threads"] == 2


@full
def test_a_recording_holds_the_libraries_that_came_and_went(arch, tmp_path):
    plugins = tmp_path / "plugins"
    plugins.mkdir()
    files = [build_library(arch, "plugin.c", plugins / f"{frame}.so",
                           f"-DFRAME={frame}", CFI) for frame in (16, 200)]
    saved = tmp_path / "run.rec"
    chosen = ["--walker", "frame,exact,libdw,gdb"]
    live = one_run("verify", "--save", saved, *chosen, "--file", plugins,
                   "--only", "plugin_run,called_back", "--max-stack", 4,
                   build_dynamic(arch, "opener.c", plugins / "opener", CFI),
                   "--", *files, files[0])
    shutil.rmtree(plugins)
    assert without_tables(one_run("replay", saved, *chosen)) == \
        without_tables(live)
    for name in "exact", "libdw", "gdb":
        assert walkers(live)[name]["exact"] == \
            live["steps"] - live["unjudged"] > 30
    assert {site["module"] for site in walkers(live)["frame"]["sites"]} >= \
        {"16.so", "200.so"}


def test_several_tasks_and_a_fault_replay(build, source, tmp_path):
    faults = source("int main(void) { return *(volatile int *)8; }")
    live = check_replay(tmp_path, "frame,exact", "--task", faults,
                        build("riscv64", "hard/leaf.c"), status=3)
    assert [task["result"] for task in live["tasks"]] == ["exited", "fault"]


@full
@pytest.mark.long
def test_a_very_deep_truth_replays(arch, source, tmp_path):
    deep = source("""
        __attribute__((noinline)) int down(int n) {
            volatile int below = n ? down(n - 1) : 0;
            return below;
        }
        int main(void) { return down(4400); }""")
    live = check_replay(tmp_path, "frame,exact", "--arch", arch, deep,
                        "--max-stack", 5)
    assert max(site["depth"] for site in walkers(live)["frame"]["sites"]
               if "depth" in site) > 2


def test_a_step_takes_few_bytes(small):
    path, live = small
    assert bytes_of_steps(path) < 16 * live["steps"]


@full
@pytest.mark.long
def test_the_size_of_duktapes_recording(arch, build, tmp_path):
    elf = build(arch, "corpus/duktape_main.c", f"{DUKTAPE}/duktape.c",
                "--cflags", f"-I{DUKTAPE} -w -g0")
    framewalk("verify", elf, "--walker", "exact", "--max-steps", 1000000,
              "--save", tmp_path / "saved",
              input=(TASKS / "corpus/script.js").read_text())
    sizes = manual.figures("docs/replay.md",
                           "takes # bytes a step on riscv64 and # on s390x")
    assert bytes_of_steps(tmp_path / "saved") / 1000000 == \
        manual.cost(sizes[ARCHES.index(arch)])


def test_equal_runs_give_equal_bytes(small, build, tmp_path):
    framewalk("verify", build("s390x", "hard/signals.c"), "--walker", "frame",
              "--save", tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == small[0].read_bytes()


def test_replay_has_the_checks_and_reports(small, tmp_path):
    path, live = small
    baseline = tmp_path / "baseline.json"
    baseline.write_text(json.dumps({"format": 1, "runs": [live]}))
    framewalk("replay", path, "--require", "exact", "--baseline", baseline)
    done = framewalk("replay", "-", "--require", "linux-2023", "--tap",
                     input=path.read_bytes(), text=False, status=1)
    assert b"not ok" in done.stdout and b"signals.elf --arch" in done.stdout
    short = walkers(one_run("replay", path, "--max-stack", 1))
    assert short["linux-2023"]["sites"] == []


def test_replay_judges_only_the_functions_that_are_named(small, build):
    only = ["--only", "handler,[vdso]"]
    live = one_run("verify", build("s390x", "hard/signals.c"), *only)
    again = one_run("replay", small[0], *only)
    assert again.pop("only") == ["handler", "[vdso]"] and live.pop("only")
    assert without_tables(again) == without_tables(live)
    assert 0 < live["skipped"] < live["steps"]
    assert "Did you mean" in framewalk("replay", small[0], "--only", "handlr",
                                       status=2).stderr


def test_replay_needs_no_other_program(small):
    run = one_run("replay", small[0], env={"PATH": "/absent"})
    site = walkers(run)["linux-2023"]["sites"][0]
    assert "function" in site and "instruction" not in site


def test_a_failed_run_leaves_an_old_recording_alone(tmp_path):
    saved = tmp_path / "old"
    saved.write_text("old")
    framewalk("verify", "--arch", "s390x", "--save", saved, "--qemu", "false",
              status=3)
    assert [one.read_text() for one in tmp_path.iterdir()] == ["old"]


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 4]) + data[at + 1:]


@pytest.mark.parametrize("damage, cause", [
    (lambda data: b"", "is empty"),
    (lambda data: b"{}", "is not a recording"),
    (lambda data: data[:len(MAGIC) - 1], "its first line is not whole"),
    (lambda data: data.replace(b" 1\n", b" 2\n", 1), "is in format 2"),
    (lambda data: data.replace(b"\n", b"\r\n"), "line ends were converted"),
    (lambda data: data[:len(data) // 2], "is cut short"),
    (lambda data: data[:-1], "is cut short"),
    (lambda data: flip(data, len(data) // 2), "is damaged: "),
    (lambda data: flip(data, len(data) - 2), "doesn't match checksum"),
    (lambda data: data + data, "more follows its end"),
])
def test_a_damaged_file_is_refused(small, tmp_path, damage, cause):
    (tmp_path / "bad").write_bytes(damage(small[0].read_bytes()))
    done = framewalk("replay", tmp_path / "bad", status=2)
    assert cause in done.stderr and not done.stdout


@pytest.mark.parametrize("part, cause", [
    ([EVENTS, 0, b"\0", b"\x7f"], "an event is of an unknown kind"),
    ([EVENTS, 0, b"\0", b"\x31\x7f"], "more calls return than were made"),
    ([EVENTS, 0, b"\0", b"\x33\x00\x09"], "an event is cut short"),
    ([EVENTS, 5, b"\0", b""], "a task that it does not have"),
    ([RECORD, 0, b"\0", b"\x09"], "a record of its log is cut short"),
    ([9, 0, b"\0", b""], "a part is of no known kind"),
])
def test_a_senseless_part_is_refused(small, tmp_path, part, cause):
    parts = read_parts(small[0])
    bad = write_parts(tmp_path / "bad", parts[:-1] + [part, parts[-1]])
    assert cause in framewalk("replay", bad, status=2).stderr


def test_a_recording_writes_no_file_outside_its_folder(small, tmp_path):
    parts = read_parts(small[0])
    (tmp_path / "tmp").mkdir()
    parts.insert(-1, [FILE, 0, b"/../../../escaped\0", b"x"])
    framewalk("replay", write_parts(tmp_path / "odd", parts),
              env={"TMPDIR": tmp_path / "tmp", "PATH": "/usr/bin"})
    assert sorted(one.name for one in tmp_path.rglob("*")) == ["odd", "tmp"]


@pytest.mark.parametrize("arguments, cause", [
    (["replay", "x", "--walker", PROBES], "--walker takes one of"),
    (["replay", "x", "y"], "replay reads one recording"),
    (["replay", "absent"], "absent: No such file"),
    (["verify", "--save", "x", "--steps", "x"], "name the same file"),
    (["image", "-o", "x", "verify", "--save", "y", TASKS / "demo.c"],
     "an image runs without the host"),
])
def test_bad_usage_is_refused(tmp_path, arguments, cause):
    assert cause in framewalk(*arguments, status=2, cwd=tmp_path).stderr


def test_a_recording_of_one_function_answers_for_no_other(build, tmp_path):
    program, saved = build("riscv64", "demo.c"), tmp_path / "main.rec"
    baseline = tmp_path / "insert.json"
    framewalk("verify", program, "--only", "main", "--registers", "--save",
              saved)
    baseline.write_text(
        framewalk("verify", program, "--only", "insert", "--json").stdout)
    assert "none of the functions" in framewalk(
        "replay", saved, "--baseline", baseline, status=2).stderr
    assert "The CFI's rules" in framewalk("replay", saved).stdout
    done = framewalk("replay", saved, "--only", "insert")
    assert "no function of --only ran at a recorded step" in done.stderr
    assert "The CFI's rules" not in done.stdout


def test_a_walker_of_the_other_isa_is_refused(small):
    assert "but the recording is for s390x" in framewalk(
        "replay", small[0], "--walker", "linux-2019", status=2).stderr
