"""Each command's report on a program with libraries or threads."""
import collections
import json
import re
import shutil

import pytest

from support import machine
from support.glibc import build_library, on_isa, opening
from support.harness import (VERDICTS, Symbols, binutil, execute, framewalk,
                             json_lines, one_run, walkers)

full = pytest.mark.full
WORKERS = "../threads/workers.c"


def steps_by_module(run):
    return {module["name"]: module["steps"] for module in run["modules"]}


@full
def test_two_libraries_at_one_address_have_their_own_scores(
        arch, dynamic, plugins, tmp_path):
    arguments = ["--walker", "frame", "--only", "small.so,large.so",
                 dynamic(arch, "opener.c"),
                 *opening(plugins, "small", "large", "small")]
    run = one_run("verify", "--steps", tmp_path / "steps", *arguments)
    steps = steps_by_module(run)
    assert sum(steps.values()) == run["steps"]
    assert [name for name in steps if not name.startswith("ld")] == [
        "opener", "[vdso]", "libc.so.6", "small.so", "large.so"]

    # Each library runs the same instructions, so the lines fall into thirds.
    lines = list(json_lines(tmp_path / "steps"))
    third = steps["large.so"]
    assert len(lines) == 3 * third == steps["small.so"] + third
    assert lines[0]["truth"][0] == lines[third]["truth"][0]
    loaded = {module["name"]: module for module in run["modules"]}
    assert loaded["large.so"]["path"] == str(plugins / "large.so")
    frame = walkers(run)["frame"]
    for name, own in (("large.so", lines[third:-third]),
                      ("small.so", lines[:third] + lines[-third:])):
        own = [line for line in own if not line.get("unjudged")]
        counts = collections.Counter(line["verdicts"]["frame"] for line in own)
        assert {kind: frame["modules"][name][kind] for kind in VERDICTS} == {
            kind: counts[kind] for kind in VERDICTS}
        sites = [site for site in frame["sites"] if site["module"] == name]
        assert sum(s["count"] for s in sites) + counts["exact"] == len(own)
        span = Symbols(arch, plugins / name).range("inner")
        assert {int(s["module_offset"], 16) - s["offset"] for s in sites
                if s.get("function") == "inner"} == {span.start}
        assert {int(s["pc"], 16) - int(s["module_offset"], 16)
                for s in sites} == {int(loaded[name]["bias"], 16)}


def test_the_report_has_a_row_for_each_module(dynamic):
    report = framewalk("verify", "--walker", "exact", "--only", "hello,[vdso]",
                       dynamic("riscv64", "hello.c")).stdout
    assert re.search(r"^module +steps +exact\nhello +\d+ +100%\n"
                     r"\[vdso\] +\d+ +100%\n", report, re.M)


@full
@on_isa("riscv64")
def test_libraries_with_one_name_or_an_odd_one(arch, dynamic, plugins,
                                               tmp_path):
    odd, second = tmp_path / "a\x1b; $b.so", tmp_path / "small.so"
    shutil.copy(plugins / "large.so", second)
    binutil(arch, "strip", "-o", odd, second)
    report = framewalk(
        "verify", "--walker", "frame", "--only", "plugin_run,called_back",
        "--sites", 99, "--file", tmp_path, dynamic(arch, "opener.c"),
        "--file", plugins, "--", odd, plugins / "small.so", second).stdout
    assert re.search(rf"^a\?; \$b.so .*\nsmall.so .*\n{second} ", report, re.M)
    assert "a?; $b.so+0x" in report
    # The commands that it suggests must keep the real name.
    assert "\x1b" not in re.sub(r".* explain .*", "", report)


@full
def test_only_suggests_a_modules_name(arch, dynamic):
    error = framewalk("verify", "--only", "libc.so.7", dynamic(arch, "hello.c"),
                      status=2).stderr
    assert "hello and its libraries have no function libc.so.7" in error
    assert "libc.so.6" in error


@full
@pytest.mark.long
def test_skid_and_explain_count_as_verify_does(dynamic):
    elf = dynamic("riscv64", "hello.c")
    run = one_run("verify", "--walker", "frame", "--only", "main", elf)
    last = one_run("explain", "--walker", "frame", "--step", run["steps"] - 1,
                   elf)
    skid = one_run("skid", "--skid", 2, "--walker", "frame", elf)
    assert last["modules"] == skid["modules"] == run["modules"]
    assert last["module"] == "libc.so.6"
    names = {name for result in skid["results"] for each in result["examples"]
             for name in each["truth_names"]}
    assert names and all(re.fullmatch(r".+\+0x\w+", name) for name in names)


@pytest.mark.parametrize("skid", [[], ["--skid", 3, "--skid-policy", "mixed"]])
def test_record_counts_steps_if_it_stops_at_each(build, skid):
    elf = build("s390x", "hard/vdso_clock.c")
    counted = steps_by_module(one_run("verify", "--period", 4000000000, elf))
    assert len(counted) == 2 and all(counted.values())
    run = one_run("record", "--period", 1, *skid, elf)
    assert steps_by_module(run) == counted
    assert not any("steps" in module for module in one_run(
        "record", "--period", 2, *skid, elf)["modules"])


def test_record_and_trace_tell_threads_apart(arch, dynamic, tmp_path):
    elf = dynamic(arch, WORKERS)
    run = one_run("record", "--period", 499, "--samples", tmp_path / "samples",
                  elf)
    assert sum(each["samples"] for each in run["modules"]) == run["samples"]
    assert {("add", "workers"), ("pthread_mutex_lock", "libc.so.6")} <= {
        (each["name"], each["module"]) for each in run["functions"]}
    assert {sample.get("thread", 1) for sample in json_lines(
        tmp_path / "samples")} == {1, 2, 3, 4} and run["threads"] == 4

    text = framewalk("trace", elf).stdout
    assert sorted(re.findall(r"workers-(\d) .*: sys_exit\(status: 0x0\)",
                             text)) == ["2", "3", "4"]
    assert re.search(r"sys_futex\(uaddr: 0x\w+, op: 0x", text)
    assert re.search(r"=> pthread_create\+0x\w+ in libc.so.6\n => main\+", text)


@full
def test_verify_and_replay_name_each_steps_thread(dynamic, tmp_path):
    live, again, saved = (tmp_path / name for name in ("live", "again", "rec"))
    run = one_run("verify", "--walker", "frame", "--only", "work", "--steps",
                  live, "--save", saved, "--max-steps", 150_000,
                  dynamic("riscv64", WORKERS))
    one_run("replay", saved, "--walker", "frame", "--steps", again)
    assert live.read_text() == again.read_text()
    lines = list(json_lines(live))
    assert [line["thread"] for line in lines
            if line["truth"][0] == lines[0]["truth"][0]] == [2, 3, 4]
    threads = {line["step"]: line["thread"] for line in lines}
    sites = walkers(run)["frame"]["sites"]
    assert sites and all(s["thread"] == threads[s["step"]] for s in sites)


def compare(saved, *arguments, status=0):
    return one_run("verify", "--baseline", saved, *arguments,
                   status=status)["baseline"]


@full
@on_isa("riscv64")
def test_a_baseline_knows_a_site_by_module_and_offset(arch, dynamic, plugins,
                                                      tmp_path):
    """The saved run had the library somewhere else, and one failure fewer."""
    arguments = ["--walker", "frame", "--only", "small.so",
                 dynamic(arch, "opener.c"), *opening(plugins, "small")]
    document = json.loads(framewalk("verify", "--json", *arguments).stdout)
    sites = document["runs"][0]["walkers"][0]["sites"]
    for site in sites:
        site["pc"] = hex(int(site["pc"], 16) + 0x10000)
    saved = tmp_path / "saved.json"
    saved.write_text(json.dumps(document))
    assert compare(saved, *arguments) == {
        "by": "site", "worse": [], "better": [], "unmatched": []}

    gone = next(site for site in sites if site.get("function") == "inner")
    sites.remove(gone)
    saved.write_text(json.dumps(document))
    [worse] = compare(saved, *arguments, status=1)["worse"]
    assert worse["place"] == f"inner+{gone['offset']:#x} in small.so"


@full
@pytest.mark.long
@on_isa("s390x")
def test_a_baseline_across_a_librarys_upgrade(arch, dynamic, tmp_path):
    """Its name and its offsets change. Only the last build has no CFI."""
    def arguments(version, *flags):
        library = build_library(arch, "plugin.c", tmp_path / f"my.so.{version}",
                                "-DFRAME=16", "-s", *flags)
        return ["--walker", "cfi", "--file", tmp_path,
                dynamic(arch, "opener.c"), "--", library]

    saved, tables = tmp_path / "saved.json", "-fasynchronous-unwind-tables"
    saved.write_text(framewalk("verify", "--json",
                               *arguments(1, tables)).stdout)
    moved = compare(saved, *arguments(2, tables, "-falign-functions=256"))
    assert (moved["by"], moved["worse"]) == ("function", [])
    worse = compare(saved, *arguments(3, "-fno-asynchronous-unwind-tables",
                                      "-fno-unwind-tables"), status=1)["worse"]
    assert {"[my.so]", "plugin_run in my.so.3"} <= {
        change["place"] for change in worse}


@full
@on_isa("riscv64")
def test_decode_finds_the_libraries(arch, dynamic, plugins, tmp_path):
    folder = shutil.copytree(plugins, tmp_path / "plugins")
    elf, image, log = dynamic(arch, "opener.c"), tmp_path / "i", tmp_path / "l"
    command = ["verify", "--walker", "frame", "--only", "large.so", elf,
               *opening(folder, "small", "large")]
    live = one_run(*command)
    framewalk("image", "-o", image, *command)
    log.write_text(execute(*machine.qemu_command(arch, None, None, image),
                           status=None, timeout=120).stdout)

    def check(*options):
        decoded = one_run("decode", log, *options)
        assert walkers(decoded) == walkers(live)
        assert decoded["libraries"] == live["libraries"]

    assert any(site.get("function") == "inner" and site["instruction"]
               for site in walkers(live)["frame"]["sites"])
    check("--elf", elf, "--file", folder)
    # Another file of that name gives no names, rather than wrong ones.
    shutil.copy(folder / "small.so", folder / "large.so")
    done = framewalk("decode", log, "--elf", elf, "--file", folder)
    assert "large.so that ran is not in the sysroot" in done.stderr
    assert "large.so+0x" in done.stdout and "inner" not in done.stdout
    shutil.rmtree(folder)
    check("--elf", image)
