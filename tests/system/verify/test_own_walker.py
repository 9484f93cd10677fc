"""verify --walker FILE.c: building the file, and surviving what it does."""
import re
import shlex

import pytest

from support import manual
from support.harness import (FRAMEWALK, ROOT, execute, framewalk, json_lines,
                             one_run, walkers)
from support.own_walkers import (EXAMPLE, MISDEEDS, RECURSION, TUTORIAL,
                                 WALKERS, failures, hints, mended_example,
                                 misbehaving, run_hint)

TABLES = ["--walker", WALKERS / "tables.c",
          "--walker-source", WALKERS / "tables_build.c"]
SIGNATURE = """#include <fwalk.h>
    enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
        const struct fwalk_regs *regs, struct fwalk_chain *chain)"""


def check_misdeeds(arch, build, source, tmp_path, names):
    files = [misbehaving(source, name, MISDEEDS[name][0]) for name in names]
    # This one harms only its own copies.
    files.append(misbehaving(source, "scribbles",
                             "*(struct fwalk_regs *)regs = (struct fwalk_regs)"
                             "{0}; ((struct fwalk_target *)target)->memory"
                             ".window = 0"))
    run = one_run("verify", build(arch, RECURSION), "--walker", "frame,exact",
                  *[f"--walker={file}" for file in files], "--require=exact",
                  "--steps", tmp_path / "steps")
    crashes = 0
    for step in json_lines(tmp_path / "steps"):
        chains, odd = step["chains"], int(step["truth"][0], 16) % 4 != 0
        crashes += odd
        assert chains["scribbles"] == chains["frame"]
        for name in names:
            assert chains[name] == ([] if odd else chains["frame"])
            assert (step["verdicts"][name] == "crashed") == odd
    assert 0 < crashes < run["steps"] and run["status"] == 0
    for name in names:
        [crash] = walkers(run)[name]["crashes"]
        assert crash["count"] == crashes
        assert re.search(MISDEEDS[name][1], crash["cause"]), name
    assert walkers(run)[names[0]]["crashes"][0]["file"].endswith(
        "misbehaves.c")


def test_a_fault_or_an_overrun_is_a_crash(arch, build, source, tmp_path):
    check_misdeeds(arch, build, source, tmp_path, ["null_read", "runs_on"])


@pytest.mark.full
def test_every_misdeed_is_a_crash(arch, build, source, tmp_path):
    check_misdeeds(arch, build, source, tmp_path, list(MISDEEDS))


@pytest.mark.full
def test_a_walker_is_retired_after_100_hangs(arch, build, source):
    # Not being the last, it shares the watchdog with one that ran before it.
    run = one_run("verify", build(arch, RECURSION, "--cflags", "-DDEPTH=40"),
                  "--walker", misbehaving(source, "hangs", "for (;;)"),
                  "--walker", misbehaving(source, "slow", (
                      "for (volatile int i = 0; i < 1000; i++)")),
                  "--walker", "frame")
    hangs, slow, frame = map(walkers(run).get, ["hangs", "slow", "frame"])
    assert [(crash["cause"], crash["count"]) for crash in hangs["crashes"]
            ] == [("it hung", 100)]
    assert 100 < hangs["retired"] < run["steps"] - 100
    assert hangs["crashed"] == 100 + run["steps"] - 1 - hangs["retired"]
    assert (slow["crashed"], slow["exact"]) == (0, frame["exact"])


@pytest.mark.full
def test_a_crash_counts_in_a_context_switch(build, source):
    elf = build("s390x", "hard/long_jump.c")
    run = one_run("verify", elf, "--only", "_longjmp", "--walker", source(
        SIGNATURE + "{ __builtin_trap(); }", "traps.c"))
    switching = run["unjudged"] - run["skipped"]
    assert walkers(run)["traps"]["crashed_unjudged"] == switching > 0


def test_a_table_driven_walker(arch, build):
    run = one_run("verify", build(arch, RECURSION), "--task",
                  build(arch, "hard/leaf.c"), *TABLES,
                  "--walker-cflags", "'-DCFI_SECTION=\".eh_frame\"'",
                  "--walker", "linux-2024", "--require", "tables")
    for task in run["tasks"]:
        assert walkers(task)["tables"]["claimed"] == task["steps"]
    for name, total in walkers(run).items():
        parts = [walkers(task)[name] for task in run["tasks"]]
        assert total["exact"] == sum(part["exact"] for part in parts)
        assert failures(total) == sum(site["count"] for site in total["sites"])
    assert walkers(run)["tables"]["exact"] == run["steps"]


@pytest.mark.full
def test_the_library_functions_of_a_walker(arch, build, source):
    file = source("""#include <fwalk.h>
        #include <stdlib.h>
        #include <string.h>
        #define CHECK(x) if (!(x)) return #x
        static int order(const void *a, const void *b)
        { return *(const int *)a - *(const int *)b; }
        const char *fwalk_user_init(struct fwalk_setup *setup) {
            const char *volatile text = "zRS";
            volatile uint64_t word = 0x0102030405060700;
            int *list = setup->arena.base, absent = 1000;
            for (int i = 0; i < 999; i++)
                list[i] += i * 7 % 999;
            qsort(list, 999, sizeof(int), order);
            for (int i = 0; i < 999; i++)
                CHECK(bsearch(&i, list, 999, sizeof(int), order) == list + i);
            CHECK(!bsearch(&absent, list, 999, sizeof(int), order));
            CHECK(strchr(text, 'S') == text + 2 && !strchr(text, 'P'));
            CHECK(!strncmp(text, "zRL", 2) && strncmp(text, "zRL", 9) > 0);
            CHECK(strnlen(text, 2) == 2 && strnlen(text, 9) == 3);
            CHECK(__builtin_clzl(word) == 7 && __builtin_ctzl(word) == 8);
            CHECK(__builtin_popcountl(word) == 12);
            CHECK(__builtin_bswap64(word) == 0x0007060504030201);
            CHECK(__builtin_bswap32(word) == 0x00070605);
            return NULL;
        }\n""" + SIGNATURE + "{ return fwalk_frame(target, regs, chain); }",
                  "library.c")
    framewalk("verify", build(arch, RECURSION), "--walker", file)


@pytest.mark.parametrize("text, words", [
    ("int x = ;", "error: expected expression"),
    ("int x;", "does not define fwalk_user_walk"),
    # Nothing of the supervisor can be named, least of all the truth.
    (SIGNATURE + "{ extern int task_active; return task_active; }",
     "nothing defines task_active"),
    (SIGNATURE + "{ return 0; } const char *fwalk_user_init("
     "struct fwalk_setup *s) { return *(char **)s->state; }",
     "fwalk_user_init of bad crashed")])
def test_a_bad_file_is_refused(build, source, text, words):
    done = framewalk("verify", build("s390x", RECURSION), "--walker",
                     source(text, "bad.c"), status=2)
    assert words in done.stderr and not done.stdout


@pytest.mark.parametrize("arguments, words", [
    (TABLES, "fwalk_user_init of tables failed: the task has no .nothing"),
    (TABLES[:2], "nothing defines build_table"),
    (TABLES[2:], "needs a --walker FILE.c"),
    (["--walker", "absent.c"], "absent.c"),
    (["--walker", TUTORIAL], "not a .c or .S file")])
def test_bad_walker_options_are_refused(build, arguments, words):
    done = framewalk("verify", build("s390x", RECURSION), *arguments, status=2)
    assert words in done.stderr


@pytest.mark.full
def test_names_and_hints_with_awkward_paths(tmp_path):
    directory = tmp_path / "it's a, ü"
    directory.mkdir()
    files = [directory / "frame.c", directory / "w x.c", tmp_path / "w,x.c"]
    for file in files:
        file.write_text(EXAMPLE.read_text())
    done = framewalk(
        "verify", "--arch", "riscv64", RECURSION, "-O1", "--cflags",
        "-DDEPTH=5 '-DUNUSED=a b'", "--walker", "exact", "--sites", 1,
        *[f"--walker={file}" for file in files], "--require", "frame.c:body",
        "--", "an argument", status=1)
    assert re.search(r"frame\.c +w_x +w_x-2 +exact\n", done.stdout)
    site = re.search(r"^  (\w+\+0x\w+): .* at step (\d+)", done.stdout, re.M)
    shown = run_hint(hints(done.stdout)[0]).stdout
    assert site[1] in shown and site[2] in shown and "frame.c" in shown


@pytest.mark.full
@pytest.mark.parametrize("command", ["record", "trace", "skid"])
def test_other_commands_take_a_walker_file(build, source, command):
    file = source(SIGNATURE + "{ return fwalk_frame(target, regs, chain); }",
                  "mine.c")
    arguments = [command, build("s390x", RECURSION),
                 *["--period", 7] * (command == "record")]
    mine = framewalk(*arguments, "--walker", file).stdout
    theirs = framewalk(*arguments, "--walker", "frame").stdout
    assert set(re.findall(r"\d+%|\w+\+0x\w+", mine)) == set(
        re.findall(r"\d+%|\w+\+0x\w+", theirs)) != set()


def shape(line):
    """A line's words. With other tools than the manual's, without numbers."""
    line = re.sub(r"\S*build/", "build/", line)
    if manual.has_the_manuals_tools():
        return line.split()
    return re.sub(r"[<>]?\b\d[\w,.]*%?", "N", line).split()


@pytest.mark.full
@pytest.mark.parametrize("example, tutorial", [
    (EXAMPLE, TUTORIAL),
    (EXAMPLE.with_name("my_unwinder.py"), ROOT / "docs/own-unwinder.md")])
def test_the_tutorial(tmp_path, example, tutorial):
    (tmp_path / "build").symlink_to(ROOT / "build")
    blocks = re.findall(r"```(\w*)\n(.*?)```", tutorial.read_text(), re.S)
    commands = 0
    for kind, block in blocks:
        if kind == "diff":
            (tmp_path / example.name).write_text(
                mended_example(example, tutorial))
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)",
                                         block, re.M):
            command, _, saved = command.partition(" > ")
            words = shlex.split(command)
            done = execute(*[FRAMEWALK if word == "framewalk" else word
                             for word in words], cwd=tmp_path,
                           status=int("failed:" in shown))
            if saved:
                (tmp_path / saved).write_text(done.stdout)
            printed = [shape(line) for line in (done.stdout + done.stderr)
                       .replace(str(FRAMEWALK), "framewalk").splitlines()]
            for line in shown.splitlines():
                assert line.strip() in ("", "...") or shape(line) in printed
            commands += 1
    assert commands >= 5
