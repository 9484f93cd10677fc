"""The instructions of one routine, as they are written.

Whoever writes an instruction that changes the frame says so straight after it,
with cfa(), rule() or restored(). Each instruction keeps the rules that held
before it, so blocks can be laid out in any order and the CFI is still right.
"""
import contextlib
import dataclasses
import enum

from .rules import Rules, directives


class Event(enum.Enum):
    """What an instruction does to the chain."""
    CALL = enum.auto()  # adds the return address `operand`
    RETURN = enum.auto()  # drops the newest one, and goes there
    CATCH = enum.auto()  # its chain is the one to resume at `operand`
    THROW = enum.auto()  # resumes at `operand`
    SWITCH = enum.auto()  # suspends a stack, and resumes or starts another
    ARM = enum.auto()  # asks for a signal at `operand`
    HANDLE = enum.auto()  # is the first to run after a signal


@dataclasses.dataclass
class Instruction:
    text: str
    rules: Rules
    routine: str
    shape: str
    # False where no CFI can give the chain: in a switch or a branch thunk.
    described: bool
    event: Event = None
    operand: str = None
    steps: int = 1


class Code:
    """A subclass adds an ISA's registers and instructions."""

    def __init__(self, program, name, link=None, rules=None):
        self.program, self.random, self.name = program, program.random, name
        self.link = link or self.LINK
        self.rules = rules or self.entry_rules()
        self.shape = "plain"
        self.described = True
        self.is_signal_frame = False
        self.has_cfi = not program.lacks_cfi or self.random.random() < 0.5
        # A block is a list of labels and instructions.
        self.block = []
        self.hot, self.cold = [self.block], []
        self.part = self.hot

    @classmethod
    def entry_rules(cls):
        return Rules(cls.SP, cls.SAVE_AREA)

    def emit(self, text, event=None, operand=None, steps=1):
        self.block.append(Instruction(text, self.rules, self.name, self.shape,
                                      self.described, event, operand, steps))

    def place(self, label):
        self.block.append(label)

    def emit_call(self, text):
        after = self.program.label()
        self.emit(text, Event.CALL, after)
        self.place(after)

    def cfa(self, base, offset, vectors=0, stored=None):
        self.rules = Rules(base, offset, vectors, stored, self.rules.saved)

    def rule(self, register, *rule):
        self.rules = dataclasses.replace(
            self.rules, saved={**self.rules.saved, register: rule})

    def restored(self, *registers):
        self.rules = dataclasses.replace(self.rules, saved={
            register: rule for register, rule in self.rules.saved.items()
            if register not in registers})

    def sp_moved(self, distance, vectors=0):
        rules = self.rules
        if rules.base == self.SP:
            self.cfa(self.SP, rules.offset - distance, rules.vectors - vectors)

    def move_sp(self, distance):
        if distance:
            self.add(self.SP, self.SP, distance)
            self.sp_moved(distance)

    def save(self, register, offset):
        """Stores a register at sp + offset, while the CFA is found from sp."""
        self.store(register, self.SP, offset)
        self.rule(register, "offset", offset - self.rules.offset)

    def reload(self, register):
        """Undoes save()."""
        _, slot = self.rules.saved[register]
        self.load(register, self.SP, slot + self.rules.offset)
        self.restored(register)

    def load_global(self, register, name):
        self.address(register, name)
        self.load(register, register, 0)

    def store_global(self, register, name):
        self.address(self.SECOND, name)
        self.store(register, self.SECOND, 0)

    def stir(self, chance=1):
        """Changes VALUE, the register that all branches depend on."""
        if self.random.random() < chance:
            self.add(self.VALUE, self.VALUE, self.random.randrange(1, 60))

    def branch_sometimes(self, label):
        self.mask(self.SCRATCH, self.VALUE, 1 << self.random.randrange(5))
        self.branch_unless_zero(self.SCRATCH, label)

    @contextlib.contextmanager
    def making(self, shape):
        """Names the shape that these instructions belong to."""
        outer, self.shape = self.shape, shape
        yield
        self.shape = outer

    @contextlib.contextmanager
    def aside(self, label, cold=False):
        """A block out of line. It must not run off its end."""
        outer = self.block, self.part, self.rules, self.described
        self.block = [label]
        self.part = self.cold if cold else self.part
        self.part.insert(self.random.randint(1, len(self.part) or 1),
                         self.block)
        yield
        self.block, self.part, self.rules, self.described = outer

    def stated(self, rules):
        """The rules as the CFI must state them."""
        return rules

    def lines(self):
        """The routine, as lines of text and Instructions."""
        lines = list(self.part_lines(".text", self.name, self.hot))
        if self.cold:
            lines += self.part_lines(".text.unlikely", f"{self.name}.cold",
                                     self.cold)
        return [line for line in lines
                if self.has_cfi or not str(line).startswith("\t.cfi_")]

    def part_lines(self, section, name, blocks):
        yield f'\n\t.section {section}, "ax", @progbits'
        yield f"\t.type {name}, @function\n{name}:"
        yield "\t.cfi_startproc"
        if self.link != self.LINK:
            yield f"\t.cfi_return_column {self.link}"
        if self.is_signal_frame:
            yield "\t.cfi_signal_frame"
        old, first = self.entry_rules(), None
        for item in sum(blocks, []):
            if isinstance(item, str):
                yield f"{item}:"
                continue
            new = self.stated(item.rules)
            first = first or new
            for directive in directives(old, new, first, self.COLUMNS):
                yield f"\t{directive}"
            old = new
            yield item
        yield "\t.cfi_endproc"
        yield f"\t.size {name}, . - {name}"
