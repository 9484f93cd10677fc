"""Dynamic programs run through their loader, and are judged from its start."""
import json
import random
import re
import shutil

import pytest

from support.corpus import DUKTAPE, SCRIPT_VALUE
from support.glibc import (build_dynamic, build_library, check_exact, opening,
                           sysroot, under_framewalk, under_qemu_user)
from support.harness import (BUILD, ROOT, TASKS, binutil, framewalk, json_lines,
                             one_run, walkers)

full = pytest.mark.full
SOURCES = TASKS / "dynamic"


def verified(*arguments, **options):
    return one_run("verify", "--walker", "exact", *arguments, **options)


@pytest.mark.parametrize("flags", [
    (), pytest.param(("-no-pie",), marks=full),
    pytest.param(("-Wl,-z,now", "-s"), marks=full)])
def test_hello_runs_as_under_qemu_user(arch, dynamic, flags):
    elf = dynamic(arch, "hello.c", *flags)
    assert under_framewalk(elf, "--env", "WHO=me", "--", "you") == (
        "hello you me 42 0\n", 7)
    assert under_framewalk(elf) == under_qemu_user(arch, elf)


@full
def test_a_static_program_that_can_go_anywhere(arch, dynamic):
    """The loader is one. Debian 12's glibc has no start-up code for others."""
    [loader] = (sysroot(arch) / "lib").glob("ld*.so.1")
    elf = dynamic(arch, "hello.c")
    assert under_framewalk(loader, "--file", elf, "--", elf) == (
        "hello - nobody 42 0\n", 7)


def test_glibc_finds_the_vdsos_clock_by_its_version(arch, dynamic):
    version, name = {"riscv64": ("LINUX_4.15", "__vdso_clock_gettime"),
                     "s390x": ("LINUX_2.6.29", "__kernel_clock_gettime")}[arch]
    assert f"{name}@@{version}" in binutil(arch, "nm", "-D",
                                           BUILD / arch / "vdso.elf")
    [line] = [line for line in framewalk(
        "trace", dynamic(arch, "hello.c")).stdout.split("\n\n")
        if "clock_gettime" in line]
    assert name in line


def test_a_faults_tables_come_from_the_host(arch, source):
    """The firmware would take minutes over a large program."""
    run = one_run("run", "--arch", arch, "--libc", "glibc",
                  source("int main(void) { return *(volatile int *)8; }"),
                  status=3)
    assert run["fault"]["chain_names"][-1].startswith("_start+")
    assert run["tables"][0]["from_host"] == 3


def test_exact_crosses_the_lazy_plts(arch, dynamic):
    framewalk("verify", "--walker", "exact", "--visits", 2, "--require",
              "exact", "--only", "hello,libc.so.6", dynamic(arch, "hello.c"))


def test_sources_are_built_with_glibc_on_request():
    done = framewalk("run", "--libc", "glibc", SOURCES / "hello.c", status=7)
    assert done.stdout == "hello - nobody 42 0\n" * 2
    done = framewalk("run", "--libc", "newlib", SOURCES / "throws.cc", status=2)
    assert "is C++, which needs --libc glibc" in done.stderr


@full
def test_exceptions(arch, tmp_path):
    elf = tmp_path / "throws"
    framewalk("build", "--arch", arch, SOURCES / "throws.cc", "-o", elf)
    output, status = under_framewalk(elf)
    assert (output, status) == under_qemu_user(arch, elf)
    assert (output.count("left"), output.count("caught"), status) == (6, 2, 5)


def test_libraries_are_opened_and_closed(arch, dynamic, plugins):
    elf = dynamic(arch, "opener.c")
    arguments = opening(plugins, "small", "large", "absent", "small")
    assert under_framewalk(elf, *arguments) == under_qemu_user(
        arch, elf, *arguments[3:]) == ("21\n209\nnot opened\n33\n", 0)


@full
@pytest.mark.parametrize("tables", ["host", "target"])
def test_each_library_has_its_own_table(arch, dynamic, plugins, tables):
    run = verified("--tables", tables, dynamic(arch, "opener.c"),
                   *opening(plugins, "small", "large", "small"))
    check_exact(run)
    # The program, the loader, libc and two plugins.
    assert run["tables"][0]["from_host"] == (5 if tables == "host" else 0)


@full
def test_a_library_is_judged_where_another_was(arch, dynamic, plugins,
                                               tmp_path):
    run = verified("--only", "called_back", "--steps", tmp_path / "steps",
                   "--require", "exact", dynamic(arch, "opener.c"),
                   *opening(plugins, "small", "large"))
    callers = {int(step["truth"][1], 16)
               for step in json_lines(tmp_path / "steps")}
    assert len({address >> 12 for address in callers}) == 1
    assert walkers(run)["exact"]["claimed"] == run["steps"] - run["skipped"] > 2


@full
def test_a_users_walker_is_told_of_each_change(arch, dynamic, plugins,
                                               tmp_path):
    one_run("record", "--period", 200, "--samples", tmp_path / "samples",
            "--walker", ROOT / "tests/walkers/follows_modules.c",
            dynamic(arch, "opener.c"), *opening(plugins, "small", "large"))
    counts = [len(sample["chain"]) - 1
              for sample in json_lines(tmp_path / "samples")]
    assert [now for before, now in zip([0] + counts, counts)
            if now != before] == [3, 4, 5, 4, 5, 4]


@full
def test_duktape_reads_a_file(arch, tmp_path):
    script = TASKS / "corpus" / "script.js"
    elf = build_dynamic(arch, "../corpus/duktape_file.c", tmp_path / "duktape",
                        "-O1", "-w", f"-I{DUKTAPE}", f"{DUKTAPE}/duktape.c",
                        "-lm")
    arguments = [elf, "--file", script, "--", script]
    assert under_framewalk(*arguments) == under_qemu_user(
        arch, elf, script) == (SCRIPT_VALUE, 0)
    check_exact(verified("--max-steps", 1_000_000, *arguments))


def test_three_runs_give_the_same_bytes(arch, dynamic, plugins, tmp_path):
    """The first may find no tables in the cache, and is then answered late."""
    results = set()
    for _ in range(3):
        done = framewalk("record", "--json", "--period", 997, "--samples",
                         tmp_path / "samples", dynamic(arch, "opener.c"),
                         *opening(plugins, "small", "large"))
        results.add((done.stdout, done.stderr,
                     (tmp_path / "samples").read_text()))
    assert len(results) == 1


@full
def test_exact_from_the_loaders_first_instruction(arch, dynamic):
    check_exact(verified(dynamic(arch, "hello.c")))


def test_calls_that_got_enosys_are_listed(arch, source):
    task = source("#include <unistd.h>\n#include <sys/socket.h>\nint main(void)"
                  "{ return syscall(999) + socket(1, 1, 0) != -2; }")
    arguments = ["--arch", arch, "--libc", "glibc", task]
    listed = one_run("run", *arguments)["unimplemented"]
    assert listed[-2:] in (["999", "socket"], ["999", "socketcall"])
    assert (f"got ENOSYS: {', '.join(listed)}\n"
            in framewalk("run", *arguments).stderr)


def test_a_missing_library_is_named(arch, plugins, tmp_path):
    elf = build_dynamic(arch, "hello.c", tmp_path / "needy", f"-L{plugins}",
                        "-Wl,--no-as-needed,-rpath,/opt/mine", "-l:small.so")
    error = framewalk("verify", "--walker", "frame", "--only", "main", elf,
                      status=2).stderr
    assert re.search(r"needy needs small\.so, which was not found in or below "
                     f"/opt/mine/, .*/lib/.* of the sysroot {sysroot(arch)}",
                     error)
    framewalk("run", "--file", plugins, "--env", f"LD_LIBRARY_PATH={plugins}",
              elf, status=7)


@pytest.mark.parametrize("command", [["run"], ["image", "-o", "image", "run"]])
def test_a_missing_loader_is_named(arch, dynamic, tmp_path, command):
    error = framewalk(*command, "--sysroot", tmp_path, dynamic(arch, "hello.c"),
                      cwd=tmp_path, status=2).stderr
    assert re.search(r"hello needs ld\S*\.so\.1, which was not found in or "
                     f"below /lib/ of the sysroot {tmp_path}", error)


@full
def test_require_fails_if_the_program_never_starts(arch, dynamic, tmp_path):
    library = build_library(arch, "early_exit.c", tmp_path / "early.so")
    done = framewalk("verify", "--walker", "exact", "--require", "exact",
                     "--file", library, "--env", f"LD_PRELOAD={library}",
                     dynamic(arch, "hello.c"), status=1)
    assert "never reached its own entry point" in done.stderr


def damage(original, seed):
    """Changes a few bytes of the headers at either end, or cuts the file."""
    chance, data = random.Random(seed), bytearray(original)
    for _ in range(chance.randint(1, 4)):
        at = chance.choice([chance.randrange(16, 640), -chance.randrange(1800)])
        data[at] = chance.choice([0, 1, 0x7f, 0xff, chance.randrange(256)])
    return data[:chance.randrange(len(data))] if seed % 8 == 0 else data


@full
@pytest.mark.parametrize("which", ["program", "loader", "library"])
def test_damaged_files_leave_the_supervisor_standing(arch, dynamic, plugins,
                                                     tmp_path, which):
    (tmp_path / "lib").mkdir()
    [loader] = (sysroot(arch) / "lib").glob("ld*.so.1")
    files = {"program": shutil.copy(dynamic(arch, "opener.c"), tmp_path),
             "loader": shutil.copy(loader, tmp_path / "lib"),
             "library": shutil.copy(plugins / "small.so", tmp_path / "lib")}
    shutil.copy(sysroot(arch) / "lib" / "libc.so.6", tmp_path / "lib")
    victim = tmp_path / files[which]
    original = victim.read_bytes()
    for seed in range(10):
        victim.write_bytes(damage(original, seed))
        done = framewalk("record", "--json", "--period", 5003, "--max-steps",
                         10**6, "--sysroot", tmp_path, files["program"], "--",
                         "small.so", status=None, errors="replace")
        if done.returncode != 2:
            [run] = json.loads(done.stdout)["runs"]
            assert run["result"] in ("exited", "fault", "max-steps"), seed
