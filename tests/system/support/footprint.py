"""The code and the stack that a part of libfwalk needs."""
import collections
import re

from support.harness import binutil

# How far the canonical frame address is above sp, when a function is entered.
CFA_AT_ENTRY = {"riscv64": 0, "s390x": 160}
CALLS = {"jal", "jalr", "brasl"}


def link(arch, directory, *arguments):
    """Links the archive's members into one object, and gives its sizes."""
    output = directory / "library.o"
    binutil(arch, "ld", "-r", *arguments, "-o", output)
    sections = re.findall(r"^(\.\S+) +(\d+)",
                          binutil(arch, "size", "-A", output), re.MULTILINE)

    def size(pattern):
        return sum(int(count) for name, count in sections
                   if re.match(pattern, name))

    return output, size


def frame_sizes(arch, elf):
    """The most that each function lowers sp, by its address, from its CFI."""
    sizes = {}
    for record in binutil(arch, "readelf", "-wf", elf).split("\n\n"):
        if start := re.search(r" FDE .* pc=(\w+)\.\.", record):
            offsets = re.findall(r"DW_CFA_def_cfa.* (\d+)$", record, re.M)
            sizes[int(start[1], 16)] = max(
                [CFA_AT_ENTRY[arch], *map(int, offsets)]) - CFA_AT_ENTRY[arch]
    return sizes


def stack_needed(arch, directory, archive, roots, calls):
    """The deepest that each of `roots` can take the stack, by any path.

    `calls` lists what some functions call through a pointer. No other such call
    is counted, so nor is the caller's own read callback.
    """
    elf = directory / "library.elf"
    binutil(arch, "ld", "-e", roots[0], *(f"-u{name}" for name in roots),
            archive, "-o", elf)
    frames = frame_sizes(arch, elf)
    addresses, callees = {}, collections.defaultdict(set)
    for line in binutil(arch, "objdump", "-d", "--no-show-raw-insn",
                        elf).splitlines():
        label = re.fullmatch(r"(\w+) <(.*)>:", line)
        jump = re.search(r":\t(j\w*|brasl)\t.*?(\w+) <.*>$", line)
        if label and int(label[1], 16) in frames:
            function = addresses[label[2]] = int(label[1], 16)
        elif jump and int(jump[2], 16) in frames:
            callees[function].add((int(jump[2], 16), jump[1] in CALLS))
    for name in calls.keys() & addresses.keys():
        callees[addresses[name]] |= {(addresses[callee], True)
                                     for callee in calls[name]}

    def deepest(function, path):
        """A tail call gives up its caller's frame. A cycle is followed once."""
        return max([frames[function]] + [
            frames[function] * is_call + deepest(callee, path + [function])
            for callee, is_call in callees[function] if callee not in path])

    return {name: deepest(addresses[name], []) for name in roots}
