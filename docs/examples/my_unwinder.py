#!/usr/bin/env python3
"""my_walker.c's algorithm, as a program for `framewalk --walker-command`.

It follows frame pointers (riscv64) or the backchain (s390x), and has the same
deliberate bug, which docs/own-unwinder.md finds and fixes.
"""
import json
import sys
from typing import Any, Literal

STACK_LOW = 0x3fff7ff000  # a task's stack lies above this, and its code below


def send(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)


class Step:
    """The task at one step, from a `walk` message."""

    def __init__(self, arch: str, message: dict[str, Any]) -> None:
        self.is_riscv = arch == "riscv64"
        self.pc = int(message["pc"], 16)
        self.regs = [int(value, 16) for value in message["regs"]]
        self.sp = int(message["stack"]["address"], 16)
        self.stack = bytes.fromhex(message["stack"]["bytes"])

    def word(self, address: int) -> int:
        """From the copy of the stack if it is there, or else by asking."""
        order: Literal["little", "big"] = "little" if self.is_riscv else "big"
        offset = address - self.sp
        if 0 <= offset <= len(self.stack) - 8:
            return int.from_bytes(self.stack[offset:offset + 8], order)
        send({"read": hex(address % 2**64), "size": 8})
        data = json.loads(sys.stdin.readline())["bytes"]
        if data is None:
            raise LookupError(address)
        return int.from_bytes(bytes.fromhex(data), order)


def step_out(step: Step, link: int) -> tuple[int, int]:
    """The caller's link, or 0 if it has none, and the return address."""
    if step.is_riscv:
        pc = step.word(link - 8)
        if pc >= STACK_LOW or not pc:  # GCC's leaf functions save only s0
            return pc, step.regs[1]
        return step.word(link - 16), pc
    caller = step.word(link)
    return caller if step.word(caller) else 0, step.word(caller + 112)


def walk(step: Step) -> dict[str, Any]:
    link, pc, previous = step.regs[8 if step.is_riscv else 15], step.pc, 0
    chain = [hex(pc)]
    while link:
        # A damaged stack must not send us round in circles.
        if pc == previous:
            return {"chain": chain, "whole": False, "stop": "backward"}
        previous = pc
        try:
            link, pc = step_out(step, link)
        except LookupError:
            return {"chain": chain, "whole": False, "stop": "unreadable"}
        chain.append(hex(pc))
    return {"chain": chain, "whole": True}


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "modules":
            arch = message["arch"]
        elif message["type"] == "walk":
            send(walk(Step(arch, message)))


if __name__ == "__main__":
    main()
