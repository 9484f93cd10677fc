"""The C library gives the right answers, under the firmware and qemu-user."""
import signal

import pytest

from support.harness import COMPILERS, framewalk, one_run, qemu_user

FORMATS = f"""\
-9223372036854775808 ffffffffffffffff 16 -3 9223372036854775807 -2
-9223372036854775808 4294967295 ffffffffffffffff -5 200
1.500000 0.10000000000000001 -1.234568e+04 0x1.8p-1 1.79769e+308 inf
{2 ** 300}
0.{"3" * 30} 1e+4000
-9000000000 42 2500 0.1{"0" * 24} abc
1 11111111 -inf nan
wide-7-2.5 10
é 1
"""

FUNCTIONS = """\
0.841470984808 2.718281828459 2.302585092994 1.414213562373
0.46365 1.772453851 3 3
0 2 1.414214
1 1 0x1.5555555555556p-2
x 0 0
1
apple fig pear Q
2 6
2128-06-11 08:53:20 Fri 1
1 1 1
1 1
writev
"""

RUNTIME = """\
constructor 101
constructor 200
argc 3 [two words] [], no environment
tls 42 0 0
longjmp 1 -7 4.5
frames 3
atexit
destructor, with no newline"""


@pytest.mark.parametrize("cc", COMPILERS)
@pytest.mark.parametrize("name, output, status", [
    ("formats", FORMATS, 0), ("functions", FUNCTIONS, 0),
    ("runtime", RUNTIME, 5)], ids=["formats", "functions", "runtime"])
def test_output(arch, build, cc, name, output, status):
    elf = build(arch, f"libc/{name}.c", "--cc", cc, "--cflags",
                "-Werror=format -frounding-math")
    arguments = ["two words", ""]
    assert qemu_user(arch, elf, *arguments, status=status).stdout == output
    done = framewalk("run", elf, "--", *arguments, status=status)
    assert (done.stdout, done.stderr) == (output, "")


@pytest.mark.parametrize("cc", COMPILERS)
def test_stdatomic_needs_no_other_header(arch, build, source, cc):
    program = source("#include <stdatomic.h>\natomic_int n = 3;"
                     "int main(void) { atomic_fetch_add(&n, 4); return n; }")
    framewalk("run", build(arch, program, "--cc", cc), status=7)


@pytest.mark.parametrize("model", ["-fno-pic", "-fPIC"])
@pytest.mark.parametrize("variables", [
    "_Thread_local int a = 3; int b;",
    "int a = 3; _Thread_local int b;",
    "_Thread_local char a = 3; _Thread_local _Alignas(8192) char b;"])
def test_thread_local_layouts(arch, build, source, variables, model):
    elf = build(arch, source(variables + "int c[32];"
                             "int main(void) { b++; return a + b + c[0]; }"),
                "-O0", "--cflags", model)
    qemu_user(arch, elf, status=4)
    framewalk("run", elf, status=4)


def test_failed_assertion_ends_like_abort(arch, build, source):
    elf = build(arch, source("#include <assert.h>\n"
                             "int main(int argc, char **v) { assert(!argc); }"))
    status = 128 + signal.SIGABRT
    assert '"!argc" failed' in framewalk("run", elf, status=status).stderr
    assert '"!argc" failed' in qemu_user(arch, elf,
                                         status=-signal.SIGABRT).stderr


def test_only_the_switch_of_longjmp_is_unjudged(arch, build):
    run = one_run("verify", build(arch, "libc/runtime.c"), "--walker", "frame",
                  "--", "a", "b")
    instructions = {"riscv64": 2 * 12 + 3, "s390x": 8 + 2}[arch]
    assert (run["status"], run["unjudged"]) == (5, 2 * instructions)


@pytest.mark.parametrize("isa, cc, flags", [
    ("riscv64", "gcc", "-pg"), ("s390x", "gcc", "-pg"),
    ("s390x", "gcc", "-pg -mfentry"),
    pytest.param("riscv64", "clang", "-pg", marks=pytest.mark.full),
    pytest.param("s390x", "clang", "-pg", marks=pytest.mark.full)])
def test_profiling_hooks_link_and_return(build, isa, cc, flags):
    run = one_run("verify", "--walker", "frame",
                  build(isa, "hard/leaf.c", "--cc", cc, "--cflags", flags))
    assert (run["status"], run["unjudged"]) == (0, 0)
    assert {"_mcount", "mcount", "__fentry__"} & set(run["function_steps"])
