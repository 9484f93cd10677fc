"""Statements that break the order of calls and returns: non-local exits, calls
that never return, signals, and calls that a handler injects.
"""
import typing

from .code import Event
from .frames import shuffled
from .statements import call, can_call

SIGUSR1 = 10
SYS_RAISE_AT = 0x4657


class Catch(typing.NamedTuple):
    """The buffer holds the pc, then kept_registers()."""
    buffer: str
    landing: str


def kept_registers(code):
    return dict(zip([code.SP, code.SHADOW] + code.SAVED, range(8, 64, 8)))


def fill_buffer(code, pc):
    code.store(pc, code.THIRD, 0)
    for register, offset in kept_registers(code).items():
        code.store(register, code.THIRD, offset)


def catch(function):
    """Calls a function that may come back by a non-local exit. That lands on a
    label, as __builtin_longjmp does, or returns again, as setjmp does.
    """
    code, program = function.code, function.program
    target, join = Catch(program.space(64), program.label()), program.label()

    def write_setjmp(name):
        setjmp = program.routine(name)
        setjmp.shape = code.shape
        fill_buffer(setjmp, code.LINK)
        setjmp.constant(code.SECOND, 0)
        setjmp.ret()

    code.address(code.THIRD, target.buffer)
    code.emit("nop", Event.CATCH, target.landing)
    if code.random.random() < 0.5:
        code.call(program.shared("setjmp", write_setjmp))
        code.place(target.landing)
        code.branch_unless_zero(code.SECOND, join)
    else:
        code.address(code.SCRATCH, target.landing)
        fill_buffer(code, code.SCRATCH)
        with code.aside(target.landing, program.wants("cold-part", 0.5)):
            code.stir()
            code.jump(join)
    call(function, function.context._replace(catch=target))
    code.place(join)
    code.stir()


def load_buffer(code, *event):
    """Resumes what the buffer at THIRD holds. From the first load on there is
    no chain, and the CFI says so. Some of these switches are marked.
    """
    start, end = code.program.label(), code.program.label()
    pc = code.random.choice([code.SCRATCH, code.LINK])
    code.place(start)
    code.described = False
    code.rule(code.link, "undefined")
    for register, offset in shuffled(
            code.random, [(pc, 0), *kept_registers(code).items()]):
        code.load(register, code.THIRD, offset)
    code.jump_to(pc, *event)
    code.place(end)
    if code.program.wants("marked-switch", 0.5):
        code.program.data.append('\t.section .framewalk.switch, "", @progbits\n'
                                 f"\t.balign 8\n\t.quad {start}, {end}")


def write_throw(code, target):
    code.address(code.THIRD, target.buffer)
    code.constant(code.SECOND, 1)
    load_buffer(code, Event.THROW, target.landing)


def throw(function):
    code, program = function.code, function.program
    start = program.label()
    code.branch_sometimes(start)
    with code.aside(start, program.wants("cold-part", 0.5)):
        if function.frame.can_call and code.random.random() < 0.6:
            longjmp = program.routine(program.name("longjmp"))
            longjmp.shape = code.shape
            write_throw(longjmp, function.context.catch)
            code.call(longjmp.name)
        else:
            write_throw(code, function.context.catch)


def noreturn(function):
    """A call that is never made, and is followed by whatever comes next."""
    code, program = function.code, function.program
    start = program.label()

    def write(name):
        die = program.routine(name)
        if code.random.random() < 0.5:
            die.trap()
        else:
            die.load_global(code.SCRATCH, program.word())
            die.jump_to(code.SCRATCH)

    code.load_global(code.SCRATCH, program.word())
    code.branch_unless_zero(code.SCRATCH, start)
    with code.aside(start, program.wants("cold-part", 0.5)):
        code.call(program.shared("die", write))


def interrupt(function, handler):
    """Has `handler` run a few instructions from here."""
    code, here = function.code, function.program.label()
    code.address(code.SCRATCH, handler)
    code.store_global(code.SCRATCH, "handler")
    code.move(code.THIRD, code.VALUE)
    code.constant(code.VALUE, SIGUSR1)
    code.address(code.SECOND, here)
    code.system_call(SYS_RAISE_AT, Event.ARM, here)
    code.move(code.VALUE, code.THIRD)
    code.place(here)
    code.stir()


def handler_context(function):
    return function.context._replace(catch=None, lent=None, coroutine=None,
                                     in_handler=True, on_small_stack=True)


def signal(function):
    interrupt(function, function.program.function(handler_context(function)))


def write_injected(function):
    """The routine that the interrupted code is made to call. It finds the old
    link on the stack, and so returns through another register.
    """
    program = function.program
    code = program.routine(program.name("injected"), link=program.isa.SCRATCH)
    code.shape, code.is_signal_frame = "injected-call", True
    size = code.SAVE_AREA + 16
    code.sp_moved(-16)
    code.rule(code.LINK, "offset", -size)
    code.rule(code.link, "register", code.LINK)
    code.move_sp(-size)
    code.store(code.LINK, code.SP, code.SAVE_AREA)
    code.rule(code.link, "offset", code.SAVE_AREA - code.rules.offset)
    # A callee could overwrite the registers that a leaf has parked.
    if function.frame.shape != "parked":
        code.call(program.function(handler_context(function)))
    code.reload(code.link)
    code.reload(code.LINK)
    code.move_sp(size + 16)
    code.ret()
    return code.name


def injected_call(function):
    """The handler pushes the link register, and points it at the interrupted
    pc, as Go's preemption does.
    """
    code = function.program.routine(function.program.name("injector"))
    code.shape, code.described = "injected-call", False
    sp, word, context = code.SCRATCH, code.SECOND, code.THIRD
    code.load(sp, context, code.CONTEXT_SP)
    code.add(sp, sp, -16)
    code.store(sp, context, code.CONTEXT_SP)
    code.load(word, context, code.CONTEXT_LINK)
    code.store(word, sp, 0)
    code.load(word, context, code.CONTEXT_PC)
    code.store(word, context, code.CONTEXT_LINK)
    code.address(word, write_injected(function))
    code.store(word, context, code.CONTEXT_PC)
    code.ret()
    interrupt(function, code.name)


def can_interrupt(function):
    return not function.context.in_handler


STATEMENTS = [
    ("non-local-exit", catch, can_call),
    *[("non-local-exit", throw, lambda f: f.context.catch)] * 3,
    ("noreturn", noreturn, lambda f: f.frame.can_call),
    ("signal", signal, can_interrupt),
    ("injected-call", injected_call, can_interrupt),
]
