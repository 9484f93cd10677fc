"""Generates programs, and checks the truth and the unwinders on them.

docs/generator.md describes it. The status is 1 if any check failed.
"""
import argparse
import collections
import json
import multiprocessing
import pathlib
import sys
import tempfile
import textwrap

from .batch import FRAMEWALK, ISAS, ZCMT_PROGRAMS, Batch
from .check import Results, check
from .program import SHAPES, ZCMP_SHAPES

# Many more would have more kinds of frame than one table holds.
BATCH_PROGRAMS = 50


def shape_list(text):
    shapes = text.split(",")
    for shape in shapes:
        if shape not in sum(SHAPES.values(), ZCMP_SHAPES):
            raise argparse.ArgumentTypeError(f"no shape is named {shape}")
    return shapes


def seed_list(text):
    return [int(word) for word in text.split(",")]


def parse_options():
    parser = argparse.ArgumentParser("python3 -m tests.generator",
                                     description=__doc__)
    add = parser.add_argument
    add("--arch", choices=ISAS, help="default: both")
    add("--seed", type=seed_list, default=[0], metavar="SEEDS",
        help="the first program's, or several between commas; default: 0")
    add("--count", type=int, default=1, help="programs from each seed")
    add("--only", type=shape_list, metavar="SHAPES", help="use only these")
    add("--without", type=shape_list, metavar="SHAPES", help="leave these out")
    add("--zcmp", action="store_true", help="add Zcmp and Zcmt; needs QEMU 10")
    add("--truth", type=int, default=1, metavar="N",
        help="check the truth and cfi in every Nth task; default: 1")
    add("--libgcc", type=int, default=1, metavar="N",
        help="check libgcc and the truth in every Nth task; default: 1")
    add("--keep", type=pathlib.Path, metavar="FOLDER",
        help="leave the sources, ELF files and steps here")
    add("--jobs", type=int, default=1)
    add("--json", action="store_true", help="print the counts as JSON")
    add("--framewalk", default=FRAMEWALK, metavar="PROGRAM")
    add("--qemu", metavar="PROGRAM")
    options = parser.parse_args()
    if options.zcmp and options.arch == "s390x":
        parser.error("--zcmp is for riscv64")
    return options


def allowed_shapes(options, arch):
    return [shape for shape in SHAPES[arch] + ZCMP_SHAPES * options.zcmp
            if shape in (options.only or [shape])
            and shape not in (options.without or [])]


def check_batch(options, arch, number, seeds):
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or pathlib.Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        batch = Batch(ISAS[arch], seeds, allowed_shapes(options, arch), folder,
                      options.framewalk)
        with_libgcc = (number + 1) % options.libgcc == 0
        with_truth = (number + 1) % options.truth == 0 or with_libgcc
        return check(batch, with_truth, with_libgcc, options.qemu)


def check_all(options, arch):
    seeds = sorted({first + number for first in options.seed
                    for number in range(options.count)})
    size = ZCMT_PROGRAMS if options.zcmp else BATCH_PROGRAMS
    results = Results()
    results.counts["programs"] = len(seeds)
    with multiprocessing.Pool(options.jobs) as pool:
        for part in pool.starmap(check_batch, [
                (options, arch, at // size, seeds[at:at + size])
                for at in range(0, len(seeds), size)], chunksize=1):
            results.merge(part)
    return results


def command_for(options, arch, seed):
    words = [f"python3 -m tests.generator --arch {arch} --seed {seed}"]
    for name in "only", "without":
        if shapes := getattr(options, name):
            words.append(f"--{name} {','.join(shapes)}")
    if options.qemu:
        words.append(f"--qemu {options.qemu}")
    return " ".join(words + ["--zcmp"] * options.zcmp + ["--keep build/gen"])


def print_failures(options, arch, results):
    """Each kind of failure once, in the shortest program that has it."""
    kinds = collections.defaultdict(list)
    for failure in results.failures.values():
        kinds[failure.what].append(failure)
    for what, failures in sorted(kinds.items()):
        shortest = min(failures, key=lambda failure: failure.length)
        print(f"{arch}, {what}: {len(failures)} programs, such as seed "
              f"{shortest.seed}", textwrap.indent(shortest.detail, "  "),
              "  " + command_for(options, arch, shortest.seed),
              sep="\n", file=sys.stderr)


def main():
    options = parse_options()
    arch = "riscv64" if options.zcmp else options.arch
    summary, failed = {}, False
    for arch in [arch] if arch else ISAS:
        results = check_all(options, arch)
        print_failures(options, arch, results)
        failed |= bool(results.failures)
        summary[arch] = {
            "counts": results.counts, "shapes": results.shapes,
            "unused": [shape for shape in allowed_shapes(options, arch)
                       if not results.shapes[shape]]}
        if not options.json:
            print(f"{arch}:")
            for name, count in sorted(results.counts.items()):
                print(f"  {name:<30}{count:>12,}")
    if options.json:
        print(json.dumps(summary))
    return failed


sys.exit(main())
