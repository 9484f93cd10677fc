"""What a function's body is made of: work, branches and calls.

Each statement takes the Function, and leaves its unwind rules as it found them.
Between two statements, only VALUE and the callee-saved registers are live.
"""
from .code import Event
from .frames import OTHER_STACK, Ordinary


def work(function):
    """Changes what the frame has saved, so that a wrong rule shows."""
    code, frame = function.code, function.frame
    code.stir()
    for register in frame.free:
        if code.random.random() < 0.3:
            code.add(register, code.SP, 8 * code.random.randrange(4))
        elif code.random.random() < 0.6:
            code.move(register, code.VALUE)
    if len(frame.free) > 1 and function.program.wants("zcmp", 0.3):
        code.emit(f"cm.mvsa01 {frame.free[0]}, {frame.free[1]}")
    if frame.spare:
        code.store(code.VALUE, code.SP, code.SAVE_AREA)


def branch(function, cold=False):
    code, label = function.code, function.program.label
    taken, join = label(), label()
    code.branch_sometimes(taken)
    code.stir()
    if not cold and code.random.random() < 0.4:
        function.body(1, 1)
        code.place(taken)
        return
    code.place(join)
    code.stir()
    with code.aside(taken, cold):
        function.body(1, 2)
        if code.random.random() < 0.3:
            function.exit()
        else:
            code.jump(join)


def loop(function):
    code, frame, again = function.code, function.frame, function.program.label()
    free, counter = frame.free, frame.free[-1]
    frame.free = free[:-1]
    code.constant(counter, 2)
    code.place(again)
    function.body(1, 1)
    code.add(counter, counter, -1)
    code.branch_unless_zero(counter, again)
    frame.free = free


def switch(function, section, relative):
    code, program = function.code, function.program
    table, join = program.label(), program.label()
    is_checked = section == ".rodata" and code.random.random() < 0.7
    cases = [program.label() for _ in range(3 if is_checked else 2)]
    code.mask(code.SCRATCH, code.VALUE, 3 if is_checked else 1)
    if is_checked:
        code.branch_if_above(code.SCRATCH, len(cases) - 1, join)
    directive = code.read_table(table, relative)
    program.define(section, table, directive + " " + ", ".join(
        f"{case} - {table}" if relative else case for case in cases))
    if code.SAVE_AREA and function.frame.can_call and (
            code.random.random() < 0.2):
        # Clang's s390x code branches through r14 once that is saved.
        code.move(code.LINK, code.SCRATCH)
        code.jump_to(code.LINK)
    else:
        code.jump_to(code.SCRATCH)
    for case in cases[1:]:
        with code.aside(case, program.wants("cold-part", 0.2)):
            function.body(0, 1)
            code.jump(join)
    code.place(cases[0])
    code.stir()
    code.place(join)
    code.stir()


def jump_table(function):
    switch(function, ".rodata", function.random.random() < 0.5)


def computed_goto(function):
    code, target = function.code, function.program.label()
    if code.random.random() < 0.5:
        switch(function, code.random.choice([".rodata", ".data"]), False)
        return
    load_target(code, target)
    code.jump_to(code.SCRATCH)
    code.place(target)
    code.stir()


def alloca(function):
    code = function.code
    if code.random.random() < 0.3:
        code.move_sp(-32)
    else:
        code.mask(code.SCRATCH, code.VALUE, 0x70)
        code.subtract(code.SP, code.SCRATCH)


def load_target(code, label):
    """Puts an address in SCRATCH, in plain sight or from a variable."""
    if code.random.random() < 0.4:
        code.address(code.SCRATCH, label)
    else:
        code.load_global(code.SCRATCH, code.program.word(label))


def call_by_hand(code, callee):
    """Sets the link register, and jumps."""
    after = code.program.label()
    code.address(code.LINK, after)
    code.stir(0.3)
    if code.random.random() < 0.3:
        load_target(code, callee)
        code.jump_to(code.SCRATCH, Event.CALL, after)
    else:
        code.jump(callee, Event.CALL, after)
    if code.random.random() < 0.3:
        code.trap()
    code.place(after)


def call_name(code, callee):
    program = code.program
    if program.wants("hand-link", 0.5):
        with code.making("hand-link"):
            call_by_hand(code, callee)
    elif program.wants("indirect-call", 0.4):
        with code.making("indirect-call"):
            load_target(code, callee)
            code.call_to(code.SCRATCH)
    else:
        code.call(callee)


def call(function, context=None):
    code, program = function.code, function.program
    context = context or function.context
    if code.rules.stored is not None or not program.wants("callee-pops", 0.5):
        call_name(code, program.function(context))
        return
    size = code.random.choice([16, 32])
    with code.making("callee-pops"):
        code.move_sp(-size)
        code.store(code.VALUE, code.SP, code.SAVE_AREA)
        call_name(code, program.function(context, pops=size))
        code.sp_moved(size)


def recursion(function):
    """Calls a routine that calls itself, so that return addresses repeat."""
    program = function.program
    code, done = program.routine(program.name("recursive")), program.label()
    code.shape = "recursion"
    frame = Ordinary(program, [code.LINK], 0)
    frame.enter(code)
    code.add(code.THIRD, code.THIRD, -1)
    code.branch_unless_zero(code.THIRD, again := program.label())
    code.jump(done)
    code.place(again)
    call_name(code, code.name)
    code.stir()
    code.place(done)
    frame.leave_and_return(code)
    function.code.constant(code.THIRD, 3)
    call_name(function.code, code.name)


def outlined_call(function):
    """The machine outliner's call, which leaves the usual link alone."""
    code, program = function.code, function.program
    link = code.OTHER_LINKS[-1]

    def write(name):
        outlined = program.routine(name, link=link)
        outlined.shape = "outlined-call"
        outlined.stir()
        outlined.ret()

    code.call(program.shared("outlined", write), link)


def local_call(function):
    """Calls a subroutine that lies inside the function, with no symbol."""
    code, start = function.code, function.program.label()
    code.call(start)
    code.stir()
    with code.aside(start):
        code.rules = code.entry_rules()
        code.stir()
        code.ret()


def other_stack(function):
    """A word that points to the top of a stack that nothing is using."""
    program = function.program
    return function.context.lent or program.word(
        f"{program.space(OTHER_STACK)} + {OTHER_STACK}")


def call_elsewhere(function):
    call(function, function.context._replace(lent=None, on_small_stack=True))


def call_on_other_stack(function):
    """The frame pointer leads back, and another register keeps the old sp."""
    code, keeper = function.code, function.frame.free[0]
    code.move(keeper, code.SP)
    code.load_global(code.SCRATCH, other_stack(function))
    code.add(code.SP, code.SCRATCH, -code.SAVE_AREA)
    call_elsewhere(function)
    code.move(code.SP, keeper)


def call_with_stored_sp(function):
    """Only a word on the new stack leads back. That stack is another one, or
    this one realigned.
    """
    code = function.code
    rules, slot = code.rules, code.SAVE_AREA + 8
    if code.random.random() < 0.5:
        code.load_global(code.THIRD, other_stack(function))
        code.add(code.THIRD, code.THIRD, -code.SAVE_AREA - 16)
    else:
        code.add(code.SECOND, code.SP, -code.SAVE_AREA - 16)
        code.mask(code.THIRD, code.SECOND, -64)
    code.move(code.SECOND, code.SP)
    code.cfa(code.SECOND, rules.offset)
    code.move(code.SP, code.THIRD)
    code.store(code.SECOND, code.SP, slot)
    code.cfa(code.SP, rules.offset, stored=slot)
    call_elsewhere(function)
    code.load(code.SP, code.SP, slot)
    code.rules = rules


def can_nest(function):
    return function.nesting < 3


def can_call(function):
    return function.frame.can_call and not function.is_last


def has_fixed_frame(function):
    rules = function.code.rules
    return rules.base == function.code.SP and not rules.is_expression


# The shape that allows each statement, and when a function can have it.
STATEMENTS = [
    (None, work, lambda f: True),
    (None, branch, can_nest),
    (None, call, can_call),
    ("cold-part", lambda f: branch(f, cold=True), can_nest),
    ("loop", loop, lambda f: can_nest(f) and f.frame.free),
    ("jump-table", jump_table, can_nest),
    ("computed-goto", computed_goto, can_nest),
    ("alloca", alloca, lambda f: f.frame.base),
    ("recursion", recursion, can_call),
    ("outlined-call", outlined_call, lambda f: True),
    ("local-call", local_call,
     lambda f: f.frame.can_call and not f.hook_register),
    ("other-stack", call_on_other_stack,
     lambda f: can_call(f) and f.frame.base and f.frame.free),
    ("stored-sp", call_with_stored_sp,
     lambda f: can_call(f) and has_fixed_frame(f)),
]
