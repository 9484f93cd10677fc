"""Programs as the cross compilers make them: with glibc, not our flags."""
import pathlib

import pytest

from support.harness import TASKS, execute, framewalk, qemu_user, walkers


def on_isa(name):
    """Marks a test of the host's side that is too slow to run for both."""
    return pytest.mark.parametrize("arch", [name], indirect=True)


def build_static(arch, name, folder, *flags):
    """Builds a source of tests/tasks/glibc, and gives the ELF file."""
    source = TASKS / "glibc" / name
    compiler = "g++" if source.suffix == ".cc" else "gcc"
    elf = folder / source.stem
    execute(f"{arch}-linux-gnu-{compiler}", "-O2", "-static", source, *flags,
            "-o", elf)
    return elf


def sysroot(arch):
    """The cross toolchain's, which is the default."""
    return pathlib.Path(f"/usr/{arch}-linux-gnu")


def build_dynamic(arch, name, output, *flags):
    """Builds a source of tests/tasks/dynamic with the compiler's defaults."""
    compiler = "g++" if name.endswith(".cc") else "gcc"
    execute(f"{arch}-linux-gnu-{compiler}", "-O2", TASKS / "dynamic" / name,
            *flags, "-o", output)
    return output


def build_library(arch, name, output, *flags):
    return build_dynamic(arch, name, output, "-shared", "-fPIC", *flags)


def opening(plugins, *names):
    """The arguments with which opener.c opens these."""
    return ["--file", plugins, "--", *(plugins / f"{n}.so" for n in names)]


def under_qemu_user(arch, elf, *arguments, root=None, **options):
    """Its output and status there."""
    done = qemu_user(arch, "-L", root or sysroot(arch), elf, *arguments,
                     status=None, **options)
    return done.stdout, done.returncode


def under_framewalk(*arguments, **options):
    done = framewalk("run", *arguments, status=None, **options)
    return done.stdout, done.returncode


def exact_share(run):
    """The percentage of the judged steps at which `exact` was right."""
    judged = run["steps"] - run["unjudged"]
    return 100 * walkers(run)["exact"]["exact"] / judged


def check_exact(run):
    """The figures of docs/linux.md, for a run of `verify`."""
    assert walkers(run)["exact"]["silent"] == 0
    assert exact_share(run) >= 99.9
    assert run["unjudged"] < 0.005 * run["steps"]
