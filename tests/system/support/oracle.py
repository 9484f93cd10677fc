"""The truth, rebuilt from qemu-user's execution trace and objdump.

It shares nothing with the firmware's shadow stack. It has no sp to look at, so
it serves only tasks with no longjmp.
"""
import re
import shutil

from support.harness import binutil, execute

LINE = re.compile(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t(\S+)\t?(\S*)", re.M)
# Trace 0: 0x7f2b5c000100 [cs_base/pc/flags/cflags]
TRACE = re.compile(r"^Trace \d+: \S+ \[[0-9a-f]+/([0-9a-f]+)/", re.M)
# What comes before the pc in a dump of the CPU, and a register in it.
REGISTERS = {
    "riscv64": (re.compile(r" pc +"), re.compile(r"x\d+/\w+ +(\w{16})")),
    "s390x": (re.compile(r"PSW=mask \w+ addr "), re.compile(r"R\d\d=(\w+)"))}

CALL = {"riscv64": re.compile(r"jalr? (ra|t0),|c\.jalr "),
        "s390x": re.compile(r"(brasl|bras|basr) %r14,")}
INDIRECT = {"riscv64": re.compile(r"jalr |c\.jr "),
            "s390x": re.compile(r"b(?!ras)\w*r %r")}


def disassemble(arch, elf, *options):
    """Maps each address to its instruction's text and length."""
    style = ["-M", "no-aliases"] if arch == "riscv64" else []
    listing = binutil(arch, "objdump", "-d", *style, *options, elf)
    return {int(address, 16): (f"{name} {operands}",
                               len(code.replace(" ", "")) // 2)
            for address, code, name, operands in LINE.findall(listing)}


def run_to_log(arch, items, log, *command):
    """Has qemu-user log each instruction, and gives the task's output."""
    qemu = shutil.which(f"qemu-{arch}") or f"qemu-{arch}"
    newer = "-one-insn-per-tb" in execute(qemu, "-h", status=None).stdout
    return execute(
        "env", "-i", qemu, "-one-insn-per-tb" if newer else "-singlestep", "-d",
        f"nochain,{items}", "-D", log, *command, text=False).stdout


def run_logged(arch, elf, items, log):
    """What it logs."""
    run_to_log(arch, items, log, elf)
    return log.read_text()


def trace(arch, elf, log):
    """The pc of every instruction that the task runs under qemu-user."""
    return [int(pc, 16)
            for pc in TRACE.findall(run_logged(arch, elf, "exec", log))]


def registers(arch, elf, log):
    """Before each of them: the pc and the general registers, in hex."""
    start, register = REGISTERS[arch]
    return [[dump[:16]] + register.findall(dump) for dump in
            start.split(run_logged(arch, elf, "cpu", log))[1:]]


def truths(arch, code, pcs):
    """Yields the true chain at each step of a trace."""
    returns = []
    for pc, after in zip(pcs, pcs[1:] + [None]):
        yield [pc] + returns
        text, length = code[pc]
        if CALL[arch].match(text):
            returns = [pc + length] + returns
        elif INDIRECT[arch].match(text) and returns[:1] == [after]:
            returns = returns[1:]
