"""Many programs in one task, so that they share a build and a boot."""
import bisect
import pathlib
import struct
import subprocess

from .code import Event, Instruction
from .program import TABLE_SLOTS, ZCMP_SHAPES, Program
from .riscv64 import Riscv64
from .s390x import S390x

ISAS = {isa.ARCH: isa for isa in (Riscv64, S390x)}
ROOT = pathlib.Path(__file__).resolve().parents[2]
FRAMEWALK = ROOT / "build/bin/framewalk"
DRIVER = ROOT / "tests/tasks/generated/driver.c"
# For each instruction: its address, and that of its event's operand.
ADDRESSES = ".generated.addresses"
# What the callee-saved registers hold when a program is called.
MARKERS = [0x101, 0x202, 0x303, 0x404, 0x505]
# Zcmt's table has 256 entries, and the programs of a task share it.
ZCMT_PROGRAMS = 256 // sum(TABLE_SLOTS.values())


def execute(*command, check=True):
    done = subprocess.run([str(word) for word in command], text=True,
                          stdin=subprocess.DEVNULL, capture_output=True,
                          timeout=600)
    if check and done.returncode:
        raise RuntimeError(f"{' '.join(done.args)}\n{done.stderr[-3000:]}")
    return done


class Runtime(Program):
    """The routines that driver.c uses. They have none of the shapes."""

    def __init__(self, isa, programs):
        super().__init__(isa, "", [])
        self.routines, self.data = [], [
            "\t.globl run_programs, on_signal, saved_columns"]
        self.define(".data", "handler", ".quad 0")
        self.define(".rodata", "saved_columns", ".byte " + ", ".join(
            str(isa.COLUMNS[register]) for register in isa.SAVED) + ", 0")
        self.write_on_signal()
        self.write_run_programs(programs)

    def write_on_signal(self):
        code = self.routine("on_signal")
        code.emit("nop", Event.HANDLE)
        code.load_global(code.SCRATCH, "handler")
        code.jump_to(code.SCRATCH)

    def write_run_programs(self, programs):
        code = self.routine("run_programs")
        # Some programs are too far for a short branch.
        self.shapes = {"cold-part"}
        registers = [code.LINK, code.SHADOW] + code.SAVED
        code.move_sp(-code.SAVE_AREA - 64)
        for number, register in enumerate(registers):
            code.save(register, code.SAVE_AREA + 8 * number)
        for register, marker in zip(code.SAVED, MARKERS):
            code.constant(register, marker)
        code.address(code.SHADOW, self.space(4096))
        if any("zcmt" in program.shapes for program in programs):
            code.address(code.SCRATCH, "__jvt_base$")
            code.emit(f"csrw jvt, {code.SCRATCH}")
        for program in programs:
            self.call_program(code, program)
        for register in registers:
            code.reload(register)
        code.move_sp(code.SAVE_AREA + 64)
        code.ret()

    def call_program(self, code, program):
        after = self.label()
        if program.lacks_cfi or "vlenb" in program.shapes:
            # GCC 12's unwinder aborts on vlenb.
            code.load_global(code.SCRATCH, "probing")
            code.branch_unless_zero(code.SCRATCH, after)
        for argument in program.arguments:
            code.constant(code.VALUE, argument)
            code.call(program.entry)
        code.place(after)


def zcmt_table(programs):
    """Yields the table, and the symbols for its indices."""
    entries = [0] * 256
    for kind, start in ("jt", 0), ("jalt", 32):
        slots = [slot for program in programs
                 for slot in program.slots[kind].items()]
        for index, (target, symbol) in enumerate(slots, start):
            entries[index] = target
            yield f"\t.set {symbol}, {index}"
    yield '\t.section .riscv.jvt, "ax", @progbits\n\t.balign 64\n__jvt_base$:'
    yield from (f"\t.quad {entry}" for entry in entries)


class Batch:
    """The task `elf`, the same `stripped`, and what each address holds."""

    def __init__(self, isa, seeds, shapes, folder, framewalk=FRAMEWALK):
        self.isa, self.framewalk = isa, framewalk
        self.programs = [Program(isa, seed, shapes) for seed in seeds]
        self.has_zcmp = any(shape in shapes for shape in ZCMP_SHAPES)
        self.source = folder / f"{isa.ARCH}-{seeds[0]}.s"
        self.elf = self.source.with_suffix(".elf")
        self.stripped = self.source.with_suffix(".stripped")
        self.instructions = []  # (program, Instruction), as in the source
        self.source.write_text("\n".join(self.lines()) + "\n")
        self.build()

    def lines(self):
        yield self.isa.PREAMBLE
        if self.has_zcmp:
            yield from zcmt_table(self.programs)
        for program in self.programs + [Runtime(self.isa, self.programs)]:
            for code in program.routines:
                for line in code.lines():
                    if isinstance(line, Instruction):
                        yield f".L{len(self.instructions)}:\t{line.text}"
                        self.instructions.append((program, line))
                    else:
                        yield line
            yield from program.data
        yield f'\t.section {ADDRESSES}, "", @progbits'
        for number, (_, instruction) in enumerate(self.instructions):
            yield f"\t.long .L{number}, {instruction.operand or 0}"
        yield '\t.section .note.GNU-stack, "", @progbits'
        yield self.isa.POSTAMBLE

    def build_options(self):
        if self.has_zcmp:
            return ["--cc", "clang-22", "--cflags",
                    "-march=rv64imafdv_zca_zcmp_zcmt -fno-vectorize"]
        if self.isa.ARCH == "riscv64":
            return ["--cflags", "-march=rv64gcv"]
        return []

    def machine_options(self):
        if self.has_zcmp:
            return ["--cpu", "rv64,v=true,vlen=256,c=false,zca=true,zcb=true,"
                    "zcmp=true,zcmt=true"]
        if self.isa.ARCH == "riscv64":
            return ["--cpu", "rv64,v=true,vlen=256,vext_spec=v1.0"]
        return []

    def build(self):
        objcopy = f"{self.isa.ARCH}-linux-gnu-objcopy"
        table = self.source.with_suffix(".addresses")
        execute(self.framewalk, "build", "--arch", self.isa.ARCH, DRIVER,
                self.source, *self.build_options(), "--cflags", "-g0",
                "-o", self.elf)
        # No walker may see the addresses.
        execute(objcopy, "--dump-section", f"{ADDRESSES}={table}",
                "-R", ADDRESSES, self.elf)
        execute(objcopy, "--strip-all", self.elf, self.stripped)
        words = struct.iter_unpack(self.isa.WORDS, table.read_bytes())
        self.located = {address: (*owner, operand) for (address, operand), owner
                        in zip(words, self.instructions)}
        self.starts = sorted(self.located)

    def holds(self, pc):
        return self.starts[0] <= pc <= self.starts[-1]

    def at(self, pc):
        """(program, Instruction, its operand's address). The assembler makes
        several instructions of some lines, but of none that has an event.
        """
        return self.located.get(pc) or self.located[
            self.starts[bisect.bisect(self.starts, pc) - 1]]

    def routine(self, name):
        """The addresses of a routine's instructions."""
        return [address for address in self.starts
                if self.located[address][1].routine == name]
