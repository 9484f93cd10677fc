"""riscv64's registers and instructions."""
from .code import Code, Event

NAMES = ("zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 "
         "s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6").split()


class Riscv64(Code):
    ARCH = "riscv64"
    COLUMNS = {name: number for number, name in enumerate(NAMES)}
    SP, LINK, SHADOW, SCRATCH = "sp", "ra", "gp", "t1"
    VALUE, SECOND, THIRD = "a0", "a1", "a2"
    OTHER_LINKS = ["t0"]
    # The callee-saved registers that programs change; the frame pointer first.
    SAVED = ["s0", "s1", "s2", "s3", "s4"]
    SAVE_AREA = 0
    # Offsets in a ucontext_t.
    CONTEXT_PC, CONTEXT_LINK, CONTEXT_SP = 176, 184, 192
    PREAMBLE = "\t.option push\n\t.option norelax"
    # If a file ends under norelax, GNU as 2.44 resolves a jump to a local
    # label of another section as if it were in the same one.
    POSTAMBLE = "\t.option pop"
    WORDS = "<II"

    def add(self, to, source, number):
        if -2048 <= number < 2048:
            self.emit(f"addi {to}, {source}, {number}")
        elif self.random.random() < 0.5:
            self.constant(self.SCRATCH, number)
            self.emit(f"add {to}, {source}, {self.SCRATCH}")
        else:
            self.constant(self.SCRATCH, -number)
            self.emit(f"sub {to}, {source}, {self.SCRATCH}")

    def subtract(self, to, register):
        self.emit(f"sub {to}, {to}, {register}")

    def move(self, to, source):
        self.emit(f"mv {to}, {source}")

    def constant(self, to, number):
        self.emit(f"li {to}, {number}")

    def mask(self, to, source, bits):
        self.emit(f"andi {to}, {source}, {bits}")

    def align_sp(self, alignment):
        self.mask(self.SP, self.SP, -alignment)

    def address(self, to, label):
        if self.random.random() < 0.5:
            self.emit(f"lla {to}, {label}")
        else:
            self.emit(f"lui {to}, %hi({label})")
            self.emit(f"addi {to}, {to}, %lo({label})")

    def load(self, to, base, offset):
        self.emit(f"ld {to}, {offset}({base})")

    def store(self, register, base, offset):
        self.emit(f"sd {register}, {offset}({base})")

    def branch_unless_zero(self, register, label):
        self.emit(f"bnez {register}, {label}")

    def branch_unless_equal(self, one, other, label):
        self.emit(f"bne {one}, {other}, {label}")

    def branch_if_above(self, register, number, label):
        self.constant(self.SECOND, number)
        self.emit(f"bgtu {register}, {self.SECOND}, {label}")

    def jump(self, label, *event):
        self.emit(f"j {label}", *event)

    def jump_to(self, register, *event):
        self.emit(f"jr {register}", *event)

    def far(self, register, label):
        """The first half of a long call or jump. Gives the second's operand."""
        self.emit(f"1: auipc {register}, %pcrel_hi({label})")
        return f"%pcrel_lo(1b)({register})"

    def tail_call(self, name):
        if self.program.wants("zcmt", 0.5) and (
                slot := self.program.table_slot("jt", name)):
            with self.making("zcmt"):
                self.emit(f"cm.jt {slot}")
        elif self.random.random() < 0.7:
            self.jump(name)
        else:
            self.emit(f"jalr zero, {self.far(self.SCRATCH, name)}")

    def call(self, name, link=LINK):
        if link == self.LINK and self.program.wants("zcmt", 0.5) and (
                slot := self.program.table_slot("jalt", name)):
            with self.making("zcmt"):
                self.emit_call(f"cm.jalt {slot}")
        elif self.random.random() < 0.7:
            self.emit_call(f"jal {link}, {name}")
        else:
            self.emit_call(f"jalr {link}, {self.far(link, name)}")

    def call_to(self, register):
        self.emit_call(f"jalr {register}")

    def ret(self):
        self.jump_to(self.link, Event.RETURN)

    def trap(self):
        self.emit("unimp")

    def system_call(self, number, *event):
        self.constant("a7", number)
        self.emit("ecall", *event)

    def read_table(self, table, relative):
        """Turns the index in SCRATCH into an address. Gives the directive that
        makes the table's entries.
        """
        wide = not relative and self.random.random() < 0.5
        self.emit(f"slli t1, t1, {3 if wide else 2}")
        self.address("a1", table)
        self.emit("add t1, t1, a1")
        self.emit(f"{'ld' if wide else 'lw'} t1, 0(t1)")
        if relative:
            self.emit("add t1, t1, a1")
        return ".quad" if wide else ".long"

    def move_sp_by_vectors(self, count):
        """`count` is a power of two, or minus one."""
        self.emit("csrr t1, vlenb")
        if abs(count) > 1:
            self.emit(f"slli t1, t1, {abs(count).bit_length() - 1}")
        self.emit(f"{'add' if count > 0 else 'sub'} sp, sp, t1")
        self.sp_moved(0, count)
