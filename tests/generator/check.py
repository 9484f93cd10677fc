"""Runs a batch, and checks the walkers, the truth and the generator's CFI.

The walkers are judged against the truth, by `verify`. To compare the truth with
the constructed chains, every step is logged, which takes half as long again. To
compare libgcc with those takes several times as long.
"""
import collections
import json
import typing

from .batch import MARKERS, execute
from .chains import constructed_steps

TIMEOUT = 300
# A site is judged by its example, and by default only 256 have one.
SITES = 2000


class Failure(typing.NamedTuple):
    what: str
    seed: int
    length: int  # the program's instructions, to show the shortest
    detail: str


class Results:
    """Steps: `counts` by run, walker and outcome, and `shapes` by shape."""

    def __init__(self):
        self.counts = collections.Counter()
        self.shapes = collections.Counter()
        self.failures = {}  # the first of each kind in each program

    def merge(self, other):
        self.counts.update(other.counts)
        self.shapes.update(other.shapes)
        self.failures.update(other.failures)


def numbers(chain):
    return tuple(int(entry, 16) for entry in chain)


class Check:
    def __init__(self, batch, qemu=None):
        self.batch, self.results = batch, Results()
        self.machine = [*batch.machine_options(), "--timeout", TIMEOUT,
                        *(["--qemu", qemu] if qemu else [])]
        self.chains = set()
        self.has_failed_run = False
        self.lengths = collections.Counter(
            program for program, _ in batch.instructions)

    def owners(self, chain):
        """(program, Instruction) for each entry, or None outside the generated
        code. A call lies before its return address.
        """
        return [self.batch.at(entry - (depth > 0))[:2]
                if self.batch.holds(entry - (depth > 0)) else None
                for depth, entry in enumerate(chain)]

    def describe(self, chain):
        return " ".join(f"{owner[1].routine}@{entry:x}" if owner else hex(entry)
                        for entry, owner in zip(chain, self.owners(chain)))

    def fail(self, what, note, right, found=()):
        """Blames the last frame that was found right."""
        owners = self.owners(right)
        agreed = sum(right[:depth + 1] == found[:depth + 1]
                     for depth in range(len(right)))
        blamed = [owner for owner in owners[agreed and agreed - 1::-1] + owners
                  if owner and owner[0] in self.batch.programs]
        # A failure outside the programs goes to the first of them.
        self.record(what, note, right, found,
                    (blamed or self.batch.instructions)[0])

    def record(self, what, note, right, found, blamed):
        program, instruction = blamed
        if found:
            what += f", in {instruction.shape}"
            note += f", {instruction.routine}: {instruction.text}"
        self.results.failures.setdefault((what, program.seed), Failure(
            what, program.seed, self.lengths[program],
            f"{note}\nright: {self.describe(right)}\n"
            f"found: {self.describe(found)}"))

    def verify(self, name, with_truth):
        batch, counts = self.batch, self.results.counts
        elf = batch.stripped if name == "stripped" else batch.elf
        path = elf.with_suffix(f".{name}.jsonl")
        walkers = "exact,code" + ",cfi" * (with_truth and name == "symbols")
        done = execute(batch.framewalk, "verify", "--json", elf,
                       "--walker", walkers, "--sites", SITES, *self.machine,
                       *(["--steps", path] if with_truth else []), check=False)
        run = json.loads(done.stdout)["runs"][0] if done.stdout else {}
        if done.returncode or run["status"]:
            self.fail(f"{name}: the run failed", done.stderr.strip(), ())
            self.has_failed_run = True
        if not run.get("walkers"):
            return
        for lost in run.get("lost_track", []):
            self.fail(f"{name}: the truth lost track",
                      f"step {lost['step']}, {lost['cause']}",
                      numbers([lost["from"]]))
        counts[f"{name} steps"] += run["steps"]
        counts[f"{name} unjudged"] += run["unjudged"]
        if with_truth and not self.check_truth(name, path):
            # The walkers' verdicts then mean nothing.
            return
        for walker in run["walkers"]:
            counts[f"{name} {walker['name']} exact"] += walker["exact"]
            if walker["crashed_unjudged"]:
                self.fail(f"{name}: {walker['name']} crashed", "unjudged", ())
            for site in walker["sites"]:
                self.judge_site(name, walker["name"], site)

    def has_right_cfi(self, pc):
        program, instruction, _ = self.batch.at(pc)
        return instruction.described and not program.lacks_cfi

    def judge_site(self, name, walker, site):
        """Wherever the CFI gives the chain, a walker that has it must be right.
        Elsewhere it may stop. Only `cfi` may believe CFI that is wrong.
        """
        pc = int(site["pc"], 16)
        described = not self.batch.holds(pc) or self.has_right_cfi(pc)
        if site["crashed"]:
            outcome, count = "crashed", site["crashed"]
        elif site["silent"] and (described or walker != "cfi"):
            outcome, count = "silent", site["silent"]
        elif described and walker != "code":
            outcome, count = "inexact", site["count"]
        else:
            return
        self.results.counts[f"{name} {walker} {outcome}"] += count
        self.fail(f"{name}: {walker} is {outcome}",
                  f"step {site.get('step', site['first'])}, {site.get('stop')}",
                  numbers(site.get("truth", [site["pc"]])),
                  numbers(site.get("chain", [])))

    def check_truth(self, name, path):
        """Whether it is right. One mistake spoils many steps, so a failure is
        reported only at the first, and blames the instruction before that.
        """
        with open(path) as lines:
            truths, unjudged = zip(*[
                (numbers(line["truth"]), line.get("unjudged"))
                for line in map(json.loads, lines)])
        counts, previous, was = collections.Counter(), None, "right"
        for step in constructed_steps(self.batch, truths):
            if name == "symbols":
                self.results.shapes[step.instruction.shape] += 1
                self.chains.add(step.chain)
            truth = truths[step.number]
            if not unjudged[step.number]:
                outcome = "right" if truth == step.chain else "wrong"
            else:
                outcome = "absent" if step.instruction.described else "unjudged"
            counts[outcome] += 1
            if outcome in ("wrong", "absent") and was != outcome and (
                    counts["wrong"] <= (outcome == "wrong")):
                self.record(f"{name}: the truth is {outcome}",
                            f"step {step.number}", step.chain, truth,
                            (previous.program, previous.instruction))
            previous, was = step, outcome
        self.results.counts.update({f"{name} truth {outcome}": count
                                    for outcome, count in counts.items()})
        return not counts["wrong"]

    def probe(self):
        """Checks libgcc's chain, and the callee-saved registers that it finds,
        at each step that check_truth() has seen.
        """
        batch, counts = self.batch, self.results.counts
        done = execute(batch.framewalk, "run", *self.machine, batch.elf,
                       "--", "probe", check=False)
        if done.returncode:
            self.fail("libgcc's run failed", done.stderr.strip(), ())
            return
        by_pc = {chain[0]: chain for chain in self.chains
                 if batch.holds(chain[0])}
        for line in done.stdout.splitlines():
            chain, saved = (numbers(part.split()) for part in line.split("/"))
            if chain[0] not in by_pc:
                continue
            if batch.at(chain[0])[0] in batch.programs and (
                    self.has_right_cfi(chain[0])):
                counts["libgcc checked"] += 1
                # A coroutine's chain does not reach run_programs.
                markers = [0] * len(saved) if batch.holds(chain[-1] - 1) else (
                    MARKERS)
                if chain not in self.chains or list(saved) != markers:
                    counts["libgcc wrong"] += 1
                    self.fail("libgcc disagrees", line, by_pc[chain[0]], chain)


def check(batch, with_truth, with_libgcc, qemu=None):
    checker = Check(batch, qemu)
    for name in "symbols", "stripped":
        checker.verify(name, with_truth)
    # libgcc is built with instructions whose encodings Zcmp takes over.
    if with_libgcc and not checker.has_failed_run and not batch.has_zcmp:
        checker.probe()
    return checker.results
