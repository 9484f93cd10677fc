"""Runs that skip steps, against the run of all steps."""
import collections
import functools
import itertools
import json
import os
import re

from support.harness import framewalk

PERIOD = 53


class Run:
    """`run` is its JSON, `output` the task's, and `lines` those of --steps."""

    def __init__(self, folder, *arguments, stdin=os.devnull, positions=True):
        path = folder / "steps"
        with open(stdin) as given:
            done = framewalk("verify", "--json", "--walker", "frame,exact",
                             "--steps", path, *arguments, input=given.read(),
                             timeout=1800)
        [self.run] = json.loads(done.stdout)["runs"]
        self.output = re.sub(r"framewalk: .*: this run is long: .*\n", "",
                             done.stderr)
        text = path.read_text()
        self.texts = (text if positions else re.sub(
            r'("position": ?)"\w+"', r"\1null", text)).splitlines()

    @functools.cached_property
    def lines(self):
        return list(map(json.loads, self.texts))


def is_entry(before, line):
    """Whether a call instruction has led from one step of a thread to this."""
    return (before is not None and "unjudged" not in before
            and line["truth"][2:] == before["truth"][1:]
            and len(line["truth"]) > 1
            and int(line["truth"][1], 16) - int(before["truth"][0], 16)
            in (2, 4, 6))


def check_visits(full, part, visits):
    """It has each first visit and first call, and nothing else but entries."""
    given = {line["step"] for line in part.lines}
    counts = collections.Counter()
    extra = collections.Counter()
    for before, line in itertools.pairwise(
            itertools.chain([None], map(json.loads, full.texts))):
        if "unjudged" in line:
            continue
        keys = [line["truth"][0]]
        if is_entry(before, line):
            keys.append(("call", line["truth"][1]))
        counts.update(keys)
        if any(counts[key] <= visits for key in keys):
            assert line["step"] in given, line
        elif line["step"] in given:
            # A call by hand, or an entry just after a switch of threads.
            extra[line["truth"][1]] += 1
    assert max(extra.values(), default=0) <= visits
    assert part.run["instructions"] == full.run["instructions"]


def check_same_steps(full, part):
    """Each step has the full run's number, truth, position and verdicts."""
    assert [(text, full.texts[line["step"]])
            for text, line in zip(part.texts, part.lines)
            if text != full.texts[line["step"]]][:1] == []
    for key in "steps", "status", "modules", "threads":
        assert part.run.get(key) == full.run.get(key)
    assert part.output == full.output
    assert part.run["steps"] - part.run["skipped"] == len(part.lines)


def check_partial_runs(folder, *arguments, reuses_addresses=False, **options):
    full = Run(folder, *arguments, **options)
    visits = Run(folder, "--visits", 2, *arguments, **options)
    period = Run(folder, "--period", PERIOD, *arguments, **options)
    check_same_steps(full, visits)
    check_same_steps(full, period)
    if reuses_addresses:
        assert (visits.run["module_instructions"]
                == full.run["module_instructions"])
    else:
        check_visits(full, visits, 2)
    assert period.texts == full.texts[::PERIOD]
    return full
