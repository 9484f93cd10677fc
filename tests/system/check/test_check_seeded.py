"""How many changes to right CFI `check` finds: see docs/check.md."""
import collections
import itertools
import random

import pytest

from support import corpus, manual
from support.crosscheck import run_rules
from support.harness import TASKS, binutil, framewalk, one_run
from support.mutants import labelled, mutate

WRONG = 500


class Duktape:
    """GCC's assembly for it, and programs that are built from such text."""

    def __init__(self, arch, folder):
        self.arch, self.folder = arch, folder
        self.script = (TASKS / "corpus/script.js").read_text()
        self.build(f"{corpus.DUKTAPE}/duktape.c", "-save-temps=cwd")
        [saved] = [path for path in folder.glob("*.s")
                   if "duk_js_execute_bytecode" in path.read_text()]
        self.lines = saved.read_text().splitlines()

    def build(self, source, flags=""):
        framewalk("build", "--arch", self.arch, "-O2", source,
                  TASKS / "corpus/duktape_main.c", "--cflags",
                  f"-I{corpus.DUKTAPE} -w -g0 {flags}", "-o", "task.elf",
                  cwd=self.folder)
        return self.folder / "task.elf"

    def judge(self, text):
        """The program, what ran, and the functions that a run and that `check`
        find wrong.
        """
        (self.folder / "changed.s").write_text(text)
        elf = self.build("changed.s")
        ran, failed = run_rules(elf, input=self.script)
        findings = one_run("check", elf, status=None)["findings"]
        return elf, ran, {site["function"] for site in failed.values()}, {
            finding["function"] for finding in findings if finding["register"]}


def directives_that_run(duktape):
    """Their line numbers, and the functions in which GCC's own CFI is wrong."""
    elf, ran, failed, found = duktape.judge(labelled(duktape.lines))
    symbols = map(str.split, binutil(duktape.arch, "nm", elf).splitlines())
    return {int(name.removeprefix("directive_"))
            for address, *_, name in symbols
            if name.startswith("directive_") and int(address, 16) in ran
            }, failed | found


@pytest.mark.full
@pytest.mark.parametrize("arch", [
    pytest.param("riscv64", marks=pytest.mark.long), "s390x"])
def test_seeded_changes(arch, tmp_path):
    """Only the run says which changes have made a rule wrong."""
    duktape = Duktape(arch, tmp_path)
    allowed, faulty = directives_that_run(duktape)
    counts = collections.Counter()
    for seed in itertools.count():
        choose = random.Random(seed)
        text, functions = mutate(arch, duktape.lines, allowed, choose)
        _, _, failed, found = duktape.judge(text)
        assert found <= faulty.union(functions)
        for name in choose.sample(functions, len(functions)):
            if counts["Wrong"] < WRONG and name not in faulty:
                counts.update({
                    "Changes": 1, "Found": name in found,
                    "Wrong": name in failed,
                    "Wrong and found": name in failed and name in found})
        if counts["Wrong"] == WRONG:
            break
    assert counts["Wrong and found"] >= 0.98 * WRONG
    [row] = [row for row in manual.table("docs/check.md", "Changes")
             if row["ISA"] == arch]
    if manual.has_the_manuals_tools():
        assert {key: int(row[key].replace(",", "")) for key in counts} == counts
