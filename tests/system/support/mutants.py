"""Single changes to the CFI directives of a compiler's assembly output."""
import re

from support.harness import binutil

# The callee-saved registers, by DWARF's numbers.
SAVED = {"riscv64": [8, 9, *range(18, 28)], "s390x": list(range(6, 14))}


def changes(arch, lines, at, random):
    """Yields (kind, new lines) for lines[at:at + 2]."""
    name, *operands = re.findall(r"[-.\w]+", lines[at])
    numbers = [int(word) for word in operands]
    after = lines[at + 1]

    def rewritten(*new):
        return [f"\t{name} {', '.join(map(str, new))}", after]

    step = 8 * random.choice([-2, -1, 1, 2])
    if name in (".cfi_def_cfa", ".cfi_def_cfa_offset", ".cfi_offset"):
        yield "offset", rewritten(*numbers[:-1], abs(numbers[-1] + step) or 24
                                  if "cfa" in name else numbers[-1] + step)
    if name in (".cfi_def_cfa", ".cfi_def_cfa_register", ".cfi_offset",
                ".cfi_register"):
        other = random.choice([n for n in SAVED[arch] if n != numbers[0]])
        yield "register", rewritten(other, *numbers[1:])
    yield "dropped", ["", after]
    if "def_cfa" in name and re.match(r"\t[a-z]", after):
        yield "late", [after, lines[at]]


def may_stay_right(arch, kind, directive, body):
    """Whether the change only takes away a rule that s390x code can do without.

    A slot in the caller's save area keeps its value after the reload. stmg also
    stores registers that the function never changes. With no rule, r15 is
    found from the CFA.
    """
    name, *operands = re.findall(r"[-.\w]+", directive)
    if arch != "s390x" or kind != "dropped":
        return False
    if name == ".cfi_restore":
        return int(operands[0]) < 16
    uses = [line for line in body
            if not re.match(r"\t(stmg|lmg|ldgr|lgdr|br)\t", line)]
    return name in (".cfi_offset", ".cfi_register") and (
        operands[0] == "15" or int(operands[0]) < 15
        and not re.search(rf"%r{operands[0]}\b", "\n".join(uses)))


def mutate(arch, text, random):
    """Changes one directive in each function. Returns the new text, and for
    each function whether its CFI may have stayed right.
    """
    lines, made = text.splitlines(), {}
    for end, line in enumerate(lines):
        if label := re.match(r"([^.\s][\w.]*):", line):
            function, start, places = label[1], end, []
        elif re.match(r"\t.cfi_(def_cfa|offset|register|restore)", line):
            places.append(end)
        elif line == "\t.cfi_endproc" and places:
            at = random.choice(places)
            kind, new = random.choice(list(changes(arch, lines, at, random)))
            made[function] = may_stay_right(arch, kind, lines[at],
                                            lines[start:end])
            lines[at:at + 2] = new
    return "\n".join(lines) + "\n", made


def assemble(arch, text, path):
    source = path.with_suffix(".S")
    source.write_text(text)
    binutil(arch, "gcc", "-c", source, "-o", path)
    return path
