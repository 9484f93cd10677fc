"""The unwind rules at one instruction, and the CFI directives that set them."""
import dataclasses

DW_CFA_def_cfa_expression = 0x0f
DW_CFA = {"expression": 0x10, "val_expression": 0x16}
DW_OP_deref, DW_OP_consts, DW_OP_mul, DW_OP_plus = 0x06, 0x11, 0x1e, 0x22
DW_OP_breg0, DW_OP_bregx = 0x70, 0x92
VLENB = 4096 + 0xc22


@dataclasses.dataclass(frozen=True)
class Rules:
    """The CFA is base + offset + vectors * vlenb. If `stored` is a number, the
    word at base + stored takes the place of base.

    `saved` has a rule for each register that has lost its caller's value. A
    rule is a directive's name and operands, such as ("offset", -8), or else
    ("expression" or "val_expression", register, offset).
    """
    base: str
    offset: int
    vectors: int = 0
    stored: int = None
    saved: dict = dataclasses.field(default_factory=dict)

    @property
    def cfa(self):
        return self.base, self.offset, self.vectors, self.stored

    @property
    def is_expression(self):
        return self.vectors or self.stored is not None


def leb128(number):
    """Signed. VLENB, the one unsigned operand, has the same bytes."""
    low, rest = number & 0x7f, number >> 7
    if rest == (-1 if low & 0x40 else 0):
        return [low]
    return [low | 0x80] + leb128(rest)


def escape(opening, expression):
    values = opening + [len(expression)] + expression
    return ".cfi_escape " + ", ".join(map(hex, values))


def cfa_directive(old, new, columns):
    if new.is_expression:
        steps = [DW_OP_breg0 + columns[new.base], *leb128(new.stored or 0)]
        if new.stored is not None:
            steps += [DW_OP_deref]
        steps += [DW_OP_consts, *leb128(new.offset), DW_OP_plus]
        if new.vectors:
            steps += [DW_OP_consts, *leb128(new.vectors),
                      DW_OP_bregx, *leb128(VLENB), 0, DW_OP_mul, DW_OP_plus]
        return escape([DW_CFA_def_cfa_expression], steps)
    if not old.is_expression and old.base == new.base:
        return f".cfi_def_cfa_offset {new.offset}"
    if not old.is_expression and old.offset == new.offset:
        return f".cfi_def_cfa_register {new.base}"
    return f".cfi_def_cfa {new.base}, {new.offset}"


def register_directive(register, rule, columns):
    kind, *operands = rule
    if kind in DW_CFA:
        base, offset = operands
        return escape([DW_CFA[kind], columns[register]],
                      [DW_OP_breg0 + columns[base], *leb128(offset)])
    return f".cfi_{kind} " + ", ".join(map(str, [register, *operands]))


def directives(old, new, first, columns):
    """Yields what turns the rules `old` into `new`.

    The assembler may move a routine's `first` rules into the CIE, and then
    .cfi_restore would bring them back.
    """
    if old.cfa != new.cfa:
        yield cfa_directive(old, new, columns)
    for register, rule in new.saved.items():
        if old.saved.get(register) != rule:
            yield register_directive(register, rule, columns)
    for register in old.saved:
        if register not in new.saved:
            kind = "same_value" if register in first.saved else "restore"
            yield f".cfi_{kind} {register}"
