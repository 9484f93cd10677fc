"""libfwalk's decoders against objdump, over the whole opcode space.

A decoder that misses a write keeps a value that is gone, and one that invents
a write loses a return address. Either shows only where a compiler happens to
use that instruction on that register, so here every opcode is tried.
"""
import collections
import random
import re

from support.feeders import feeder
from support.harness import binutil

SLOT = 8
OP_ADD, OP_LOAD, OP_STORE, OP_SCRIBBLE = 1, 3, 5, 6
FLOW_JUMP, FLOW_CALL, FLOW_INVALID = 1, 2, 4
NO_REG = 255

Decoded = collections.namedtuple(
    "Decoded", "length op flow written reg a b imm via target")


def both_views(arch, machine, nop, encodings, tmp_path):
    """Yields (mnemonic, operands, Decoded) for all that objdump knows."""
    image = tmp_path / "code"
    image.write_bytes(b"".join((code + 4 * nop)[:SLOT] for code in encodings))
    with open(image) as file:
        ours = feeder(arch, "decode", stdin=file)
    ours = [Decoded(*map(int, line.split()))
            for line in ours.stdout.splitlines()]
    listing = binutil(arch, "objdump", "-D", "-b", "binary", *machine, image)
    for address, raw, mnemonic, operands in re.findall(
            r"^ *([0-9a-f]*[08]):\t([^\t]*)\t([a-z]\S*)\s?([^#\n]*)", listing,
            re.MULTILINE):
        decoded = ours[int(address, 16) // SLOT]
        assert decoded.length == len(raw.replace(" ", "")) // 2, mnemonic
        yield mnemonic, operands.strip().split(","), decoded


def riscv64_encodings():
    rng = random.Random(1)
    for half in range(1 << 16):
        if half & 3 != 3:
            yield half.to_bytes(2, "little")
    for _ in range(60000):
        word = rng.getrandbits(32) | 3
        if rng.random() < 0.5:  # few values of funct7 are in use
            word &= 0x41ffffff
        if word & 0x1f != 0x1f:
            yield word.to_bytes(4, "little")


def test_riscv64(tmp_path):
    seen = set()
    for name, operands, ours in both_views(
            "riscv64", ["-m", "riscv:rv64", "-M", "no-aliases,numeric"],
            b"\x01\x00", riscv64_encodings(), tmp_path):
        if name in ("c.unimp", "c.ebreak", "c.addi16sp") and not ours.written:
            continue
        seen.add(name)
        context = (name, operands, ours)
        stores = re.fullmatch(r"(c\.)?f?s[bhwdq](sp)?", name)
        branches = re.fullmatch(r"(c\.)?b(eq|ne|lt|ge)[uz]?|c\.j|jal", name)
        first = int(operands[0][1:]) if operands[0][:1] == "x" else 0
        if name == "c.jalr":
            first = 1
        elif stores or name == "c.jr" or branches and name != "jal":
            first = 0
        if name.startswith(("sfence", "hfence", "hinval", "hsv", "sinval")):
            continue
        if name != "c.lui" or int(operands[1], 0):
            assert ours.written == (1 << first) & ~1, context
        assert (ours.op in (OP_STORE, OP_SCRIBBLE)) or not stores, context
        if branches:
            assert ours.target == int(operands[-1], 16), context
        place = re.fullmatch(r"(-?\d+)\(x(\d+)\)", operands[-1])
        if place and ours.op in (OP_LOAD, OP_STORE):
            assert ours.imm == int(place[1]), context
            assert ours.a == (int(place[2]) or NO_REG), context
        if re.match(r"(c\.)?(addi|li)", name):
            assert (ours.op, ours.imm) == (OP_ADD, int(operands[-1])), context
    assert len(seen) > 150


# Where the rest of the opcode is, by first byte.
S390X_NIBBLE = {0xa5, 0xa7, 0xc0, 0xc2, 0xc4, 0xc6, 0xc8, 0xcc}
S390X_SECOND = {0x01, 0xb2, 0xb3, 0xb9, 0xe5}
S390X_LAST = {0xe3, 0xe6, 0xe7, 0xeb, 0xec, 0xed}


def s390x_encodings():
    """Every opcode, with r6 and r10 in its first two register fields."""
    for first in range(1, 256):
        length = [2, 4, 4, 6][first >> 6]
        for rest in range(256):
            if first in S390X_NIBBLE and rest < 16:
                forms = [[0x60 | rest, 0, 0x12, 0, 0]]
            elif first in S390X_SECOND:
                forms = [[rest, 0, 0x6a, 0, 0], [rest, 0, 0x60, 0, 0]]
            elif first in S390X_LAST:
                forms = [[0x6a, 0, 0, 0, rest], [0x60, 0x10, 0, 0x80, rest]]
            else:
                forms = [] if rest else [[0x6a, 0, 0x12, 0, 0]]
            for form in forms:
                yield bytes([first] + form)[:length]


# Their first operand is a general register that they only read.
S390X_READERS = re.compile(
    r"st(?!ck).*|ntstg|cvd[yg]?|tm[lh][lh]|c[lg]?g?(h?f?|f?h?)(r|i|y|rl)?"
    r"|cl?g?[ri][jbt].*|clg?t.*|clm[hy]?|chhr|chlr|clh[hl]r|cl?ih|clhf|chf"
    r"|spm|sfpc|sfasr|ppa|ex|exrl|trac[eg]|lgsc|cl?g?fite?|blhr|mvpg")
S390X_STORES = re.compile(
    r"st(?!ck).*|vst(?!r[cs]).*|mv(?!cos).*|[nox][ic]y?|a(l?g?)si")
# They write registers that they do not name.
S390X_IMPLICIT = {"svc", "trt", "trtr", "edmk", "pfpo", "stfle", "ex", "exrl",
                  "ectg", "csst", "pckmo", "pcc", "nnpa"}
# Tasks cannot run these, and what they change does not matter to a frame.
S390X_SYSTEM = re.compile(
    r"pr|upt|ptff|sckpf|trap[24]|tar|stur[ag]|bic|lpsw.*")


def test_s390x(tmp_path):
    seen, faults = set(), []
    for name, operands, ours in both_views(
            "s390x", ["-m", "s390:64-bit"], b"\x07\x00", s390x_encodings(),
            tmp_path):
        seen.add(name)
        general = ours.written & 0xffff
        if name in S390X_IMPLICIT or S390X_SYSTEM.fullmatch(name):
            continue
        if S390X_STORES.fullmatch(name) and ours.op not in (OP_STORE,
                                                            OP_SCRIBBLE):
            faults.append(f"{name} writes memory")
        if operands[0][:2] != "%r" or S390X_READERS.fullmatch(name):
            if general:
                faults.append(f"{name} writes no general register")
        elif not general & 1 << int(operands[0][2:]):
            faults.append(f"{name} writes {operands[0]}")
        # A compare-and-jump has no suffix if its mask is empty.
        is_relative = re.match(r"j(?!g?nop)|br[acx]|c.*j.", name)
        if is_relative and (ours.flow not in (FLOW_JUMP, FLOW_CALL) or
                            ours.target != int(operands[-1], 16)):
            faults.append(f"{name} jumps to {operands[-1]}")
    assert not faults, ", ".join(sorted(set(faults)))
    assert len(seen) > 1100
