"""Runs inside gdb, and reports gdb's own frames. gdb_walker.c starts it."""
import json
import os
from typing import Any, Iterator

import gdb

Module = tuple[str, int]  # its path and its bias

SETTINGS = [
    "confirm off", "debuginfod enabled off", "auto-load off",
    "debug-file-directory", "osabi GNU/Linux", "backtrace past-main on",
    "trust-readonly-sections on", "dcache line-size 512",
    "remotetimeout unlimited",
    # Or else it would take the host's files for the task's libraries.
    "sysroot /dev/null", "auto-solib-add off",
]

# These stand for calls that have no return address, so the truth has none.
INVENTED = (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME)

# gdb gives no reason where it ends at the program's entry point.
WHOLE = (gdb.FRAME_UNWIND_NO_REASON, gdb.FRAME_UNWIND_OUTERMOST)
STOPS = {
    gdb.FRAME_UNWIND_MEMORY_ERROR: "unreadable",
    gdb.FRAME_UNWIND_INNER_ID: "backward",
    gdb.FRAME_UNWIND_SAME_ID: "backward",
    gdb.FRAME_UNWIND_UNAVAILABLE: "lost-register",
    gdb.FRAME_UNWIND_NO_SAVED_PC: "no-rule",
}


def run(command: str) -> str:
    return gdb.execute(command, to_string=True) or ""


def quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'


def load(old: list[Module], new: list[Module], socket: str) -> None:
    """The first module is the program, and never changes."""
    if not old:
        path, bias = new[0]
        run(f"exec-file {quoted(path)}")
        run(f"symbol-file -o {bias:#x} {quoted(path)}")
        run(f"target remote {socket}")
    for module in old[1:]:
        if module not in new:
            run(f"remove-symbol-file {quoted(module[0])}")
    for module in new[1:]:
        if module not in old:
            run(f"add-symbol-file {quoted(module[0])} -o {module[1]:#x}")


def walk(most: int) -> dict[str, Any]:
    run("maintenance flush register-cache")
    run("maintenance flush dcache")
    chain: list[str] = []
    reason = -1
    try:
        frame = gdb.newest_frame()
        while len(chain) <= most:
            if frame.type() not in INVENTED:
                chain.append(hex(frame.pc()))
            older = frame.older()
            if older is None:
                reason = frame.unwind_stop_reason()
                break
            frame = older
    except gdb.error:
        pass  # `backtrace` too prints the frames so far
    return {"chain": chain, "whole": reason in WHOLE,
            "stop": STOPS.get(reason)}


def serve(socket: str) -> Iterator[None]:
    """Yields after each thousand messages."""
    # gdb's own messages must not reach the pipe.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    modules: list[Module] = []
    most = 0
    about = {"version": run("show version").splitlines()[0]}
    for number, line in enumerate(os.fdopen(os.dup(0)), 1):
        message = json.loads(line)
        if message["type"] == "modules":
            old, most = modules, message["max_stack"]
            modules = [(one["path"], int(one["bias"], 16))
                       for one in message["modules"]]
            load(old, modules, socket)
        elif message["type"] == "walk":
            print(json.dumps(walk(most) | about), file=replies, flush=True)
        if number % 1000 == 0:
            yield
    os._exit(0)  # gdb would wait for the target, which has gone


def main(socket: str) -> None:
    for setting in SETTINGS:
        run(f"set {setting}")
    globals()["server"] = serve(socket)
    # gdb frees the values that a walk has made only at the end of a command.
    while True:
        run("python next(server)")
