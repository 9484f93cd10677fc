"""Builds and runs docs/embed, the bare-metal example of libfwalk."""
import re
import shutil

from support.harness import Symbols, binutil, execute

BASES = {"riscv64": [0x80000000, 0x80403000], "s390x": [0x20000, 0x403000]}


def prepare(directory, sources, header, archive):
    """A copy of the example, with the two files of the library in it."""
    folder = shutil.copytree(sources, directory / "embed")
    shutil.copy(header, folder)
    shutil.copy(archive, folder)
    return folder


def run(arch, folder, command, table="stored", base=None):
    """What it prints. `command` stands for framewalk in its Makefile."""
    return execute("make", "-s", "--no-print-directory", "-C", folder,
                   f"ARCH={arch}", f"FRAMEWALK={command}", f"TABLE={table}",
                   f"BASE={base or BASES[arch][0]:#x}", "run").stdout


def check_run(arch, folder, command, table="stored", base=None):
    """Checks the whole chain that it prints, and gives its ELF file."""
    base = base or BASES[arch][0]
    *entries, stop = run(arch, folder, command, table, base).split()
    chain = [hex(int(entry, 16) - base) for entry in entries]
    elf = folder / f"{arch}-{table}.elf"
    assert Symbols(arch, elf).names(chain) == [
        "board_wait", "descend", "descend", "descend", "main", "_start"]
    assert stop == "end"

    # Each return address follows the one call of the function before it.
    listing = binutil(arch, "objdump", "-dz", "--no-show-raw-insn", elf)
    calls = re.findall(r"\t(?:jal|brasl)\t.*<(\w+)>\n +(\w+):", listing)
    returns = {int(address, 16): callee for callee, address in calls}
    assert [returns[int(entry, 16)] for entry in chain[1:]] == [
        "board_wait", "descend", "descend", "descend", "main"]
    return elf
