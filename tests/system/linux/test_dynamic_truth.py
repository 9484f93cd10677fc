"""The truth of a dynamic program, against one rebuilt with objdump.

The two loaders see other auxiliary vectors and files, so they take other paths.
The two runs are compared step by step from main() to the end, which takes in
lazy binding. Before that, the truth is rebuilt from our own run's instructions.
"""
import json
import re
import struct

import pytest

from support import oracle
from support.glibc import sysroot
from support.harness import binutil, framewalk, json_lines


def address_of(arch, name, *arguments):
    return int(re.search(rf"^(\w+) T {name}\b", binutil(arch, "nm", *arguments),
                         re.M)[1], 16)


class Files:
    """The program, libc and the loader."""

    def __init__(self, arch, elf):
        [loader] = (sysroot(arch) / "lib").glob("ld*.so.1")
        libc = sysroot(arch) / "lib" / "libc.so.6"
        self.arch = arch
        self.order = "<" if arch == "riscv64" else ">"
        self.paths = elf, libc, loader
        self.code = [oracle.disassemble(arch, path) for path in self.paths]
        self.known = [address_of(arch, "main", elf),
                      address_of(arch, "abort", "-D", libc),
                      *struct.unpack_from(f"{self.order}Q", loader.read_bytes(),
                                          24)]

    def instruction(self, offset, file):
        """After data among stripped code, objdump may be out of step."""
        if offset not in self.code[file]:
            self.code[file].update(oracle.disassemble(
                self.arch, self.paths[file], f"--start-address={offset}",
                f"--stop-address={offset + 256}"))
        return self.code[file][offset]

    def rebuild(self, output, pcs):
        """The chains, and those from main() on as (offset, file)."""
        seen = *struct.unpack(f"{self.order}2Q", output), pcs[0]
        biases = [address - known for address, known in zip(seen, self.known)]

        def place(address):
            return min((address - bias, file)
                       for file, bias in enumerate(biases) if address >= bias)

        code = {pc: self.instruction(*place(pc)) for pc in sorted(set(pcs))}
        chains = list(oracle.truths(self.arch, code, pcs))
        return chains, [[place(address) for address in chain]
                        for chain in chains[pcs.index(seen[0]):]]


def without_repeats(items):
    """Each side counts s390x's EXECUTE of some instructions as two."""
    return [now for before, now in zip([None] + items, items) if now != before]


@pytest.mark.full
def test_it_agrees_at_every_step(arch, dynamic, tmp_path):
    elf, log = dynamic(arch, "traced.c"), tmp_path / "log"
    files = Files(arch, elf)
    done = framewalk("verify", "--json", "--walker", "frame", "--steps", log,
                     elf, text=False)
    truths = [[int(address, 16) for address in step["truth"]]
              for step in json_lines(log)]
    assert len(truths) == json.loads(done.stdout)["runs"][0]["steps"] > 50_000
    chains, ours = files.rebuild(done.stderr[:16], [t[0] for t in truths])
    assert [n for n, chain in enumerate(chains) if chain != truths[n]][:9] == []

    output = oracle.run_to_log(arch, "exec", log, "-L", sysroot(arch), elf)
    _, theirs = files.rebuild(output, [
        int(pc, 16) for pc in oracle.TRACE.findall(log.read_text())])
    ours, theirs = without_repeats(ours), without_repeats(theirs)
    assert [pair for pair in zip(ours, theirs) if pair[0] != pair[1]][:1] == []
    assert len(ours) == len(theirs)
    assert {chain[0][1] for chain in ours} == {0, 1, 2}
