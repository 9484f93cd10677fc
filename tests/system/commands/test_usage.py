"""Help, completion, suggestions, and the files and paths that users have."""
import concurrent.futures
import os
import re
import shlex
import shutil

import pytest

from support.harness import BUILD, FRAMEWALK, ROOT, execute, framewalk, one_run

COMMANDS = ["build", "run", "verify", "record", "trace", "skid", "explain",
            "bringup", "image", "decode", "bench"]
PROGRAM = """#include <stdio.h>
#define TWICE(x) \\
    (2 * (x))
__attribute__((noinline)) int twice(int x) { return TWICE(x); }
int main(int argc, char **argv)
{
    return twice(argc) - 2;
}
"""


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_use_its_options(command):
    usage = framewalk(command, "--help").stdout
    assert usage == framewalk("help", command).stdout
    assert f"\n  {command} " in framewalk("--help").stdout
    examples = re.split(r"\nExamples?:\n", usage)[1]
    assert f"framewalk {command}" in examples
    for line in examples.replace("\\\n", "").splitlines():
        words = shlex.split(line, comments=True)
        if words[:2] == ["framewalk", command] and command != "image":
            # Every option is checked before --help is obeyed.
            framewalk(command, "--help", *words[2:])


@pytest.mark.parametrize("arguments, meant", [
    (["verfy"], "verify"), (["recrod"], "record"), (["bring-up"], "bringup"),
    (["verify", "--jsno"], "--json"), (["record", "--peroid=5"], "--period"),
    (["verify", "-json"], "--json"), (["explain", "--labels"], "--no-labels"),
    (["verify", "--arch", "riscv"], "riscv64"),
    (["verify", "--walker", "exatc"], "exact")])
def test_a_mistyped_name_gets_a_suggestion(arguments, meant):
    assert framewalk(*arguments, status=2).stderr.endswith(
        f"Did you mean {meant}?\n")


def test_nothing_is_suggested_for_a_stranger():
    assert "Did you" not in framewalk("frobnicate", status=2).stderr


@pytest.mark.parametrize("present, package", [
    ([], "gcc-s390x-linux-gnu"),
    (["s390x-linux-gnu-gcc"], "binutils-s390x-linux-gnu"),
    (["s390x-linux-gnu-gcc", "s390x-linux-gnu-objcopy"], "qemu-system-misc")])
def test_a_missing_program_is_named_with_its_package(
        source, tmp_path, present, package):
    for program in present:
        (tmp_path / program).symlink_to(shutil.which(program))
    done = framewalk("run", "--arch", "s390x", source(PROGRAM), status=2,
                     env={"PATH": str(tmp_path)})
    assert f"is not installed (Debian's package is {package}" in done.stderr


@pytest.mark.parametrize("line, offered", [
    ("ver", ["verify"]), ("record --per", ["--period"]),
    ("verify --arch ''", ["riscv64", "s390x"]),
    ("verify --arch = s", ["s390x"]), ("verify t", ["task.c", "tree"]),
    ("verify --linux t", ["tree"]), ("verify --walker m", ["my walker.c"]),
    ("verify --max-steps ''", []), ("image -o x bri", ["bringup"]),
    ("image -o x bringup --qui", ["--quick"]), ("help sk", ["skid"]),
    ("image bringup --ba", ["--base", "--baseline"]),
    ("image bringup --format h", ["hex"]),
    ("bringup --machine si", ["sifive_u"])])
def test_bash_completion(source, tmp_path, line, offered):
    source("", "task.c")
    source("", "my walker.c")
    (tmp_path / "tree").mkdir()
    done = execute("bash", "-c", f"""
        . "$0"
        COMP_WORDS=(framewalk {line})
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _framewalk
        printf '%s\\n' "${{COMPREPLY[@]}}"
        """, BUILD / "manual/framewalk.bash", cwd=tmp_path)
    assert sorted(filter(None, done.stdout.splitlines())) == offered


def test_a_mistyped_machine_gets_a_suggestion():
    done = framewalk("bringup", "--machine", "sifive", status=2)
    assert "Did you mean sifive_u?" in done.stderr


def on_a_terminal(*arguments, **variables):
    line = shlex.join(map(str, [FRAMEWALK, *arguments]))
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm", **variables}
    return execute("script", "-qec", line, "/dev/null", env=environment).stdout


@pytest.mark.parametrize("command", [["verify"], ["record"],
                                     ["explain", "--at", "twice"]])
def test_no_color(source, command):
    shown = on_a_terminal(*command, "--arch", "s390x", source(PROGRAM),
                          NO_COLOR="1")
    assert "task.c" in shown and not re.search("\x1b\\[[0-9;]*m", shown)


def test_a_dumb_terminal_gets_no_escapes(source):
    arguments = ["verify", "--arch", "s390x", source(PROGRAM)]
    assert "\x1b" in on_a_terminal(*arguments)
    assert "\x1b" not in on_a_terminal(*arguments, TERM="dumb")


def test_crlf_and_a_bom_change_nothing(tmp_path):
    def results(text):
        (tmp_path / "task.c").write_bytes(text.encode())
        return [framewalk(*command, "--arch", "riscv64", "task.c",
                          cwd=tmp_path).stdout
                for command in (["verify", "--sites", 50],
                                ["explain", "--at", "task.c:4"])]

    plain = results(PROGRAM)
    assert all("return TWICE(x);" in text for text in plain)
    assert results("\ufeff" + PROGRAM.replace("\n", "\r\n")) == plain


def test_awkward_paths_and_two_commands_at_once(tmp_path, arch):
    home = tmp_path / "zwölf, $(touch x); 'a' \"b\""
    scratch = home / "tmp,file=x é"
    scratch.mkdir(parents=True)
    (home / "a b,ü.c").write_text(PROGRAM)

    def record(period):
        return one_run("record", "--arch", arch, "--period", period,
                       "--folded", f"out, {period} ü.txt", home / "a b,ü.c",
                       cwd=home, env={**os.environ, "TMPDIR": str(scratch)})

    with concurrent.futures.ThreadPoolExecutor() as pool:
        first, second = pool.map(record, [1, 2])
    assert first["samples"] // 2 == second["samples"] > 10
    for period, run in [(1, first), (2, second)]:
        lines = (home / f"out, {period} ü.txt").read_text().splitlines()
        assert sum(int(line.split()[-1]) for line in lines) == run["samples"]
    assert len(os.listdir(home)) == 4 and not os.listdir(scratch)


@pytest.mark.parametrize("setting, rebuilt, kept", [
    ("CC=clang-19", "clang-19 -std=gnu11", "linux-gnu-gcc -std"),
    ("CFLAGS=-O0 -DMINE", "-O0 -DMINE -c tools/framewalk/main.c", "unpack-"),
    ("CROSS_s390x=/usr/bin/s390x-linux-gnu-",
     "/usr/bin/s390x-linux-gnu-gcc -std=gnu11", None),
    ("NEWLIB_SOURCE=/usr/src/newlib", "unpack-newlib.sh /usr/src/newlib ",
     None)])
def test_an_overridden_tool_is_used_at_once(setting, rebuilt, kept):
    plan = execute("make", "-C", ROOT, "-n", "V=1", setting).stdout
    assert rebuilt in " ".join(plan.replace("\\\n", "").split())
    assert not kept or kept not in plan


@pytest.mark.full
def test_newlib_may_be_a_directory(tmp_path):
    unpacked = BUILD / "newlib"
    tree = tmp_path / "tree"
    shutil.copytree(unpacked, tree / "newlib", symlinks=True)
    shutil.copy(unpacked / "COPYING.NEWLIB", tree)
    execute("sh", ROOT / "lib/user/unpack-newlib.sh", tree, tmp_path / "out")
    for name in ("libc/stdio/sources", "libc/include/_newlib_version.h"):
        assert (tmp_path / "out" / name).read_text() == (
            unpacked / name).read_text()
