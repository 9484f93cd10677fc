"""One function: what comes before its frame, the frame, and the ways out."""
import typing

from . import coroutines, escapes, statements
from .frames import OTHER_STACK, Frame, Ordinary, Shadowed, Switched
from .isa_frames import Millicode, Parked, StoredMultiple, Zcmp

LEAF_FRAMES = {"parked": Parked}
CALLING_FRAMES = {"zcmp": Zcmp, "millicode": Millicode, "stmg": StoredMultiple,
                  "shadow-stack": Shadowed}
STATEMENTS = statements.STATEMENTS + escapes.STATEMENTS + coroutines.STATEMENTS


class Context(typing.NamedTuple):
    """What a function may assume of its callers."""
    catch: escapes.Catch = None  # where a non-local exit can go
    coroutine: coroutines.Coroutine = None  # the one that it runs in
    lent: str = None  # a word that points to a stack in a caller's frame
    on_small_stack: bool = False
    in_handler: bool = False


class Function:
    """It returns through `link`, removes `pops` bytes of arguments, and keeps
    the register `keeps`. Hooks have one of `link` and `keeps`.
    """

    def __init__(self, program, context, link=None, pops=0, keeps=None):
        self.program, self.random = program, program.random
        self.entry_context = self.context = context
        self.pops, self.hook_register = pops, link or keeps
        self.code = program.routine(program.name("f"), link=link)
        self.nesting = 0

    def write(self):
        code = self.code
        self.is_last = self.program.functions_left <= 0
        if not self.hook_register:
            self.call_hook()
        self.frame = self.choose_frame()
        self.shrink_wrap()
        code.shape = self.frame.shape
        self.frame.enter(code)
        self.lend_stack()
        if self.frame.can_call and not self.is_last:
            self.body(0, 1)
            statements.call(self)
        self.body(1, 2)
        self.exit()
        return self.add_entry()

    def choose_frame(self):
        program, random, context = self.program, self.random, self.context
        links = [self.code.LINK]
        if self.hook_register:
            return Ordinary(program, links + [self.hook_register], 0)
        is_leaf = random.random() < (0.8 if self.is_last else 0.05)
        if not is_leaf and program.wants("sp-rule", 0.3):
            pointer = statements.other_stack(self)
            self.context = context._replace(lent=None, on_small_stack=True)
            return Switched(program, pointer)
        used = [frame for frame in program.frames if frame.spare < 1024]
        if used and program.wants("shared-tail", 0.6):
            return random.choice(used)
        if is_leaf and random.random() < 0.4:
            return Frame()
        kinds = [kind for shape, kind in (
            LEAF_FRAMES if is_leaf else CALLING_FRAMES).items()
            if program.wants(shape, 0.6)]
        frame = random.choice(kinds or [Ordinary])(
            program, [] if is_leaf else links, self.choose_spare())
        program.frames.append(frame)
        return frame

    def choose_spare(self):
        if not self.context.on_small_stack:
            if self.program.wants("lent-stack", 0.5):
                return OTHER_STACK
            if self.program.wants("large-frame", 0.5):
                return 16 * self.random.randrange(
                    100, self.random.choice([300, 1000, 5000]))
        return self.random.choice([0, 0, 0, 16, 48, 400])

    def lend_stack(self):
        """Lets the callees use this frame's locals as a stack."""
        code = self.code
        if self.frame.spare == OTHER_STACK:
            self.context = self.context._replace(lent=self.program.word())
            with code.making("lent-stack"):
                code.add(code.SCRATCH, code.SP, OTHER_STACK)
                code.store_global(code.SCRATCH, self.context.lent)

    def call_hook(self):
        """A tracer's call before the prologue, while the link is still live."""
        code, program = self.code, self.program
        if self.is_last or not program.wants("hook", 0.4):
            return
        other = self.random.choice(code.OTHER_LINKS)
        context = self.context._replace(catch=None)
        with code.making("hook"):
            if self.random.random() < 0.5:
                code.call(program.function(context, link=other), other)
            elif code.SAVE_AREA:
                code.save(code.LINK, 8)
                code.call(program.function(context, keeps=other))
                code.reload(code.LINK)
            else:
                code.move(other, code.LINK)
                code.rule(code.LINK, "register", other)
                code.call(program.function(context, keeps=other))
                code.move(code.LINK, other)
                code.restored(code.LINK)

    def shrink_wrap(self):
        """A way out that never builds the frame."""
        code, early = self.code, self.program.label()
        if self.program.wants("shrink-wrap", 0.5):
            with code.making("shrink-wrap"):
                code.mask(code.SCRATCH, code.VALUE, 3)
                code.branch_if_above(code.SCRATCH, 2, early)
                with code.aside(early, self.program.wants("cold-part", 0.3)):
                    code.stir()
                    self.leave(code, Frame())

    def body(self, least, most):
        self.nesting += 1
        for _ in range(self.random.randint(least, most)):
            choices = [(shape, write) for shape, write, fits in STATEMENTS
                       if (not shape or shape in self.program.shapes)
                       and fits(self)]
            shape, write = self.random.choice(choices)
            with self.code.making(shape or self.code.shape):
                write(self)
        self.nesting -= 1

    def exit(self):
        """Leaves the function, perhaps through an epilogue that is shared: in
        another function, or in a routine of its own.
        """
        code, program = self.code, self.program
        if self.hook_register or not program.wants("shared-tail", 0.7):
            self.leave(code, self.frame)
            return
        key = self.frame, self.pops
        with code.making("shared-tail"):
            if key in program.tails:
                code.jump(program.tails[key])
                return
            if self.random.random() < 0.5:
                program.tails[key] = program.label()
                code.place(program.tails[key])
            else:
                program.tails[key] = program.name("tail")
                code.tail_call(program.tails[key])
                code = program.routine(program.tails[key], rules=code.rules)
                code.shape = "shared-tail"
            code.stir()
            self.leave_and_return(code, self.frame)

    def leave(self, code, frame):
        if self.hook_register or self.program.functions_left <= 0 or (
                not self.program.wants("tail-call", 0.5)):
            self.leave_and_return(code, frame)
            return
        convention = {"pops": self.pops} if self.pops else {}
        callee = self.program.function(self.entry_context, **convention)
        frame.leave(code)
        with code.making("tail-call"):
            if self.program.wants("indirect-call", 0.5):
                statements.load_target(code, callee)
                code.jump_to(code.SCRATCH)
            else:
                code.tail_call(callee)

    def leave_and_return(self, code, frame):
        if self.pops:
            frame.leave(code)
            with code.making("callee-pops"):
                code.move_sp(self.pops)
                code.ret()
        else:
            frame.leave_and_return(code)

    def add_entry(self):
        """Perhaps a second entry, which runs on into this function."""
        program = self.program
        if not program.wants("fall-through", 0.3):
            return self.code.name
        entry = program.isa(program, program.name("entry"), self.code.link)
        entry.shape = "fall-through"
        entry.stir()
        program.routines.insert(program.routines.index(self.code), entry)
        return entry.name
