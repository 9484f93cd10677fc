"""The frames that both ISAs have.

A frame's layout is drawn once, when it is made. Several functions can then use
it, and share their epilogues.
"""

PAGE = 4096
# Enough for all the calls under one function, if their frames are small.
OTHER_STACK = 32768


def shuffled(random, items):
    return random.sample(items, len(items))


def round_up(size):
    return -(-size // 16) * 16


class Frame:
    """No frame at all, and what every frame offers."""
    shape = "leaf"
    can_call = False
    base = None  # a register that finds the CFA wherever sp goes
    free = ()  # the callee-saved registers that the body may change
    spare = 0  # the bytes of locals, just above sp's save area

    def enter(self, code):
        pass

    def leave(self, code):
        """Leaves the registers as they were at the entry."""

    def leave_and_return(self, code):
        self.leave(code)
        code.ret()


class Ordinary(Frame):
    """Lowers sp, stores `links` and some callee-saved registers, perhaps sets a
    frame pointer, and lowers sp again for the locals.
    """
    shape = "plain"

    def __init__(self, program, links, spare):
        isa, random = program.isa, program.random
        self.can_call, self.spare = bool(links), spare
        self.choose_registers(program, links)
        if self.free and program.wants("frame-pointer", 0.6):
            # Mostly the ABI's, but assembly may use any.
            self.base = self.free.pop(random.choice([0, 0, 0, -1]))
            self.shape = "frame-pointer"
        self.base_offset = random.choice([0, self.size])
        self.alignment = self.base and program.wants("realignment", 0.5) and (
            random.choice([32, 64, 256]))
        self.probes = spare > PAGE and program.wants("stack-probes", 0.7)
        self.vectors = program.wants("vlenb", 0.5) and random.choice([1, 2, 4])
        self.keeper = None
        if isa.LINK in links and isa.SAVED[1] in self.free and (
                program.wants("link-in-register", 0.5)):
            self.keeper = isa.SAVED[1]
            self.free.remove(self.keeper)

    def choose_registers(self, program, links):
        """Sets `free`, and the `slots` from sp once it is lowered by `size`."""
        isa, random = program.isa, program.random
        self.free = isa.SAVED[:random.randint(0, len(isa.SAVED))]
        order = links + self.free
        if random.random() < 0.3:
            order = shuffled(random, order)
        self.size = isa.SAVE_AREA + round_up(
            8 * len(order) + random.choice([8, 8, 24, 200]))
        self.slots = {register: self.size - 8 - 8 * number
                      for number, register in enumerate(order)}

    def push(self, code):
        code.move_sp(-self.size)
        for register in shuffled(code.random, list(self.slots)):
            code.stir(0.15)
            code.save(register, self.slots[register])

    def pop(self, code):
        for register in shuffled(code.random, list(self.slots)):
            code.reload(register)
            code.stir(0.15)
        code.move_sp(self.size)

    def enter(self, code):
        self.push(code)
        if self.keeper:
            with code.making("link-in-register"):
                self.keep_link(code)
        if self.base:
            code.add(self.base, code.SP, self.base_offset)
            code.cfa(self.base, code.rules.offset - self.base_offset)
        if self.probes:
            with code.making("stack-probes"):
                self.probe(code)
        else:
            with code.making("large-frame" if self.spare > PAGE
                             else code.shape):
                code.move_sp(-self.spare)
        if self.vectors:
            with code.making("vlenb"):
                code.move_sp_by_vectors(-self.vectors)
        if self.alignment:
            with code.making("realignment"):
                code.align_sp(self.alignment)

    def keep_link(self, code):
        """Moves the return address to a register, and spoils its slot."""
        code.move(self.keeper, code.LINK)
        code.rule(code.LINK, "register", self.keeper)
        code.store(code.VALUE, code.SP, self.slots[code.LINK])

    def probe(self, code):
        """Lowers sp a page at a time, down to an end mark."""
        pages, again = self.spare // PAGE * PAGE, code.program.label()
        code.add(code.THIRD, code.SP, -pages)
        if not self.base:
            code.cfa(code.THIRD, code.rules.offset + pages)
        code.place(again)
        code.move_sp(-PAGE)
        code.store(code.VALUE, code.SP, 0)
        code.branch_unless_equal(code.SP, code.THIRD, again)
        if not self.base:
            code.cfa(code.SP, code.rules.offset)
        code.move_sp(pages - self.spare)

    def drop_locals(self, code):
        if self.base:
            code.add(code.SP, self.base, -self.base_offset)
            code.cfa(code.SP, code.rules.offset + self.base_offset)
        else:
            if self.vectors:
                code.move_sp_by_vectors(self.vectors)
            code.move_sp(self.spare)
        if self.keeper:
            code.save(self.keeper, self.slots[code.LINK])
            code.rule(code.LINK, *code.rules.saved[self.keeper])
            code.rule(self.keeper, "offset",
                      self.slots[self.keeper] - code.rules.offset)

    def leave(self, code):
        self.drop_locals(code)
        self.pop(code)


class Shadowed(Ordinary):
    """Keeps the return address on a shadow call stack: as well as in the frame,
    like Clang, or only there.
    """

    def __init__(self, program, links, spare):
        self.is_only_copy = program.random.random() < 0.3
        super().__init__(program, [] if self.is_only_copy else links, spare)
        self.shape, self.can_call = "shadow-stack", True

    def enter(self, code):
        code.add(code.SHADOW, code.SHADOW, 8)
        code.rule(code.SHADOW, "val_expression", code.SHADOW, -8)
        code.store(code.LINK, code.SHADOW, -8)
        if self.is_only_copy:
            code.rule(code.LINK, "expression", code.SHADOW, -8)
        super().enter(code)

    def leave(self, code):
        super().leave(code)
        code.load(code.LINK, code.SHADOW, -8)
        code.restored(code.LINK)
        code.add(code.SHADOW, code.SHADOW, -8)
        code.restored(code.SHADOW)


class Switched(Frame):
    """Lies on another stack, with the caller's sp in it. The CFA is on the new
    stack, so only the CFI's rule for sp leads back.
    """
    shape = "sp-rule"
    can_call = True

    def __init__(self, program, pointer):
        """The word `pointer` holds the other stack's top."""
        isa = program.isa
        self.pointer = pointer
        self.free = isa.SAVED[:program.random.randint(0, 2)]
        self.registers = shuffled(program.random,
                                  [isa.LINK, isa.SP] + self.free)

    def enter(self, code):
        slots = {register: -8 - 8 * number
                 for number, register in enumerate(self.registers)}
        size = code.SAVE_AREA + round_up(8 * len(slots))
        code.load_global(code.THIRD, self.pointer)
        for register, slot in slots.items():
            code.store(register, code.THIRD, slot)
        code.add(code.SP, code.THIRD, -size)
        code.cfa(code.SP, size)
        for register, slot in slots.items():
            code.rule(register, "offset", slot)

    def leave(self, code):
        for register in self.registers:
            if register != code.SP:
                code.reload(register)
        code.reload(code.SP)
        code.cfa(code.SP, code.SAVE_AREA)
