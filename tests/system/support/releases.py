"""Earlier releases, built from this repository's history."""
import os
import shutil

from support.harness import ARCHES, BUILD, ROOT, execute

# To hold the promises for one more release, add its commit here.
COMMITS = {"0.2.0": "1a1bbc788727e6e213c686a2ea0ff4a37293faac"}


class Release:
    """A release's tree. It is built once, and kept in build/releases."""

    def __init__(self, version):
        self.version = version
        self.root = BUILD / "releases" / COMMITS[version][:12]
        self.build = self.root / "build"
        self.command = self.build / "bin" / "framewalk"
        if not (self.root / "built").exists():
            self.unpack()
            self.make()
            (self.root / "built").touch()
        assert version in self.framewalk("--version").stdout

    def unpack(self):
        shutil.rmtree(self.root, ignore_errors=True)
        self.root.mkdir(parents=True)
        archive = execute("git", "-C", ROOT, "archive", COMMITS[self.version],
                          text=False).stdout
        execute("tar", "-x", "-C", self.root, input=archive, text=False)

    def make(self):
        """newlib is not ours and takes longest, so today's objects serve."""
        for folder in ["newlib", *(f"{arch}/newlib" for arch in ARCHES)]:
            shutil.copytree(BUILD / folder, self.build / folder, symlinks=True)
        stamps = [self.build / "newlib" / "unpacked",
                  *self.build.glob("*/newlib/*/*/compiled")]
        environment = {name: value for name, value in os.environ.items()
                       if name not in ("MAKEFLAGS", "WERROR", "CI")}
        execute("make", "-C", self.root, f"-j{len(os.sched_getaffinity(0))}",
                "CFLAGS=-O0 -g0", "BENCH_CFLAGS_large=",
                *(f"--old-file={stamp.relative_to(self.root)}"
                  for stamp in stamps), env=environment, timeout=1200)

    def framewalk(self, *arguments, **options):
        return execute(self.command, *arguments, **options)

    def task(self, arch, source):
        """The ELF file that this release builds from a source of its own."""
        elf = self.build / arch / (source.replace("/", "-") + ".elf")
        if not elf.exists():
            self.framewalk("build", "--arch", arch, "-o", elf,
                           self.root / "tests" / "tasks" / source)
        return elf


def differences(old, new, varying=(), path=""):
    """Yields each place at which JSON has lost or changed something.

    New keys are no difference. Under a key in `varying`, values and the
    lengths of lists may change, but keys and types may not.
    """
    def kind(value):
        return float if type(value) is int else type(value)

    free = any(key in varying for key in path.split("/"))
    if kind(old) != kind(new):
        yield f"{path}: {old!r} became {new!r}"
    elif isinstance(old, dict):
        for key in old:
            if key in new:
                yield from differences(old[key], new[key], varying,
                                       f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone"
    elif isinstance(old, list):
        if free:
            old, new = old[:1], new[:1]
        if len(old) != len(new):
            yield f"{path}: {len(old)} items became {len(new)}"
        for index, (was, now) in enumerate(zip(old, new)):
            yield from differences(was, now, varying, f"{path}/{index}")
    elif old != new and not free:
        yield f"{path}: {old!r} became {new!r}"
