"""The chain at each step, from the events that the generator gave instructions.

This decodes nothing and looks at no register, so it shares no rule with the
firmware's truth. All that it takes from a run is the sequence of pcs, and the
two callers of run_programs.
"""
import typing

from .code import Event, Instruction
from .program import Program

VDSO = 0x3fc0000000


class Step(typing.NamedTuple):
    number: int
    chain: tuple
    program: Program
    instruction: Instruction  # in the vDSO, the one that returned there


def constructed_steps(batch, truths):
    """Yields each Step from the entry of run_programs to its return."""
    pcs = [truth[0] for truth in truths]
    runner = batch.routine("run_programs")
    first = pcs.index(runner[0])
    trampoline = next((pc for pc in pcs if pc >= VDSO), None)
    returns, caught, armed, repeats = truths[first][1:], {}, None, 0
    for number in range(first, len(pcs) - 1):
        pc, after = pcs[number], pcs[number + 1]
        if pc < VDSO:
            program, instruction, operand = batch.at(pc)
        event = instruction.event if pc < VDSO and not repeats else None
        if event is Event.HANDLE:
            returns = (trampoline, armed) + returns
        yield Step(number, (pc,) + returns, program, instruction)
        if pc == runner[-1]:
            return
        if repeats:
            # The second step of an s390x exrl shows the state after it.
            repeats -= 1
            continue
        repeats = instruction.steps - 1 if pc < VDSO else 0
        if event is Event.CALL:
            returns = (operand,) + returns
        elif event is Event.RETURN:
            assert after == returns[0], f"{instruction} went to {after:#x}"
            returns = returns[1:]
        elif event is Event.CATCH:
            caught[operand] = returns
        elif event is Event.THROW:
            assert after == operand, f"{instruction} went to {after:#x}"
            returns = caught[operand]
        elif event is Event.SWITCH:
            caught[returns[0]] = returns[1:]
            returns = caught.get(after, ())
        elif event is Event.ARM:
            armed = operand
        elif pc >= VDSO and after == returns[0]:
            # Otherwise the interrupted pc has become a return address.
            returns = returns[1:]
