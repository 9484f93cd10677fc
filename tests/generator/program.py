"""One program: the shapes that it may use, its routines and its data."""
import itertools
import random

from .function import Context, Function

COMMON_SHAPES = [
    "alloca", "callee-pops", "cold-part", "computed-goto", "coroutine",
    "fall-through", "frame-pointer", "hand-link", "hook", "indirect-call",
    "injected-call", "jump-table", "large-frame", "lent-stack",
    "link-in-register", "local-call", "loop", "marked-switch", "non-local-exit",
    "noreturn", "other-stack", "outlined-call", "partial-cfi", "realignment",
    "recursion", "shadow-stack", "shared-tail", "shrink-wrap", "signal",
    "sp-rule", "stack-probes", "stored-sp", "tail-call"]
SHAPES = {"riscv64": COMMON_SHAPES + ["millicode", "vlenb"],
          "s390x": COMMON_SHAPES + ["branch-thunk", "parked", "stmg"]}
# These need another CPU, so they are used only on request.
ZCMP_SHAPES = ["zcmp", "zcmt"]
# Shapes that would be rare, if the one that they need were left to chance.
NEEDS = {"alloca": "frame-pointer", "realignment": "frame-pointer",
         "other-stack": "frame-pointer", "stack-probes": "large-frame",
         "lent-stack": "sp-rule"}
# How many entries of each of Zcmt's two kinds a program may take.
TABLE_SLOTS = {"jt": 1, "jalt": 7}


class Program:
    """The ISA, the seed and the allowed shapes decide all of it."""

    def __init__(self, isa, seed, allowed):
        self.isa, self.seed = isa, seed
        self.random = random.Random(f"{isa.ARCH} {seed}")
        # Some programs mix a few shapes many times, and some mix many.
        share = self.random.choice([0.1, 0.25, 0.5])
        self.shapes = {shape for shape in sorted(allowed)
                       if self.random.random() < share or shape in ZCMP_SHAPES}
        self.shapes |= {NEEDS.get(shape) for shape in self.shapes} & {*allowed}
        self.lacks_cfi = self.wants("partial-cfi", 0.3)
        if self.lacks_cfi:
            # A handler is entered through code that all programs share, where
            # a walker must be right.
            self.shapes -= {"signal", "injected-call"}
        self.numbers = itertools.count()
        self.routines, self.data = [], []
        self.functions, self.frames, self.tails = [], [], {}
        self.shared_names = set()
        self.slots = {kind: {} for kind in TABLE_SLOTS}
        self.functions_left = self.random.randint(2, 6)
        self.entry = self.function(Context())
        self.arguments = [self.random.randrange(2000) for _ in range(2)]

    def wants(self, shape, chance):
        return shape in self.shapes and self.random.random() < chance

    def name(self, kind):
        return f"p{self.seed}_{kind}{next(self.numbers)}"

    def label(self):
        return ".L" + self.name("")

    def routine(self, name, **options):
        code = self.isa(self, name, **options)
        self.routines.insert(self.random.choice(self.gaps()), code)
        return code

    def gaps(self):
        """Where a routine can go without parting two that must stay joined."""
        return [0] + [number + 1 for number, code in enumerate(self.routines)
                      if code.shape != "fall-through"]

    def shared(self, kind, write):
        """The name of a routine, which write(name) makes on its first use."""
        name = f"p{self.seed}_{kind}"
        if name not in self.shared_names:
            self.shared_names.add(name)
            write(name)
        return name

    def function(self, context, **convention):
        """The name of a function to call: a new one, or one that fits."""
        fitting = [name for name, *needs in self.functions
                   if needs == [context, convention]]
        if fitting and (self.functions_left <= 0 or self.random.random() < 0.2):
            return self.random.choice(fitting)
        self.functions_left -= 1
        name = Function(self, context, **convention).write()
        self.functions.append((name, context, convention))
        return name

    def define(self, section, label, directive):
        self.data.append(f"\t.section {section}\n\t.balign 16\n"
                         f"{label}:\n\t{directive}")
        return label

    def word(self, value=0):
        """A variable. Nothing that reads the code can know what it holds."""
        return self.define(".data", self.label(), f".quad {value}")

    def space(self, size):
        return self.define(".bss", self.label(), f".zero {size}")

    def table_slot(self, kind, target):
        """A symbol for the target's index in Zcmt's table, if there is room."""
        slots = self.slots[kind]
        if target not in slots and len(slots) < TABLE_SLOTS[kind]:
            slots[target] = self.label()
        return slots.get(target)
