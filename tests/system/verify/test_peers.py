"""The walkers `libdw` and `gdb`, and what docs/scoreboard.md says of them."""
import functools
import os
import re
import shutil

import pytest

from support.harness import (BUILD, ROOT, Symbols, execute, framewalk,
                             one_run, walkers)
from support.recordings import with_steps

INVENTED = """
    static volatile int sink;
    __attribute__((noipa)) int last(int n) { return sink = n; }
    static inline int inlined(int n) { return last(n) + sink; }
    __attribute__((noipa)) int holder(int n) { return inlined(n) * 3; }
    __attribute__((noipa)) int jumps(int n) { return holder(n + 1); }
    int main(void) { return jumps(1) > 99; }"""


@functools.lru_cache
def vdso(arch):
    return Symbols(arch, BUILD / arch / "vdso.elf")


def trampolines(arch, step):
    """Those in the truth: "sigreturn" for a plain frame, or "rt_sigreturn"."""
    names = (vdso(arch).name(entry) or "" for entry in step["truth"])
    return {name.split("_", 3)[-1] for name in names if "sigreturn" in name}


def is_hard_signal_frame(arch, step):
    """Both cross s390x's plain frame, unless the pc is at its trampoline."""
    return "rt_sigreturn" in trampolines(arch, step) or \
        vdso(arch).name(step["truth"][0]) == "__kernel_sigreturn"


def test_libdw_differs_from_cfi_only_as_the_manual_says(arch, tmp_path):
    run, steps = with_steps(tmp_path, "verify", "--arch", arch, "--visits", 3,
                            "--walker", "cfi,libdw")
    suite = Symbols(arch, BUILD / arch / "suite.elf")
    kinds = set()
    for step in steps:
        right = {name for name, verdict in step["verdicts"].items()
                 if verdict == "exact"}
        assert right != {"libdw"}
        if right == {"cfi"} and is_hard_signal_frame(arch, step):
            kinds.add("signal frame")
        elif right == {"cfi"}:
            kinds.add(suite.name(step["truth"][0]).rstrip("_0123456789"))
    assert kinds == {"riscv64": {"signal frame", "__riscv_save"},
                     "s390x": {"signal frame"}}[arch]
    assert arch == "riscv64" or any(
        trampolines(arch, step) == {"sigreturn"} and
        step["verdicts"]["libdw"] == "exact" for step in steps)
    assert walkers(run)["libdw"]["exact"] > 3000
    assert re.fullmatch(r"elfutils 0\.\d+", walkers(run)["libdw"]["version"])


def test_gdbs_inlined_and_tail_call_frames_are_left_out(arch, source):
    run = one_run("verify", "--arch", arch, source(INVENTED), "--only",
                  "last,holder,jumps", "--walker", "gdb", "--require", "gdb")
    gdb = walkers(run)["gdb"]
    assert gdb["claimed"] == gdb["exact"] > 10
    assert execute("gdb-multiarch", "--version").stdout.startswith(
        gdb["version"] + "\n")


@pytest.mark.full
def test_one_gdb_serves_the_whole_run(arch, tmp_path):
    counter = tmp_path / "gdb-multiarch"
    counter.write_text(f"#!/bin/sh\necho >>{tmp_path}/starts\n"
                       f'exec {shutil.which("gdb-multiarch")} "$@"\n')
    counter.chmod(0o755)
    _, steps = with_steps(tmp_path, "verify", "--arch", arch, "--walker", "gdb",
                          "--only", "signals,vdso_clock,[vdso]",
                          env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert any(trampolines(arch, step) for step in steps)
    for step in steps:
        assert step["verdicts"]["gdb"] == "exact" or \
            (arch == "s390x" and is_hard_signal_frame(arch, step))
    assert (tmp_path / "starts").read_text() == "\n"


def test_a_missing_gdb_is_named_with_its_package(build, tmp_path):
    framewalk("verify", build("s390x", "hard/leaf.c"), "--save", tmp_path / "r")
    done = framewalk("replay", tmp_path / "r", "--walker", "gdb", status=2,
                     env={"PATH": "/absent"})
    assert "Debian's package is gdb-multiarch" in done.stderr


@pytest.fixture(scope="module")
def failing_libdw(tmp_path_factory):
    library = tmp_path_factory.mktemp("libdw") / "failing.so"
    execute("gcc", "-shared", "-fPIC", "-o", library,
            ROOT / "tests" / "native" / "failing_libdw.c")
    return str(library)


@pytest.mark.parametrize("failure, cause", [
    ("overflow", "it got signal 11"), ("abort", "it got signal 6"),
    ("hang", "it gave no chain in 0.2 s"), ("always", "it got signal 11")])
def test_a_crash_in_libdw_counts_against_it(build, failing_libdw, failure,
                                            cause):
    run = one_run("verify", build("s390x", "hard/leaf.c"), "--walker",
                  "libdw,exact", "--walker-timeout", 0.2, "--require", "exact",
                  env={"LD_PRELOAD": failing_libdw, "FAILURE": failure})
    libdw = walkers(run)["libdw"]
    assert (libdw["crashed"], libdw["restarts"]) == (
        (run["steps"] - 2, 19) if failure == "always" else (1, 1))
    assert libdw["exact"] + libdw["crashed"] == run["steps"]
    [crash] = libdw["crashes"]
    assert crash["cause"].startswith(cause)
