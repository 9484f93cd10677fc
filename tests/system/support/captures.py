"""Logs as they come off a serial line, and ways to change them."""
import json
import re
import zlib

from support.harness import FRAMEWALK, execute, framewalk
from support.machine import qemu_command

TASK = "two_callers.c"


def capture(arch, task, arguments, firmware=None):
    """All that the console shows of one boot."""
    return execute(*qemu_command(arch, task, arguments, firmware), status=None,
                   timeout=300).stdout


def signed(bodies):
    """The log whose records are these, such as "end result=exited"."""
    lines = (f"fw {number} {body}" for number, body in enumerate(bodies))
    return "".join(f"{line} *{zlib.crc32(line.encode()):08x}\n"
                   for line in lines)


def bodies(log):
    """The reverse of signed()."""
    return re.findall(r"^fw \d+ (.*) \*[0-9a-f]{8}$", log, re.M)


def run_and_save(folder, arch, *arguments, command=FRAMEWALK):
    """Runs a command in `folder`. Returns its outcome, and its log."""
    folder.mkdir(exist_ok=True)
    log, qemu = folder.parent / "console", folder.parent / "qemu"
    # tee writes the file first, so it is whole when the command stops reading.
    qemu.write_text(f'#!/bin/sh\nexec 3>&1\nqemu-system-{arch} "$@" |'
                    f' tee /dev/fd/3 >"{log}"\n')
    qemu.chmod(0o755)
    done = execute(command, *arguments, "--qemu", qemu, cwd=folder, status=None)
    # A command that the report suggests repeats the option.
    done.stdout, done.stderr = (text.replace(f" --qemu {qemu}", "")
                                for text in (done.stdout, done.stderr))
    return done, log.read_text()


class Saved:
    """A run's log, and a way to decode changed copies of it."""

    def __init__(self, folder, arch, elf, *command):
        self.path, self.elf = folder / "capture.log", elf
        live, self.text = run_and_save(folder / "live", arch, *command, elf,
                                       "--json")
        self.output = live.stdout
        [self.live] = json.loads(live.stdout)["runs"]
        self.bodies = bodies(self.text)
        self.lines = signed(self.bodies).splitlines(keepends=True)

    def decode(self, log, *options, elf=None, **keywords):
        self.path.write_bytes(log if isinstance(log, bytes) else
                              "".join(log).encode())
        return framewalk("decode", self.path, "--elf", elf or self.elf,
                         *options, **keywords)

    def run(self, log, *options, **keywords):
        [run] = json.loads(self.decode(log, "--json", *options,
                                       **keywords).stdout)["runs"]
        return run

    def index(self, beginning, nth=0):
        return [i for i, body in enumerate(self.bodies)
                if body.startswith(beginning)][nth]

    def without(self, *indices):
        return [line for i, line in enumerate(self.lines) if i not in indices]
