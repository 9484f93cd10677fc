"""The frames that only one ISA has."""
from .code import Event
from .frames import Frame, Ordinary, round_up, shuffled

# The CFI has numbers, since GNU as 2.40 gives the name %f2 the column of f4.
FPR_COLUMNS = {"%f0": 16, "%f2": 17, "%f4": 18, "%f6": 19}


class Pushed(Ordinary):
    """riscv64: ra and s0 to sN are stored together, in a fixed order."""

    def choose_registers(self, program, links):
        count = program.random.randint(0, len(program.isa.SAVED))
        self.free = program.isa.SAVED[:count]
        order = self.from_the_top(links + self.free)
        self.size = round_up(8 * len(order))
        self.slots = {register: self.size - 8 - 8 * number
                      for number, register in enumerate(order)}

    def pushed(self, code):
        code.sp_moved(-self.size)
        for register, slot in self.slots.items():
            code.rule(register, "offset", slot - self.size)


class Millicode(Pushed):
    """Shared routines save and restore the registers, as -msave-restore's."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.shape = "millicode"

    def from_the_top(self, registers):
        return registers

    def push(self, code):
        def write(name):
            saver = code.program.routine(name, link="t0")
            saver.shape = self.shape
            Ordinary.push(self, saver)
            saver.ret()

        code.call(code.program.shared(f"save_{len(self.slots)}", write), "t0")
        self.pushed(code)

    def leave_and_return(self, code):
        def write(name):
            restorer = code.program.routine(name, rules=code.rules)
            restorer.shape = self.shape
            self.pop(restorer)
            restorer.ret()

        self.drop_locals(code)
        code.tail_call(code.program.shared(f"restore_{len(self.slots)}", write))


class Zcmp(Pushed):
    """One instruction pushes the registers, and one pops them and returns."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.shape = "zcmp"
        last = len(self.slots) - 2
        self.list = {-1: "{ra}", 0: "{ra, s0}"}.get(last, f"{{ra, s0-s{last}}}")

    def choose_registers(self, program, links):
        super().choose_registers(program, links)
        more = 16 * program.random.randrange(4)
        self.size += more
        self.slots = {name: slot + more for name, slot in self.slots.items()}

    def from_the_top(self, registers):
        return registers[::-1]

    def push(self, code):
        code.emit(f"cm.push {self.list}, {-self.size}")
        self.pushed(code)

    def pop(self, code):
        code.emit(f"cm.pop {self.list}, {self.size}")
        code.sp_moved(self.size)
        code.restored(*self.slots)

    def leave_and_return(self, code):
        self.drop_locals(code)
        name = code.random.choice(["cm.popret", "cm.popret", "cm.popretz"])
        code.emit(f"{name} {self.list}, {self.size}", Event.RETURN)


class StoredMultiple(Frame):
    """s390x: one stmg into the caller's save area, as compilers do it."""
    shape = "stmg"
    can_call = True

    def __init__(self, program, _links, spare):
        isa, random = program.isa, program.random
        self.first = random.randint(6, 14)
        self.registers = [f"%r{number}" for number in range(self.first, 16)]
        self.free = [name for name in isa.SAVED if name in self.registers]
        self.spare, self.size = spare, isa.SAVE_AREA + spare
        is_packed = random.random() < 0.2
        self.slot = 8 * self.first + (24 if is_packed else 0)
        self.backchain = random.choice([None, 152 if is_packed else 0])
        if "%r11" in self.free and program.wants("frame-pointer", 0.6):
            self.base = self.free.pop(0)

    def enter(self, code):
        code.emit(f"stmg %r{self.first}, %r15, {self.slot}(%r15)")
        for number, register in enumerate(self.registers):
            code.rule(register, "offset",
                      self.slot + 8 * number - code.SAVE_AREA)
        code.stir(0.3)
        if self.backchain is not None:
            code.move(code.SCRATCH, code.SP)
        code.move_sp(-self.size)
        if self.backchain is not None:
            code.store(code.SCRATCH, code.SP, self.backchain)
        if self.base:
            code.move(self.base, code.SP)
            code.cfa(self.base, code.rules.offset)

    def leave(self, code):
        code.emit(f"lmg %r{self.first}, %r15, "
                  f"{self.size + self.slot}({self.base or code.SP})")
        code.rules = code.entry_rules()


class Parked(Frame):
    """s390x: a leaf that keeps registers in floating-point registers."""
    shape = "parked"

    def __init__(self, program, _links, spare):
        isa, random = program.isa, program.random
        self.free = random.sample(isa.SAVED, random.randint(1, 3))
        self.spare = spare
        self.places = dict(zip(self.free + [isa.SP] * bool(spare),
                               FPR_COLUMNS))

    def enter(self, code):
        for register in shuffled(code.random, list(self.places)):
            code.emit(f"ldgr {self.places[register]}, {register}")
            code.rule(register, "register", FPR_COLUMNS[self.places[register]])
        if self.spare:
            code.move_sp(-code.SAVE_AREA - self.spare)

    def leave(self, code):
        for register in shuffled(code.random, list(self.places)):
            code.emit(f"lgdr {register}, {self.places[register]}")
            code.restored(register)
            if register == code.SP:
                code.cfa(code.SP, code.SAVE_AREA)
