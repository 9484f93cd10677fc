"""Unusual code that `check` must follow, or leave undecided."""
import pytest

from support.crosscheck import AGREED, crosscheck
from support.harness import execute, framewalk, one_run, walkers
from support.mutants import assemble

# By name: the ISA and the functions. The CFI is right with the first text in
# the place of {}, and with the second it has that finding.
SHAPES = {
    "callee-pops": ("riscv64", """
        pops: addi sp, sp, 16; .cfi_def_cfa_offset -16; ret
        f: addi sp, sp, -32; .cfi_def_cfa_offset 32; sd ra, 24(sp);
           .cfi_offset ra, -8; jal pops; {}; ld ra, 8(sp); .cfi_restore ra;
           addi sp, sp, 16; .cfi_def_cfa_offset 0; ret
        """, ".cfi_def_cfa_offset 16", "", "cfa sp+32 sp+16"),
    "hand-link": ("riscv64", """
        g: ret
        f: addi sp, sp, -16; .cfi_def_cfa_offset 16; sd ra, 8(sp);
           .cfi_offset ra, -8; lla ra, 1f; j g; unimp; 1: ld ra, 8(sp);
           .cfi_restore ra; addi sp, sp, 16; {}; ret
        """, ".cfi_def_cfa_offset 0", "", "cfa sp+16 sp+0"),
    "hook": ("riscv64", """
        g: ret
        f: mv t0, ra; .cfi_register ra, {}; jal g; mv ra, t0; .cfi_restore ra;
           ret
        """, "t0", "t1", "ra in t1 in t0"),
    "vectors": ("riscv64", """
        f: .option arch, +v; csrr t0, vlenb; slli t0, t0, 1; sub sp, sp, t0;
           .cfi_escape 0xf, 9, 0x72, 0, {}, 0x92, 0xa2, 0x38, 0, 0x1e, 0x22;
           add sp, sp, t0; .cfi_def_cfa sp, 0; ret
        """, "0x32", "0x31", "cfa by an expression sp+0+2*vlenb"),
    "other-stack": ("riscv64", """
        f: ld t0, 0(a0); sd sp, -8(t0); sd s1, -16(t0); addi sp, t0, -16;
           .cfi_def_cfa_offset 16; .cfi_offset sp, -8; .cfi_offset s1, {};
           ld sp, 8(sp); .cfi_def_cfa_offset 0; .cfi_restore sp;
           .cfi_restore s1; ret
        """, "-16", "-8", "s1 at cfa-8 at cfa-16"),
    "first-row": ("riscv64", """
        f: {}; addi sp, sp, -16; .cfi_def_cfa_offset 16; addi sp, sp, 16;
           .cfi_def_cfa_offset 0; ret
        """, "", ".cfi_def_cfa_offset 16", "cfa sp+16 sp+0"),
    "mcount": ("s390x", """
        f: stg %r14, 8(%r15); .cfi_offset %r14, -152; brasl %r14, elsewhere;
           lg %r14, 8(%r15); .cfi_restore %r14; {}; br %r14
        """, "", ".cfi_register %r14, %r1", "r14 in r1 at cfa-152"),
    "sp-in-a-register": ("s390x", """
        f: ldgr %f0, %r15; .cfi_register %r15, 16; aghi %r15, -168;
           .cfi_def_cfa_offset {}; lgdr %r15, %f0; .cfi_def_cfa_offset 160;
           br %r14
        """, "328", "160", "cfa r15+160 r15+328"),
    "jump-through-memory": ("s390x", """
        f: .machine z14; bi 0(%r2); lghi %r2, 0; {}; br %r14
        """, "", ".cfi_def_cfa_offset 168", "cfa r15+168 r15+160"),
    "vector-save": ("s390x", """
        f: .machine z13; vst %v24, 16(%r15); {}; br %r14
        """, "", ".cfi_offset 24, -144", "f8 at cfa-144 in f8"),
}
LATE_LINK = {"riscv64": """
    main: .cfi_startproc; addi sp, sp, -16; .cfi_def_cfa_offset 16
    sd ra, 8(sp); call getpid; .cfi_offset ra, -8; ld ra, 8(sp); .cfi_restore ra
    addi sp, sp, 16; .cfi_def_cfa_offset 0; li a0, 0; ret
""", "s390x": """
    main: .cfi_startproc; stmg %r14, %r15, 112(%r15); .cfi_offset %r15, -40
    aghi %r15, -160; .cfi_def_cfa_offset 320; brasl %r14, getpid
    .cfi_offset %r14, -48; lmg %r14, %r15, 272(%r15); .cfi_def_cfa_offset 160
    lghi %r2, 0; br %r14
"""}
MAIN = """
    .globl main; .type main, @function; {}; .cfi_endproc; .size main, . - main
    .section .note.GNU-stack, "", @progbits
"""
SP_RULE = """
    main: .cfi_startproc; aghi %r15, -160; .cfi_def_cfa_offset 320; {}
    lghi %r2, 0; aghi %r15, 160; .cfi_def_cfa_offset 160; .cfi_restore %r15
    br %r14
"""
LARGE_FRAME = """
    void use(char *);
    int f(void) { char large[100000]; use(large); return large[0]; }
"""


def with_fdes(text):
    functions = text.replace(";\n", ";").strip().splitlines()
    return "".join(line.replace(":", ": .cfi_startproc;", 1)
                   + "; .cfi_endproc\n" for line in functions)


@pytest.mark.parametrize("name", SHAPES)
def test_shape(name, tmp_path):
    arch, text, right, wrong, expected = SHAPES[name]

    def check(part, status):
        return one_run("check", assemble(arch, with_fdes(text.format(part)),
                                         tmp_path / "one.o"), status=status)

    report = check(right, 0)
    assert report["checked"] == report["instructions"]
    assert [" ".join(finding[key] for key in ("register", "stated", "right"))
            for finding in check(wrong, 1)["findings"]] == [expected]


def test_a_rule_that_comes_after_the_call(arch, build, source):
    """It is right at each step of main, and wrong while the callee runs."""
    elf = build(arch, source(MAIN.format(LATE_LINK[arch]), "task.S"))
    assert [(finding["kind"], finding["breaks"])
            for finding in one_run("check", elf, status=1)["findings"]
            if finding["function"] == "main"] == [
                ("wrong-return-address", "exceptions")]
    counts, errors = crosscheck(elf)
    assert counts["confirmed"] == 1 and errors == AGREED


def test_s390x_needs_a_rule_for_sp(source):
    """libgcc, which throws the exceptions, does not find r15 from the CFA."""
    for rule, is_wrong in ("", True), (".cfi_val_offset %r15, -160", False):
        task = source(MAIN.format(SP_RULE.format(rule)), "task.S")
        elf = task.with_suffix(".elf")
        framewalk("build", "--arch", "s390x", "--libc", "glibc", task,
                  "--cflags", "-static", "-o", elf)
        run = one_run("verify", elf, "--registers", "--only", "main",
                      "--walker", "libgcc")
        assert run["registers"]["wrong"] == 2 * is_wrong
        assert walkers(run)["libgcc"]["exact"] == 4 - 2 * is_wrong
        assert [finding["register"]
                for finding in one_run("check", elf, status=None)["findings"]
                if finding["function"] == "main"] == ["r15"] * is_wrong


@pytest.mark.parametrize("compiler", [
    "{}-linux-gnu-gcc",
    pytest.param("clang-22 --target={}-linux-gnu", marks=pytest.mark.full)])
def test_probing_loops(arch, compiler, source, tmp_path):
    one = tmp_path / "one.o"
    execute(*compiler.format(arch).split(), "-O2", "-fstack-clash-protection",
            "-c", "-fasynchronous-unwind-tables", source(LARGE_FRAME),
            "-o", one)
    report = one_run("check", one, status=None)
    assert report["checked"] == report["instructions"]


def test_an_unknown_callee_that_pops(tmp_path):
    """The CFI says that sp stays, and only the return shows that it cannot."""
    text = with_fdes("""
        f: addi sp, sp, -32; .cfi_def_cfa_offset 32; sd ra, 24(sp);
           .cfi_offset ra, -8; jalr a0; ld ra, 8(sp); .cfi_restore ra;
           addi sp, sp, 16; .cfi_def_cfa_offset 0; ret""")
    report = one_run("check", assemble("riscv64", text, tmp_path / "pops.o"))
    assert report["undecided"] == report["instructions"]


def test_a_slot_that_mvc_copies_is_no_finding(tmp_path):
    text = with_fdes("""
        f: stg %r14, 112(%r15); mvc 16(8, %r15), 112(%r15);
           .cfi_offset %r14, -144; br %r14""")
    report = one_run("check", assemble("s390x", text, tmp_path / "mvc.o"))
    assert (report["undecided"], report["wrong"]) == (1, 0)


def test_another_convention_is_undecided(tmp_path):
    """s1 is an argument here, and the caller does not expect it back."""
    text = "f: .cfi_startproc; mv a0, s1; li s1, 1; ret; .cfi_endproc\n"
    report = one_run("check", assemble("riscv64", text, tmp_path / "own.o"))
    assert (report["undecided"], report["wrong"]) == (3, 0)


def test_go_saves_no_registers(tmp_path):
    text = "f: .cfi_startproc; mv a0, s1; li s1, 1; j .; .cfi_endproc\n"
    framewalk("check", assemble("riscv64", text, tmp_path / "c.o"), status=1)
    text += '.section .go.buildinfo, "aw"; .quad 0\n'
    framewalk("check", assemble("riscv64", text, tmp_path / "go.o"))
