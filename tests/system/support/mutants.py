"""Changes to the CFI directives of assembly text."""
import re

from support.harness import binutil

# The callee-saved registers, by DWARF's numbers.
SAVED = {"riscv64": [8, 9, *range(18, 28)], "s390x": list(range(6, 14))}
STEPS = [-16, -8, 8, 16]
CHANGEABLE = re.compile(r"\t\.cfi_(def_cfa|offset|val_offset|register|restore)")
WITH_OFFSET = re.compile(r"(\t\.cfi_(?:\w*offset|def_cfa)\b.*?)(-?\d+)")
WITH_REGISTER = re.compile(
    r"(\t\.cfi_(?:def_cfa|def_cfa_register|offset|register) )(\d+)(.*)")


def shifted(line, random):
    """The directive with another offset; or None, if it has none."""
    parts = WITH_OFFSET.fullmatch(line)
    return parts and f"{parts[1]}{int(parts[2]) + random.choice(STEPS)}"


def changes(arch, before, line, after, random):
    """Yields ways to rewrite these three lines, of which the second is a
    directive: dropped, moved by an instruction, or with another operand.
    """
    yield [before, "", after]
    if re.match(r"\t[a-z]", after):
        yield [before, after, line]
    if re.match(r"\t[a-z]", before):
        yield [line, before, after]
    if other := shifted(line, random):
        yield [before, other, after]
    if parts := WITH_REGISTER.fullmatch(line):
        other = random.choice([n for n in SAVED[arch] if n != int(parts[2])])
        yield [before, f"{parts[1]}{other}{parts[3]}", after]


def labelled(lines):
    """The text, with the symbol directive_N at each line N that can change."""
    return "".join(f"directive_{number}:" * bool(CHANGEABLE.match(line))
                   + f"{line}\n" for number, line in enumerate(lines))


def mutate(arch, lines, allowed, random):
    """Changes one directive in each function that has one of the `allowed`
    lines. Returns the new text, and the names of those functions.
    """
    lines, functions = list(lines), []
    for number, line in enumerate(lines):
        if label := re.match(r"([^.\s][\w.]*):", line):
            function, places = label[1], []
        elif number in allowed:
            places.append(number)
        elif line == "\t.cfi_endproc" and places:
            at = random.choice(places)
            lines[at - 1:at + 2] = random.choice(list(changes(
                arch, *lines[at - 1:at + 2], random)))
            functions.append(function)
    return "\n".join(lines) + "\n", functions


def damaged(lines, random):
    """Yields the lines, with one directive in 20 dropped or shifted."""
    for line in lines:
        if not CHANGEABLE.match(line) or random.random() > 0.05:
            yield line
        elif random.random() < 0.5:
            yield shifted(line, random) or ""


def assemble(arch, text, path):
    source = path.with_suffix(".S")
    source.write_text(text)
    binutil(arch, "gcc", "-c", source, "-o", path)
    return path
