"""Holds `check` and `verify --registers` against each other on one program."""
import bisect
import collections
import tempfile

from support.harness import json_lines, one_run

AGREED = {"false": [], "missed": []}


def addresses(item):
    return range(int(item["pc"], 16), int(item["end"], 16), 2)


def wrong_rules(report):
    """The findings of a run of `check`, by (pc, register)."""
    return {(pc, finding["register"]): finding for finding in report["findings"]
            if finding["register"] for pc in addresses(finding)}


def is_undecided(report, pc):
    ranges = report["undecided_code"]
    at = bisect.bisect(ranges, pc, key=lambda each: int(each["pc"], 16))
    return at and pc in addresses(ranges[at - 1])


def run_rules(elf, *arguments, **options):
    """The set of instructions that ran, and the failures by (pc, register)."""
    with tempfile.TemporaryDirectory() as folder:
        steps = f"{folder}/steps"
        run = one_run("verify", elf, "--registers", "--visits", 2,
                      "--walker", "frame", "--max-stack", 2, "--steps", steps,
                      *arguments, **options)
        ran = {int(step["truth"][0], 16) for step in json_lines(steps)
               if not step.get("unjudged")}
    return ran, {(int(site["pc"], 16), site["register"]): site
                 for site in run["registers"]["sites"]
                 if site["module"] != "[vdso]"}


def crosscheck(elf, *arguments, **options):
    """Returns counts, and lists of what disagrees: `false` findings, which ran
    and did not fail, and failures that `check` has `missed`.
    """
    report = one_run("check", elf, status=None)
    ran, failed = run_rules(elf, *arguments, **options)
    found = {rule: finding for rule, finding in wrong_rules(report).items()
             if rule[0] in ran}
    # After a wrong CFA, `check` judges no other rule.
    others = [(pc, name) for pc, name in sorted(failed.keys() - found.keys())
              if (pc, "cfa") not in found]
    missed = [rule for rule in others if not is_undecided(report, rule[0])]
    counts = collections.Counter(
        ran=len(ran), confirmed=len(found.keys() & failed.keys()),
        undecided=len(others) - len(missed),
        ran_undecided=sum(bool(is_undecided(report, pc)) for pc in ran))
    return counts, {
        "false": [(hex(pc), name, found[pc, name])
                  for pc, name in sorted(found.keys() - failed.keys())],
        "missed": [(hex(pc), name) for pc, name in missed]}
