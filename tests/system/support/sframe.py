"""SFrame sections for s390x, made and read by the specification alone."""
import struct

from support import glibc
from support.harness import TASKS, Symbols, binutil, framewalk

SORTED, PCREL = 1, 4
MASKED, SIGNAL = 0x10, 0x80
FP, SP = 0, 1
F1, F2 = 20, 17  # as DWARF numbers them
HEADER = ">HBBBbbBIIIII"


def section(version, flags, functions, address=0, aux=b""):
    """Each function is a dict: start, size, rows, and perhaps info, flexible
    and repeat. Each row is (offset, base, data words)."""
    fdes = fres = b""
    first = struct.calcsize(HEADER) + len(aux)
    for number, function in enumerate(functions):
        rows, repeat = function["rows"], function.get("repeat", 0)
        info = function.get("info", 0) | number % 3
        start = function["start"] - address - (
            first + len(fdes) if flags & PCREL else 0)
        if version == 2:
            fdes += struct.pack(">iIIIBBH", start, function["size"], len(fres),
                                len(rows), info, repeat, 0)
        else:
            fdes += struct.pack(">qII", start, function["size"], len(fres))
            fres += struct.pack(">HBBB", len(rows), info,
                                function.get("flexible", 0), repeat)
        for index, (offset, base, words) in enumerate(rows):
            size = index % 3
            fres += offset.to_bytes(1 << number % 3, "big")
            fres += bytes([size << 5 | len(words) << 1 | base])
            fres += b"".join(word.to_bytes(1 << size, "big", signed=word < 0)
                             for word in words)
    count = sum(len(function["rows"]) for function in functions)
    return struct.pack(HEADER, 0xdee2, version, flags, 4, 0, 0, len(aux),
                       len(functions), count, len(fres), 0,
                       len(fdes)) + aux + fdes + fres


def rows_program(folder):
    binutil("s390x", "gcc", "-nostdlib", "-static",
            TASKS / "hard/sframe_s390x.S", "-o", folder / "rows")
    return folder / "rows"


def functions(elf, version):
    """The rows of sframe_s390x.S, worked out from its source."""
    def register(number):
        return [number << 1 | 1] if version == 2 else [number << 3 | 1, 0]

    cfa = [0] if version == 2 else [15 << 3 | 1, 0]
    described = {
        "_start": {"rows": [(0, SP, [])]},
        "moves_sp": {"rows": [
            (0, SP, [0]), (6, SP, [0, -48, -72]), (10, SP, [20, -48, -72]),
            (14, FP, [20, -48, -72]), (42, SP, [0])]},
        "parks": {"flexible": 1, "rows": [
            (0, SP, cfa), (4, SP, cfa + register(F2)),
            (8, SP, cfa + register(F2) + register(F1))]},
        "saves_only_fp": {"rows": [(0, SP, [0]), (6, SP, [0, 0, -72])]},
        "repeats": {"info": MASKED, "repeat": 8,
                    "rows": [(0, SP, [0]), (4, SP, [1])]}}
    symbols = Symbols("s390x", elf)
    for name, function in described.items():
        span = symbols.range(name)
        function.update(start=span.start, size=len(span))
    return described


def with_section(elf, data, output, address=0):
    output.with_suffix(".sframe").write_bytes(data)
    binutil("s390x", "objcopy", "--add-section",
            f".sframe={output.with_suffix('.sframe')}",
            "--change-section-address", f".sframe={address}", elf, output)
    return output


def written(elf, *options):
    return framewalk("table", "--sframe", elf, *options, "-o", "/dev/stdout",
                     text=False).stdout


def loading(elf, output):
    framewalk("table", "--sframe", "--format", "elf", elf, "-o", output)
    return output


def sysroot(folder):
    """The loader and the C library, as copies that load a section."""
    (folder / "root/lib").mkdir(parents=True)
    for name in "lib/ld64.so.1", "lib/libc.so.6":
        loading(glibc.sysroot("s390x") / name, folder / "root" / name)
    return folder / "root"
