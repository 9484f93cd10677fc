"""What a task sees of the host's files, and what becomes of its own."""
import os
import re

import pytest

from support import machine
from support.glibc import sysroot, under_framewalk, under_qemu_user
from support.harness import execute, framewalk, one_run

full = pytest.mark.full
ABSENT = "No such file or directory\n"


def make_given(folder):
    given = folder / "given"
    (given / "inner").mkdir(parents=True)
    (given / "text").write_text("some words")
    (given / "link").symlink_to("inner/../text")
    (given / "loop").symlink_to("loop")
    return given


def test_files_behave_as_under_qemu_user(arch, dynamic, tmp_path):
    elf, given = dynamic(arch, "files.c"), make_given(tmp_path)
    output, status = under_framewalk(elf, "--file", "given", cwd=tmp_path)
    assert os.listdir(tmp_path) == ["given"]
    assert (given / "text").read_text() == "some words"
    assert (output, status) == under_qemu_user(arch, elf, cwd=tmp_path)
    assert len(output.splitlines()) > 45


def test_nothing_else_on_the_host_can_be_reached(arch, dynamic, tmp_path):
    given, secret = make_given(tmp_path), tmp_path / "secret"
    secret.write_text("secret")
    (given / "up").symlink_to("../secret")
    (given / "straight").symlink_to(secret)
    (given / "root").symlink_to("/")
    os.mkfifo(given / "pipe")
    paths = [secret, "secret", "given/../secret", "given/up", "given/straight",
             f"given/root{secret}", f"/../../..{secret}",
             "/lib/../../../etc/passwd", "given/pipe"]
    assert framewalk("run", dynamic(arch, "show.c"), "--file", given, "--",
                     *paths, "given/link",
                     cwd=tmp_path).stdout == ABSENT * len(paths) + "some words"


def test_a_sysroots_links_lead_into_it(arch, dynamic, tmp_path):
    root = tmp_path / "root"
    (root / "usr/lib").mkdir(parents=True)
    libraries = sysroot(arch) / "lib"
    for file in *libraries.glob("ld*.so.1"), libraries / "libc.so.6":
        (root / "usr/lib" / file.name).write_bytes(file.read_bytes())
    (root / "lib").symlink_to("/usr/lib")
    (root / "name").write_text("inside")
    (tmp_path / "name").write_text("outside")
    (root / "up").symlink_to("../../name")
    assert framewalk("run", "--sysroot", root, dynamic(arch, "show.c"), "--",
                     "/up", "/../name").stdout == "inside" * 2


def test_nothing_of_the_hosts_times_or_inodes_shows(arch, dynamic, tmp_path):
    seen = set()
    for name in "ab":
        given = make_given(tmp_path / name)
        os.utime(given / "text", (1, ord(name)))
        done = framewalk("run", dynamic(arch, "show.c"), "--file", "given",
                         "--", "given/text", "/dev/urandom", cwd=given.parent,
                         text=False)
        seen.add((done.stdout, done.stderr))
    [(output, facts)] = seen
    assert len(set(output.removeprefix(b"some words"))) > 12
    assert b"time 1 owner 0" in facts


def test_proc_self(arch, dynamic):
    elf = dynamic(arch, "show.c")
    maps, _, rest = framewalk(
        "run", elf, "--", "/proc/self/maps", "/proc/self/exe",
        text=False).stdout.partition(b"[stack]\n")
    assert rest == elf.read_bytes()
    assert re.findall(rb"^\w+-\w+ r-xp \w+ 00:01 \d+ /(?:lib/)?(\w\w)", maps,
                      re.M) == [b"sh", b"li", b"ld"]


@pytest.mark.parametrize("option, value, message", [
    ("--file", "absent", "--file absent: No such file"),
    ("--file", "/dev/null", "neither a file nor a folder"),
    ("--sysroot", __file__, "Not a directory"),
    ("--env", "NAME", "--env needs NAME=VALUE")])
def test_bad_options_are_refused(dynamic, option, value, message):
    assert message in framewalk("run", dynamic("riscv64", "hello.c"), option,
                                value, status=2).stderr


def test_a_first_touch_takes_no_step(arch, dynamic):
    assert framewalk("run", dynamic(arch, "pages.c")).stdout == PAGES


PAGES = ("discarded 0\nextra steps 0\ngrown in place 0\nmoved 1 1 0\nold -1\n"
         "untouched \0 freed 0\n")


@full
@pytest.mark.parametrize("isa, options", [
    ("riscv64", "record --period 7"),
    ("riscv64", "record --period 11 --source sbi-timer --kernel"),
    ("riscv64", "verify --walker frame --only main"),
    ("riscv64", "verify --walker frame --only main --stepper breakpoint"),
    ("s390x", "record --period 7"),
    ("s390x", "verify --walker frame --only main")])
def test_no_mode_sees_a_first_touch(dynamic, isa, options):
    elf = dynamic(isa, "pages.c", "-static")
    assert PAGES in framewalk(*options.split(), elf).stderr
    if "--kernel" not in options:
        assert (one_run(*options.split(), elf)["steps"]
                == one_run("run", elf)["steps"])


@pytest.mark.parametrize("what, output, notice", [
    ("files", "253 Too many open files", "256 open files"),
    pytest.param("mappings", r"40\d\d Cannot allocate memory", "4096 mappings",
                 marks=full),
    pytest.param("bytes", "32 No space left on device", "64 MB", marks=full)])
def test_limits_are_refused_clearly(arch, dynamic, what, output, notice):
    done = framewalk("run", dynamic(arch, "limits.c"), "--", what)
    assert re.fullmatch(output + "\n", done.stdout)
    assert f"the task was refused more than {notice}" in done.stderr


def test_a_file_that_does_not_fit_is_refused(dynamic, tmp_path):
    with open(tmp_path / "large", "wb") as large:
        large.truncate(300 << 20)
    done = framewalk("run", dynamic("s390x", "show.c"), "--file", "large", "--",
                     "large", cwd=tmp_path)
    assert done.stdout == "Cannot allocate memory\n"
    assert f"{tmp_path}/large does not fit in memory" in done.stderr


@full
def test_memory_is_used_again_and_can_run_out(arch, dynamic):
    elf = dynamic(arch, "limits.c")
    assert framewalk("run", elf, "--", "reuse").stdout == "600 Success\n"
    run = one_run("run", elf, "--", "keep", status=3)
    assert run["fault"]["cause"] == "out of memory"


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=full)
                                       for n in range(2, 6))])
def test_random_arguments_harm_only_their_call(arch, dynamic, seed):
    output = framewalk("run", dynamic(arch, "random_files.c"), "--", seed,
                       errors="replace").stdout
    failed, calls = map(int, re.search(r"(\d+) of (\d+) failed\n$",
                                       output).groups())
    assert calls / 4 < failed < calls * 9 / 10


@full
def test_an_image_carries_its_files(arch, dynamic, plugins, tmp_path):
    elf, image = dynamic(arch, "opener.c"), tmp_path / "image"
    command = ["record", "--period", 499, elf, "--file", plugins, "--",
               plugins / "small.so"]
    framewalk("image", "-o", image, *command)
    log = tmp_path / "log"
    log.write_text(execute(*machine.qemu_command(arch, None, None, image),
                           status=None, timeout=120).stdout)
    assert machine.Log(log.read_text()).output() == "21\n"
    decoded = one_run("decode", "--elf", elf, "--file", plugins, log)
    live = one_run(*command)
    assert decoded["tables"][0]["from_host"] == 4
    for key in "steps", "samples", "status", "unimplemented":
        assert decoded[key] == live[key]


@full
@pytest.mark.parametrize("isa, options", [
    ("riscv64", "--no-icount"), ("s390x", "--no-icount"),
    ("riscv64", "--machine spike"), ("riscv64", "--machine sifive_u")])
def test_other_machines_get_files_too(dynamic, isa, options):
    assert under_framewalk(dynamic(isa, "hello.c"), *options.split()) == (
        "hello - nobody 42 0\n", 7)
