"""What the tests of signal frames and of coroutines share."""
import itertools

from support.accuracy import Trace
from support.harness import BUILD, Symbols, walkers

# The first is for a handler without SA_SIGINFO.
TRAMPOLINES = {"riscv64": ["__vdso_rt_sigreturn"],
               "s390x": ["__kernel_sigreturn", "__kernel_rt_sigreturn"]}


class Stacks(Trace):
    """A Trace that knows the vDSO, and in which `exact` was always right."""

    def __init__(self, arch, elf, directory, *arguments, claimed=True):
        super().__init__(arch, elf, directory, *arguments)
        self.symbols.ranges += Symbols(arch, BUILD / arch / "vdso.elf").ranges
        self.trampoline = {address for name in TRAMPOLINES[arch]
                           for address in self.symbols.range(name)}
        for step in self.steps:
            assert step.chains["exact"] == step.truth, self.names(step.truth)
        results = walkers(self.run)
        assert not any(walker["crashed"] for walker in results.values())
        if claimed:
            assert results["exact"]["claimed"] == len(self.steps)

    def names(self, chain):
        """What follows the trampoline is a pc, not a return address."""
        return ["signal" if entry in self.trampoline else
                self.symbols.name(entry - (index > 0 and chain[index - 1]
                                           not in self.trampoline))
                for index, entry in enumerate(chain)]

    def visits(self, function):
        """The truths in a function, by name, with repeats left out."""
        return [" ".join(names) for names, _ in itertools.groupby(
            self.names(step.truth) for step in self.within(function))]

    def at(self, function, pattern, visit=0):
        """The step at the function's last instruction that matches."""
        address = self.find(function, pattern)[-1]
        return self.within(function, address, address)[visit]
