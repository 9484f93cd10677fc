"""Zcmp's pushes and pops, and Zcmt's table jumps. QEMU 7.2 has neither."""
import sys

import pytest

from support.accuracy import Trace
from support.harness import BUILD, ROOT, execute, walkers
from support.partial import check_partial_runs

pytestmark = [pytest.mark.full, pytest.mark.qemu10]

QEMU = BUILD / "qemu10" / "qemu"
MACHINE = ("--qemu", QEMU,
           "--cpu", "rv64,c=false,zca=true,zcb=true,zcmp=true,zcmt=true")
FLAGS = ("--cc", "clang-22", "-Os", "--cflags",
         "-march=rv64imafd_zca_zcb_zcmp_zba_zbb -fomit-frame-pointer")
TABLE_JUMPS = """
    .macro function name
    .globl \\name; .type \\name, @function; .size \\name, 9f - \\name; \\name:
    .endm
    function main
        .hword 0xb842           /* cm.push {ra}, -16 */
        lla t0, table
        csrw 0x17, t0           /* jvt */
        .hword 0xa002 | 32 << 2 /* cm.jalt 32 */
        .hword 0xbc42           /* cm.popretz {ra}, 16 */
    9: function called
        .hword 0xa002           /* cm.jt 0 */
    9: function jumped_to
        ret
    9:  .section .riscv.jvt, "ax"
        .balign 64
    table:
        .quad jumped_to
        .skip 31 * 8
        .quad called
        .section .note.GNU-stack, "", @progbits
"""


def traces(elf, tmp_path):
    """Stepped by interrupts and by breakpoints, which must agree."""
    both = [Trace("riscv64", elf, tmp_path, *MACHINE, "--stepper", stepper)
            for stepper in ("interrupt", "breakpoint")]
    assert both[0].steps == both[1].steps
    assert both[0].run["unjudged"] == 0
    return both[0]


def test_every_step_of_compiled_code(build, tmp_path):
    trace = traces(build("riscv64", "varied/control.c", *FLAGS), tmp_path)
    assert walkers(trace.run)["exact"]["exact"] == trace.run["steps"]
    assert all(trace.names(step.truth)[-1] == "_start" for step in trace.steps)
    # A pop that returns, as objdump 2.40 reads it.
    assert trace.find("main", r"fsd\b|cm\.popret")


def test_skipping_copies_pushes_and_pops(build, tmp_path):
    check_partial_runs(tmp_path, *MACHINE,
                       build("riscv64", "varied/control.c", *FLAGS))


def test_table_jumps(build, source, tmp_path):
    trace = traces(build("riscv64", source(TABLE_JUMPS, "jumps.S")), tmp_path)
    assert [trace.names(step.truth) for name in ("called", "jumped_to")
            for step in trace.within(name)] == [
        ["called", "main", "_start"], ["jumped_to", "main", "_start"]]


def test_generated_programs():
    execute(sys.executable, "-m", "tests.generator", "--zcmp", "--count", 100,
            "--qemu", QEMU, cwd=ROOT, timeout=1800)
