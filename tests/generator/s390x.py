"""s390x's registers and instructions."""
import dataclasses

from .code import Code, Event


class S390x(Code):
    ARCH = "s390x"
    COLUMNS = {f"%r{number}": number for number in range(16)}
    SP, LINK, SHADOW, SCRATCH = "%r15", "%r14", "%r12", "%r1"
    VALUE, SECOND, THIRD = "%r2", "%r3", "%r4"
    OTHER_LINKS = ["%r0", "%r5"]
    # The callee-saved registers that programs change; the frame pointer first.
    SAVED = ["%r11", "%r10", "%r9", "%r13", "%r7"]
    SAVE_AREA = 160
    # Offsets in a ucontext_t.
    CONTEXT_PC, CONTEXT_LINK, CONTEXT_SP = 48, 168, 176
    PREAMBLE = POSTAMBLE = ""
    WORDS = ">II"

    def stated(self, rules):
        """Here libgcc takes r15 to be unchanged, unless it has a rule."""
        if self.SP in rules.saved or rules.cfa == self.entry_rules().cfa:
            return rules
        return dataclasses.replace(rules, saved={
            **rules.saved, self.SP: ("val_offset", -self.SAVE_AREA)})

    def add(self, to, source, number):
        if to != source or self.random.random() < 0.3:
            name = "la" if 0 <= number < 4096 else "lay"
            self.emit(f"{name} {to}, {number}({source})")
        else:
            name = "aghi" if abs(number) < 32768 else "agfi"
            self.emit(f"{name} {to}, {number}")

    def subtract(self, to, register):
        self.emit(f"sgr {to}, {register}")

    def move(self, to, source):
        self.emit(f"lgr {to}, {source}")

    def constant(self, to, number):
        self.emit(f"lghi {to}, {number}")

    def mask(self, to, source, bits):
        self.constant(to, bits)
        self.emit(f"ngr {to}, {source}")

    def align_sp(self, alignment):
        self.emit(f"nill {self.SP}, {0x10000 - alignment}")

    def address(self, to, label):
        self.emit(f"larl {to}, {label}")

    def load(self, to, base, offset):
        self.emit(f"lg {to}, {offset}({base})")

    def store(self, register, base, offset):
        self.emit(f"stg {register}, {offset}({base})")

    def short(self):
        """Whether to use a 16-bit distance, which may not reach a cold part."""
        return "cold-part" not in self.program.shapes and (
            self.random.random() < 0.6)

    def branch(self, condition, label, *event):
        self.emit(f"{'j' if self.short() else 'jg'}{condition} {label}", *event)

    def branch_unless_zero(self, register, label):
        if self.short():
            self.emit(f"cgijne {register}, 0, {label}")
        else:
            self.emit(f"ltgr {register}, {register}")
            self.branch("ne", label)

    def branch_unless_equal(self, one, other, label):
        self.emit(f"cgrjne {one}, {other}, {label}")

    def branch_if_above(self, register, number, label):
        self.emit(f"clgfi {register}, {number}")
        self.branch("h", label)

    def jump(self, label, *event):
        self.branch("", label, *event)

    tail_call = jump

    def execute_branch(self, register, *event):
        """What -mindirect-branch puts in the place of a br."""
        self.emit("exrl 0, 1f", *event, steps=2)
        self.emit("j .")
        self.emit(f"1: br {register}")

    def thunk(self, register, event=None):
        """The routine that branches to a register, with GCC's CFI. That names
        the target as the caller, so it does not give the chain.
        """
        def write(name):
            code = self.program.routine(name, link=register)
            code.shape, code.described = "branch-thunk", False
            code.is_signal_frame = True
            code.execute_branch(register, event)

        kind = "return" if event else "jump"
        return self.program.shared(f"{kind}_{register[1:]}", write)

    def jump_to(self, register, event=None, operand=None):
        if not self.program.wants("branch-thunk", 0.8):
            self.emit(f"br {register}", event, operand)
        elif event not in (None, Event.RETURN) or self.random.random() < 0.3:
            with self.making("branch-thunk"):
                self.execute_branch(register, event, operand)
        else:
            self.jump(self.thunk(register, event))

    def call(self, name, link=LINK):
        # Without symbols, a bras through another register only reads the pc.
        short = link == self.LINK and self.short()
        self.emit_call(f"{'bras' if short else 'brasl'} {link}, {name}")

    def call_to(self, register):
        if self.program.wants("branch-thunk", 0.8):
            self.call(self.thunk(register))
        else:
            self.emit_call(f"basr {self.LINK}, {register}")

    def ret(self):
        if self.link != "%r0":
            self.jump_to(self.link, Event.RETURN)
        else:
            self.move(self.SCRATCH, self.link)
            self.jump_to(self.SCRATCH, Event.RETURN)

    def trap(self):
        self.emit("j .+2")

    def system_call(self, number, *event):
        self.constant("%r1", number)
        self.emit("svc 0", *event)

    def read_table(self, table, relative):
        """Turns the index in SCRATCH into an address. Gives the directive that
        makes the table's entries.
        """
        wide = not relative or self.random.random() < 0.5
        self.emit(f"sllg %r1, %r1, {3 if wide else 2}")
        self.address("%r3", table)
        self.emit(f"{'lg' if wide else 'lgf'} %r1, 0(%r1, %r3)")
        if relative:
            self.emit("agr %r1, %r3")
        return ".quad" if wide else ".long"
