"""make install, make uninstall and make deb, from a clone that is then deleted.

What was installed is used by an ordinary user, in another directory.
"""
import os
import pathlib
import pwd
import re
import shutil
import tempfile

import pytest

from support import example
from support.harness import ARCHES, BUILD, ROOT, execute

pytestmark = pytest.mark.full

AWKWARD = "zwölf, 12 'a' b"
WALKER = """#include <fwalk.h>

enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
                                const struct fwalk_regs *regs,
                                struct fwalk_chain *chain)
{
    return fwalk_frame(target, regs, chain);
}
"""
PROGRAM = """__attribute__((noinline)) int twice(int x) { return 2 * x; }
int main(int argc, char **argv) { return twice(argc) - 2; }
"""


def make(directory, *arguments, **options):
    """A make of its own, with none of the flags of the one that runs us."""
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL")}
    return execute("make", "-C", directory, f"-j{os.cpu_count()}", *arguments,
                   env=environment, timeout=1800, **options)


def clone(target):
    """Of the sources as they stand, committed or not."""
    origin = target.with_name("origin")
    shutil.copytree(ROOT, origin, ignore=lambda directory, _: (
        [".git", "build"] if directory == str(ROOT) else []))
    for words in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        execute("git", "-C", origin, "-c", "user.name=test", "-c",
                "user.email=test@localhost", *words)
    execute("git", "clone", origin.as_uri(), target)
    shutil.rmtree(origin)


def files(directory):
    return {path.relative_to(directory) for path in directory.rglob("*")
            if not path.is_dir()}


@pytest.fixture(scope="module")
def top():
    """Holds a prefix, a staged installation and a package, but no sources."""
    with tempfile.TemporaryDirectory(prefix="framewalk-test-") as name:
        top = pathlib.Path(name)
        top.chmod(0o755)
        checkout = top / f"source {AWKWARD}"
        clone(checkout)
        make(checkout, "install", f"PREFIX={top / AWKWARD}")
        make(checkout, "install", f"DESTDIR={top}/stage", "PREFIX=/opt/x")
        make(checkout, "deb")
        [package] = checkout.glob("build/framewalk_*.deb")
        package.rename(top / "package.deb")
        execute("dpkg-deb", "-x", top / "package.deb", top / "unpacked")
        shutil.rmtree(checkout)
        yield top


@pytest.mark.parametrize("prefix", [AWKWARD, "unpacked/usr"])
def test_an_ordinary_user_can_work(top, prefix):
    home = pathlib.Path(tempfile.mkdtemp(dir=top))
    (home / "mine.c").write_text(WALKER)
    (home / "task.c").write_text(PROGRAM)
    who = {}
    if os.getuid() == 0:
        nobody = pwd.getpwnam("nobody")
        who = {"user": nobody.pw_uid, "group": nobody.pw_gid,
               "extra_groups": []}
        os.chown(home, nobody.pw_uid, nobody.pw_gid)

    def framewalk(*arguments):
        path = f"{top / prefix}/bin:{os.environ['PATH']}"
        return execute("framewalk", *arguments, cwd=home, **who,
                       env={"PATH": path, "TMPDIR": str(home)}).stdout

    verdicts = framewalk("verify", "--walker", "mine.c", "--walker", "frame",
                         "--require", "exact", "task.c")
    scores = re.findall(r"^(?:mine|frame) +([\d.]+%)", verdicts, re.MULTILINE)
    assert len(scores) == 4 and scores[::2] == scores[1::2]
    assert "not ok" not in framewalk("verify", "--tap", "--require", "exact",
                                     "--walker", "exact", "--only", "main")
    assert "twice" in framewalk("record", "--period", 1, "-o", "perf.data",
                                "--svg", "flame.svg", "task.c")
    assert "return address" in framewalk("explain", "--at", "twice", "--html",
                                         "page.html", "task.c")
    assert re.search(r"^ok \d+", framewalk("bringup", "--quick"), re.MULTILINE)
    framewalk("image", "-o", "image.elf", "bringup")
    assert {"perf.s390x.data", "flame.riscv64.svg", "page.html",
            "image.s390x.elf"} <= set(os.listdir(home))
    assert not list(home.glob("framewalk-*"))


def test_the_library_links_with_its_header(top, tmp_path, arch):
    prefix = top / AWKWARD
    source = tmp_path / "names.c"
    source.write_text("#include <fwalk.h>\n#include <stdio.h>\n"
                      "int main(void) { puts(fwalk_stop_name(0)); }\n")
    done = execute(prefix / "bin/framewalk", "run", source,
                   prefix / f"lib/framewalk/{arch}/task/libfwalk.a",
                   "--cflags", f'"-I{prefix}/include"')
    assert done.stdout == "end\n"


@pytest.mark.parametrize("prefix, rebuilt", [(AWKWARD, True),
                                             ("unpacked/usr", False)])
def test_the_example_builds_from_what_is_installed(top, tmp_path, arch, prefix,
                                                   rebuilt):
    prefix = top / prefix
    folder = example.prepare(tmp_path,
                             prefix / "share/doc/framewalk/docs/embed",
                             prefix / "include/fwalk.h",
                             prefix / f"lib/framewalk/{arch}/libfwalk.a")
    script = prefix / "share/framewalk/fwalk/build.sh"
    assert script.exists()
    if rebuilt:
        execute("sh", script, arch, folder / "libfwalk.a", "-Os", "-fpie", *{
            "riscv64": ["-march=rv64ima", "-mabi=lp64"],
            "s390x": ["-march=z10", "-msoft-float"]}[arch])
    (tmp_path / "framewalk").symlink_to(prefix / "bin/framewalk")
    example.check_run(arch, folder, tmp_path / "framewalk")


def test_the_package_declares_its_dependencies(top):
    depends = execute("dpkg-deb", "-f", top / "package.deb", "Depends").stdout
    names = [part.split()[0] for part in depends.split(",")]
    for wanted in ["libdw", "libelf", "libjansson"] + [
            pattern.format(arch) for arch in ARCHES for pattern in (
                "gcc-{}-linux-gnu", "binutils-{}-linux-gnu", "qemu-system-{}")]:
        assert any(name.startswith(wanted) for name in names), wanted
    owners = execute("dpkg-deb", "-c", top / "package.deb").stdout
    assert {line.split()[1] for line in owners.splitlines()} == {"root/root"}


@pytest.mark.parametrize("name", ["firmware.elf", "firmware.o", "libfwalk.a",
                                  "vdso.elf", "sysroot/lib/libc.a"])
def test_two_builds_are_identical(top, arch, name):
    other = top / AWKWARD / "lib/framewalk" / arch / name
    assert other.read_bytes() == (BUILD / arch / name).read_bytes()


def test_uninstall_removes_our_files_and_no_others(top):
    stage = top / "stage"
    assert files(stage / "opt/x") == files(top / AWKWARD)
    (stage / "opt/x/bin/other").touch()
    make(ROOT, "uninstall", f"DESTDIR={stage}", "PREFIX=/opt/x")
    assert files(stage) == {pathlib.Path("opt/x/bin/other")}


def test_the_man_page_is_found_and_has_every_option(top):
    prefix = top / AWKWARD
    done = execute("man", "--warnings", "-M", prefix / "share/man", "framewalk")
    assert done.stderr == ""
    overview = execute(prefix / "bin/framewalk", "--help").stdout
    commands = re.findall(r"^  ([a-z]+)  +[A-Z]", overview, re.MULTILINE)
    assert len(commands) == 14
    for command in commands:
        assert f"framewalk {command} [OPTION...]" in done.stdout
        usage = execute(prefix / "bin/framewalk", command, "--help").stdout
        for option in re.findall(r"^  (--[a-z-]+)", usage, re.MULTILINE):
            assert option in done.stdout
