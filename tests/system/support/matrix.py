"""The compilers and options with which `exact` is tested."""
import collections
import itertools
import re

from support.accuracy import WITHOUT_LINKS
from support.harness import ARCHES, binutil

# `sign` matches the disassembly of a large program that has the feature.
Feature = collections.namedtuple("Feature", "flags sign cpu",
                                 defaults=["", None])
LLD = "-fuse-ld=lld"
FEATURES = {
    "millicode": Feature("-msave-restore", "<__riscv_save_"),
    "outliner": Feature("-mllvm -enable-machine-outliner=always",
                        "<OUTLINED_FUNCTION_"),
    "lto": Feature("-flto"),
    "icf": Feature(f"-ffunction-sections {LLD} -Wl,--icf=all"),
    "cold": Feature("-freorder-blocks-and-partition"),
    # s390x's short branches reach only a cold part beside its function.
    "sections": Feature("-ffunction-sections"),
    "rvv": Feature("-march=rv64gcv", r"\tvset",
                   "rv64,v=true,vlen=256,vext_spec=v1.0"),
    "z15": Feature("-march=z15", r"\tvst\t", "max"),
    "thunks": Feature("-mindirect-branch=thunk -mfunction-return=thunk",
                      "<__s390_indirect_jump"),
    "inline_thunks": Feature("-mindirect-branch-jump=thunk-inline "
                             "-mindirect-branch-call=thunk", r"\texrl\t"),
}


class Cell:
    """Its name is "ARCH CC LEVEL FEATURE...". Unless one word is "bare", it has
    `links`: frame pointers or the backchain.
    """

    def __init__(self, name):
        self.arch, self.cc, self.level, *self.words = name.split()
        self.links = "bare" not in self.words
        self.features = [FEATURES[word] for word in self.words
                         if word != "bare"]

    def __str__(self):
        return "-".join([self.arch, self.cc + self.level, *self.words])

    def options(self, *cflags):
        flags = [*cflags, *(feature.flags for feature in self.features)]
        if not self.links:
            flags.append(WITHOUT_LINKS[self.arch])
        if "lto" in self.words and self.cc != "gcc":
            flags.append(LLD)
        return ["--cc", self.cc, self.level, "--cflags", " ".join(flags)]

    def machine(self):
        return [word for feature in self.features if feature.cpu
                for word in ("--cpu", feature.cpu)]

    def assert_features(self, elf):
        listing = binutil(self.arch, "objdump", "-d", elf)
        for feature in self.features:
            assert re.search(feature.sign, listing), feature.flags


MATRIX = [Cell(" ".join(words)) for words in itertools.product(
    ARCHES, ["gcc", "clang-19"], ["-O0", "-O2", "-O3", "-Os"], ["", "bare"])]

# Options that change what code does to its stack. A cell combines several,
# since a large program is slow to build and to step. The hardest come first.
WIDE_MATRIX = [Cell(name) for name in [
    "riscv64 clang-22 -Oz bare millicode outliner icf",
    "s390x gcc -O2 bare thunks",
    "riscv64 clang-22 -O3 bare rvv lto",
    "s390x clang-22 -Oz bare lto icf",
    "riscv64 gcc -Os bare millicode lto",
    "s390x gcc -O3 z15 lto inline_thunks",
    "riscv64 clang-22 -O2 outliner",
    "s390x clang-22 -O3 z15",
    "riscv64 clang-22 -Oz bare outliner lto icf",
    "s390x gcc -Oz thunks lto",
    "riscv64 clang-19 -Oz bare millicode outliner",
    "s390x clang-22 -O2 bare icf",
    "riscv64 clang-22 -Os rvv millicode",
    "s390x gcc -O2 bare z15 cold sections",
    "riscv64 gcc -O3 lto cold",
    "s390x clang-22 -O0",
]]
