"""Walkers that run inside the task: --walker-function, --preload and libgcc."""
import collections
import re

import pytest

from support import manual
from support.glibc import on_isa
from support.harness import (BUILD, ROOT, TASKS, Symbols, execute, framewalk,
                             json_lines, one_run, qemu_user, walkers)
from support.own_walkers import RECURSION
from support.stacks import TRAMPOLINES

PAGE = "docs/in-task.md"
SOURCES = TASKS / "intask"
GLIBC = ["--libc", "glibc"]
PIE = 0x10000000
ONLY = ["--only", "work,with_lock"]


@pytest.fixture
def task(arch, build):
    return build(arch, SOURCES / "walkers.c", *GLIBC)


def verify(tmp_path, *arguments):
    """The run, and its judged steps."""
    run = one_run("verify", "--walker", "exact", "--steps", tmp_path / "steps",
                  *arguments)
    return run, [step for step in json_lines(tmp_path / "steps")
                 if step.get("verdicts")]


def test_the_run_is_the_same_with_and_without_a_function(task, tmp_path):
    """`vandal` changes memory, mappings, files, signals and the FPU."""
    def observe(*more):
        done = framewalk("verify", task, "--walker", "exact", "--steps",
                         tmp_path / "steps", "--only", "main,work,with_lock",
                         *more)
        [output] = re.findall(r"^0x1\.5.*$", done.stdout + done.stderr, re.M)
        return (output, re.search(r"[\d,]+ steps.*", done.stdout)[0],
                [(step["step"], step["truth"], step["chains"]["exact"])
                 for step in json_lines(tmp_path / "steps")])

    without = observe()
    assert observe("--walker-function", "vandal", "--require", "vandal"
                   ) == without
    assert len(without[2]) > 50
    assert without[0] + "\n" == framewalk("run", task).stdout


@pytest.mark.full
def test_a_function_that_misbehaves_is_reported_so(task, tmp_path):
    causes = {"locks": "it blocked on a lock", "hangs": "it hung",
              "polls": "it hung", "faults": ".* fault",
              "aborts": "it sent a signal, .*",
              "sleeps": "it blocked in a system call",
              "overruns": "it ran past the end of its chain",
              "overcounts": "it returned a count .*"}
    run, steps = verify(tmp_path, task, *ONLY, "--walker-function",
                        ",".join(["backtrace", *causes]))
    for name, cause in causes.items():
        [crash] = walkers(run)[name]["crashes"]
        assert re.fullmatch(cause, crash["cause"]), name
    for name in "faults", "hangs", "overruns":
        [crash] = walkers(run)[name]["crashes"]
        assert crash["function"] == name
        assert crash["file"].endswith("walkers.c")

    # These fail only while the task holds the lock, or the counter is 1.
    for name in "locks", "hangs", "polls":
        verdicts = "".join(step["verdicts"][name][0] for step in steps)
        assert re.fullmatch("e+c+e+", verdicts)
    assert all(step["chains"]["backtrace"] == step["chains"]["exact"]
               for step in steps)
    assert run["status"] == 0


@pytest.mark.full
@on_isa("s390x")
def test_a_fork_holds_only_so_much(task):
    run = one_run("verify", task, "--only", "with_lock", "--walker-function",
                  "gorges", "--require", "libgcc")
    [crash] = walkers(run)["gorges"]["crashes"]
    assert crash["cause"] == "it touched more memory than one walk may"


@pytest.mark.full
def test_a_preloaded_library_is_judged_from_the_entry_point(
        arch, build, tmp_path):
    library = tmp_path / "é.so"
    execute(f"{arch}-linux-gnu-gcc", "-O2", "-shared", "-fPIC",
            "-fasynchronous-unwind-tables", SOURCES / "library.c", "-o",
            library)
    elf = build(arch, RECURSION, *GLIBC)
    arguments = [elf, "--preload", library, "--walker", "libgcc", "--visits",
                 1, "--walker-function", "preloaded", "--only", elf.name]
    run, steps = verify(tmp_path, *arguments)
    assert int(steps[0]["truth"][0], 16) - PIE == int(re.search(
        r"Entry point address: +(\w+)", execute(
            f"{arch}-linux-gnu-readelf", "-h", elf).stdout)[1], 16)
    assert walkers(run)["preloaded"]["exact"] > 40
    assert all(step["chains"]["preloaded"] == step["chains"]["libgcc"]
               for step in steps if step["stops"]["libgcc"] != "backward")


@pytest.mark.full
def test_a_static_glibc_is_judged_from_main(arch, build, tmp_path):
    elf = build(arch, SOURCES / "walkers.c", *GLIBC, "--cflags", "-static")
    run, steps = verify(tmp_path, elf, "--walker-function", "backtrace",
                        "--only", "main,__libc_start_main", "--visits", 1)
    assert int(steps[0]["truth"][0], 16) == Symbols(arch, elf).range("main")[0]
    assert walkers(run)["backtrace"]["crashed"] == 0
    assert steps[0]["chains"]["backtrace"][:2] == steps[0]["truth"][:2]


def differences(arch, tmp_path, *arguments):
    """The pcs at which just one of libgcc and cfi is exact."""
    run, steps = verify(tmp_path, "--arch", arch, "--walker", "libgcc,cfi",
                        *arguments)
    assert walkers(run)["libgcc"]["exact"] > 300
    return run, [step for step in steps if
                 (step["verdicts"]["libgcc"] == "exact") !=
                 (step["verdicts"]["cfi"] == "exact")]


def places(arch, steps):
    files = [Symbols(arch, BUILD / arch / name)
             for name in ("suite.elf", "vdso.elf")]
    return collections.Counter(
        next(filter(None, (file.name(step["truth"][0]) for file in files)))
        for step in steps)


def test_libgcc_agrees_with_cfi_but_in_the_trampoline(arch, tmp_path):
    _, steps = differences(arch, tmp_path, "--visits", 1)
    assert {name for name in places(arch, steps)
            if not name.startswith("own_switch.")} == set(TRAMPOLINES[arch])


@pytest.mark.full
def test_the_differences_on_the_suite_are_those_of_the_manual(arch, tmp_path):
    run, steps = differences(arch, tmp_path)
    judged, both, trampoline, switch = manual.figures(
        PAGE, f"| {arch} | # | # | # | # |")
    worse = [step for step in steps if step["verdicts"]["cfi"] == "exact"]
    better = [step for step in steps if step not in worse]
    assert set(places(arch, worse)) == set(TRAMPOLINES[arch])
    assert all(name.startswith("own_switch.") for name in places(arch, better))
    assert (len(worse), len(better)) == (trampoline, switch)
    assert (run["steps"] - run["unjudged"],
            walkers(run)["cfi"]["exact"] - len(worse)) == pytest.approx(
                (judged, both), rel=0.05)


@pytest.mark.full
@pytest.mark.parametrize("program", [
    pytest.param([TASKS / "dynamic" / "throws.cc"], marks=pytest.mark.long),
    [TASKS / "threads" / "workers.c", *GLIBC, "--cflags", "-static"]],
    ids=["dynamic", "threads"])
def test_libgcc_agrees_with_cfi_on_glibc(arch, program, tmp_path):
    assert differences(arch, tmp_path, *program, "--visits", 1)[1] == []


@pytest.mark.full
def test_libgcc_beside_the_host_and_other_tasks_and_steppers(
        arch, build, tmp_path):
    elf = build(arch, RECURSION)
    stepper = {"riscv64": "breakpoint", "s390x": "interrupt"}[arch]
    run = one_run("verify", elf, "--task", elf, "--stepper", stepper,
                  "--walker", "libdw", "--require", "libgcc", "--save",
                  tmp_path / "saved")
    assert walkers(run["tasks"][1])["libgcc"]["exact"] > 100
    framewalk("replay", tmp_path / "saved", "--require", "exact")
    assert "cannot walk a recording" in framewalk(
        "replay", tmp_path / "saved", "--require", "libgcc", status=2).stderr


@pytest.mark.full
def test_only_cfi_reads_debug_frame(arch, build):
    elf = build(arch, RECURSION, "--cflags",
                "-fno-asynchronous-unwind-tables -fno-unwind-tables")
    run = one_run("verify", elf, "--only", "main", "--walker", "libgcc",
                  "--require", "cfi")
    assert walkers(run)["libgcc"]["truncated"] == walkers(run)["cfi"]["exact"]


@on_isa("s390x")
@pytest.mark.parametrize("arguments, message", [
    (["verify", "--walker-function", "absent"], "no function named absent"),
    (["verify", "--walker-function", "a=b"], "needs a symbol of"),
    (["verify", "--walker-function", "frame"], "another walker has that name"),
    (["verify", "--walker-direct"], "needs a --walker FILE.c"),
    (["verify", "--preload", "./absent.so"], "absent.so: No such file"),
    (["verify", "--preload", "libm.so.6"], "needs a dynamic program"),
    (["explain", "--at", "main", "--walker", "libgcc"], "a lone --step")])
def test_a_mistake_is_named(arch, build, arguments, message):
    assert message in framewalk(*arguments, build(arch, RECURSION),
                                status=2).stderr


@on_isa("s390x")
@pytest.mark.parametrize("library, message", [
    ("lib'absent.so.1", "found none that it can use in or below /lib"),
    (PAGE, "cannot use it on s390x: invalid ELF header"),
    ("/usr/riscv64-linux-gnu/lib/libm.so.6", "cannot use it on s390x")])
def test_a_library_that_the_loader_ignores_ends_the_run(arch, build, source,
                                                        library, message):
    endless = build(arch, source("int main(void) { for (;;); }"), *GLIBC)
    done = framewalk("run", "--preload", "libm.so.6", "--preload", library,
                     endless, cwd=ROOT, status=2)
    assert f"{library}: the loader {message}" in done.stderr


@pytest.mark.full
@pytest.mark.distro
def test_libunwind(arch, build, tmp_path):
    """It gives the chain that it gives from a real signal under qemu-user."""
    root = BUILD / "distro" / arch
    elf = build(arch, SOURCES / "handler.c", *GLIBC)
    real = qemu_user(arch, "-L", root, "-E", "LD_PRELOAD=libunwind.so.8", elf)
    _, steps = verify(tmp_path, elf, "--sysroot", root, "--only", "leaf",
                      "--preload", "libunwind.so.8", "--walker-function",
                      "unw_backtrace")
    chain = [int(entry, 16) for entry in steps[-1]["chains"]["unw_backtrace"]]
    assert [hex(entry) if entry >> 48 else "-" if entry >= 2 * PIE else
            hex(entry - PIE) for entry in chain] == real.stdout.split()[1:]
    assert chain[:2] == [int(entry, 16) for entry in steps[-1]["truth"][:2]]
    assert steps[-1]["verdicts"]["unw_backtrace"] == {
        "riscv64": "wrong", "s390x": "truncated"}[arch]


def test_steps_give_a_long_name_whole(source, tmp_path):
    name = "w" * 100
    program = source(f"int {name}(void) {{ return 0; }}\n"
                     "int main(void) { return 0; }\n", "named.c")
    _, steps = verify(tmp_path, "--arch", "riscv64", program, "--only", "main",
                      "--cflags", f"-Wl,-u,{name}", "--walker-function", name)
    for key in "chains", "verdicts", "stops":
        assert set(steps[0][key]) == {"exact", name}


@on_isa("s390x")
def test_a_function_keeps_a_pc_at_the_trampoline(arch, build, source, tmp_path):
    """Its own signal frame has the same trampoline, which is left out."""
    elf = build(arch, source("""
        #include <signal.h>
        #include <ucontext.h>
        int bare(void **buffer, int size, ucontext_t *context)
        {
            *buffer = (void *)context->uc_mcontext.psw.addr;
            return 1;
        }
        int framed(void **buffer, int size, ucontext_t *context)
        {
            *buffer = __builtin_return_address(0);
            return 1 + bare(buffer + 1, size - 1, context);
        }
        static void handler(int number) {}
        struct sigaction action = { { handler }, 0, SA_SIGINFO };
        int main(void)
        {
            sigaction(SIGINT, &action, 0);
            return raise(SIGINT);
        }"""), "--cflags", "-Wl,-u,framed,-u,bare")
    _, [step] = verify(tmp_path, elf, "--walker-function", "bare,framed",
                       "--only", "__kernel_rt_sigreturn")
    assert step["chains"]["bare"] == step["chains"]["framed"] == \
        step["truth"][:1]
