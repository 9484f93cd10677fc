"""perf and gdb read what we write of libraries and threads; and `explain`."""
import collections
import json
import re
import shlex

import pytest

from support.glibc import opening, sysroot
from support.harness import binutil, execute, framewalk, json_lines, one_run

pytestmark = pytest.mark.full
WORKERS = "../threads/workers.c"


def perf(command, profile, *options):
    done = execute("perf", "--buildid-dir", profile.parent / "no-cache",
                   command, "-i", profile, *options)
    assert not done.stderr.strip()
    return done.stdout


def check_report(profile, run):
    """perf counts each function's samples as our own report does."""
    report = perf("report", profile, "--stdio", "-g", "none", "--no-children",
                  "-F", "sample,dso,sym")
    theirs = collections.Counter()
    for count, file, name in re.findall(r"^ +(\d+) +(\S+) +\[\.\] (\S+)",
                                        report, re.M):
        module = re.sub(r"-\w{8}\.elf$", "", file)
        name = f"[{module}]" if name.startswith("0x") else name
        theirs[module, name] += int(count)
    assert theirs == {(each["module"], each["name"]): each["samples"]
                      for each in run["functions"]}
    return set(theirs)


def test_perf_names_functions_threads_and_files(arch, dynamic, tmp_path):
    elf, profile = dynamic(arch, WORKERS), tmp_path / "perf.data"
    run = one_run("record", "--period", 101, "-o", profile, "--samples",
                  tmp_path / "samples", elf)
    assert {("workers", "add"), ("workers", "pthread_mutex_lock@plt"),
            ("libc.so.6", "pthread_mutex_lock")} <= check_report(profile, run)
    assert perf("script", profile, "-G", "-F", "pid,tid").split() == [
        f"1/{sample.get('thread', 1)}"
        for sample in json_lines(tmp_path / "samples")]

    listed = perf("buildid-list", profile)
    for file, copy in ((elf, ".elf"),
                       (sysroot(arch) / "lib" / "libc.so.6", "/libc.so.6")):
        notes = binutil(arch, "readelf", "-n", file)
        assert re.search(re.search(r"Build ID: (\w+)", notes)[1]
                         + f" .*{copy}$", listed, re.M)
    listing = perf("annotate", profile, "--stdio", "-n", "-s",
                   "pthread_mutex_lock", "--objdump",
                   f"{arch}-linux-gnu-objdump")
    assert sum(map(int, re.findall(r"^ +(\d+) +: +[0-9a-f]+:", listing, re.M))
               ) == next(each["samples"] for each in run["functions"]
                         if each["name"] == "pthread_mutex_lock")


def test_perf_follows_dlopen_and_dlclose(arch, dynamic, plugins, tmp_path):
    profile = tmp_path / "perf.data"
    run = one_run("record", "--walker", "frame", "--period", 7, "-o", profile,
                  dynamic(arch, "opener.c"),
                  *opening(plugins, "small", "large", "small"))
    assert {("small.so", "inner"), ("large.so", "inner")} <= check_report(
        profile, run)


def explain(*arguments):
    return one_run("explain", "--walker", "exact", *arguments)


def refusal(*arguments):
    return framewalk("explain", "--walker", "frame", *arguments,
                     status=2).stderr


def test_explain_takes_a_threads_next_step_or_says_why_not(source, tmp_path):
    elf = tmp_path / "pair"
    execute("riscv64-linux-gnu-gcc", "-O2", "-static", "-o", elf, source("""
        #include <pthread.h>
        void *work(void *nothing) { return nothing; }
        int main(void) {
            pthread_t other;
            return pthread_create(&other, 0, work, 0) + pthread_join(other, 0);
        }"""))
    assert "thread 3 never runs: the task made 2 threads" in refusal(
        "--step", 0, "--thread", 3, elf)
    assert "thread 1 makes 0 visits to work" in refusal(
        "--at", "work", "--thread", 1, elf)
    assert "needs --at or --step" in refusal("--to", 5, "--thread", 2, elf)
    last = int(re.search(r"from step 99999 on: its last step is (\d+)",
                         refusal("--step", 99999, "--thread", 2, elf))[1])
    step = explain("--step", last, "--thread", 2, elf)
    assert (step["step"], step["instruction"]) == (last, "ecall")
    step = explain("--step", last, "--thread", 1, elf)
    assert (step["thread"], step["step"]) == (1, last + 1)
    assert "main" in [frame["function"] for frame in step["frames"]]


def test_explain_at_a_module_and_offset(dynamic):
    elf = dynamic("riscv64", "hello.c")
    caller = explain("--at", "main", elf)["frames"][1]
    assert re.fullmatch(r"libc\.so\.6\+0x\w+", caller["place"])
    assert explain("--at", caller["place"], elf)["pc"] == caller["pc"]
    assert "outside the code of libc.so.6" in refusal(
        "--at", "libc.so.6+0x7000000", elf)


def ask_gdb(arguments, folder, *commands):
    """The step, and the answers of the gdb that `explain` suggests for it.

    Debian 12's riscv64 glibc has no CFI, so there gdb's backtraces end in it.
    """
    done = framewalk("explain", "--json", "--walker", "exact", "--core",
                     folder / "core", *arguments)
    gdb = shlex.split(re.search(r"to open the core: (.*)", done.stderr)[1])
    script = ["set backtrace past-main",
              "set print frame-info location-and-address", "echo START\\n",
              *commands]
    answer = execute(*gdb, "-nx", "-batch", "-iex",
                     "set debuginfod enabled off",
                     *(word for line in script for word in ("-ex", line)),
                     status=None)
    assert "Couldn't find" not in answer.stderr
    return json.loads(done.stdout)["runs"][0], answer.stdout.split("START")[1]


def test_gdb_reads_a_core_with_an_opened_library(arch, dynamic, plugins,
                                                 tmp_path):
    step, answer = ask_gdb(
        ["--at", "inner", "--hit", 2, dynamic(arch, "opener.c"),
         *opening(plugins, "small", "large")], tmp_path, "info symbol printf",
        "bt")
    assert re.search(r"printf in section .text of .*/libc.so.6\n", answer)
    frames = re.findall(r"^#\d+ +0x0*(\w+) in (\S+) (.*)", answer, re.M)
    assert [name for _, name, _ in frames[:3]] == [
        "inner", "plugin_run", "main"]
    assert frames[0][2].endswith("/large.so")
    assert [f"0x{pc}" for pc, _, _ in frames] == step["truth"][
        :None if arch == "s390x" else len(frames)]


def test_a_thread_is_drawn_and_gdb_sees_them_all(arch, dynamic, tmp_path):
    step, answer = ask_gdb(
        ["--at", "add", "--thread", 3, "--hit", 2,
         dynamic(arch, WORKERS, "-g")], tmp_path, "print amount",
        "thread apply all -c bt")
    assert (step["thread"], step["walkers"][0]["verdict"]) == (3, "exact")
    assert [frame["module"] for frame in step["frames"]] == [
        "workers", "workers", "libc.so.6", "libc.so.6"]
    assert sorted(slot["value"] for slot in step["slots"] if slot["live"]
                  and slot["kind"] == "return-address") == sorted(
                      step["truth"][2:])

    assert "$1 = 2\n" in answer
    threads = dict(re.findall(r"^Thread \d .*LWP (\d).*\n((?:#.*\n)+)", answer,
                              re.M))
    assert sorted(threads) == ["1", "2", "3", "4"]
    assert " in work " in threads["3"] and "libc.so.6" in threads["1"]
    if arch == "s390x":
        assert " in main " in threads["1"]
        assert all(" in work " in threads[each] for each in "234")
