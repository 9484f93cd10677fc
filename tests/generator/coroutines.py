"""Coroutines, whose switch is not marked."""
import typing

from .code import Event
from .escapes import fill_buffer, kept_registers, load_buffer
from .frames import OTHER_STACK
from .statements import can_call


class Coroutine(typing.NamedTuple):
    """Two buffers: of whoever resumes it, and of its own."""
    home: str
    away: str


def swap(code, save, load):
    def write(name):
        switch = code.program.routine(name)
        switch.shape = "coroutine"
        fill_buffer(switch, code.LINK)
        switch.move(code.THIRD, code.SECOND)
        load_buffer(switch, Event.SWITCH)

    code.address(code.THIRD, save)
    code.address(code.SECOND, load)
    code.call(code.program.shared("swap", write))


def write_start(function, coroutine, running):
    """The outermost routine of the new stack."""
    program = function.program
    code = program.routine(program.name("start"))
    code.shape = "coroutine"
    code.rule(code.LINK, "undefined")
    code.call(program.function(function.context._replace(
        catch=None, lent=None, on_small_stack=True, coroutine=coroutine)))
    code.constant(code.SCRATCH, 0)
    code.store_global(code.SCRATCH, running)
    swap(code, coroutine.away, coroutine.home)
    code.trap()
    return code.name


def run_coroutine(function):
    """Starts one, and resumes it until it ends."""
    code, program = function.code, function.program
    coroutine = Coroutine(program.space(64), program.space(64))
    running, again = program.word(), program.label()
    offsets = kept_registers(code)
    top = f"{program.space(OTHER_STACK)} + {OTHER_STACK - code.SAVE_AREA}"
    code.address(code.THIRD, coroutine.away)
    for offset, address in [(0, write_start(function, coroutine, running)),
                            (offsets[code.SP], top),
                            (offsets[code.SHADOW], program.space(512))]:
        code.address(code.SCRATCH, address)
        code.store(code.SCRATCH, code.THIRD, offset)
    code.store_global(code.SCRATCH, running)
    code.place(again)
    swap(code, coroutine.home, coroutine.away)
    code.load_global(code.SCRATCH, running)
    code.branch_unless_zero(code.SCRATCH, again)


def suspend(function):
    coroutine = function.context.coroutine
    swap(function.code, coroutine.away, coroutine.home)


STATEMENTS = [
    ("coroutine", run_coroutine,
     lambda f: can_call(f) and not f.context.in_handler),
    *[("coroutine", suspend,
       lambda f: f.frame.can_call and f.context.coroutine)] * 3,
]
