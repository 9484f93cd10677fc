"""What `record` reports and writes, and that its files are whole or absent."""
import collections
import os
import re
import resource
import signal
import subprocess
import time
import xml.etree.ElementTree

import pytest

from support.harness import (ARCHES, DEMO, FRAMEWALK, Symbols, binutil,
                             framewalk, json_lines, one_run, runs)

SPLIT = "profile/split.c"
SVG = "{http://www.w3.org/2000/svg}"

# Walking by frame links needs no table, which is most of a short run's time.
QUICK = ["--walker", "frame"]


def read_folded(path):
    lines = (line.rsplit(" ", 1) for line in path.read_text().splitlines())
    return {stack: int(count) for stack, count in lines}


def paths(run):
    """The call graph's nodes, by their names from the root."""
    found, path = {}, []
    for node in run["call_graph"]:
        path[node["depth"]:] = [node["name"]]
        found[tuple(path)] = node
    return found


def test_every_output_agrees_with_the_samples(tmp_path, build):
    recorded = runs("record", DEMO, "--period", 97, "--samples",
                    tmp_path / "s.jsonl", "--folded", tmp_path / "folded")
    assert [run["arch"] for run in recorded] == ARCHES
    for run in recorded:
        arch = run["arch"]
        symbols = Symbols(arch, build(arch, "demo.c"))
        samples = list(json_lines(tmp_path / f"s.{arch}.jsonl"))
        assert [(sample["sample"], sample["step"]) for sample in samples] == [
            (n, 97 * n) for n in range(1, run["samples"] + 1)]

        chains = [symbols.names(sample["chain"]) for sample in samples]
        assert read_folded(tmp_path / f"folded.{arch}") == collections.Counter(
            ";".join(reversed(chain)) for chain in chains)
        own = collections.Counter(chain[0] for chain in chains)
        assert run["functions"] == [
            {"name": name, "samples": own[name], "module": "demo.c",
             "total": sum(name in chain for chain in chains)}
            for name in sorted(own, key=lambda name: (-own[name], name))]
        graph = paths(run)
        assert sum(node["self"] for node in graph.values()) == len(samples)
        assert graph["_start", "main", "insert"]["total"] == sum(
            "insert" in chain for chain in chains)


@pytest.mark.parametrize("isa, options, source", [
    ("riscv64", [], "sbi-pmu"),
    pytest.param("riscv64", ["--event", "cycles"], "sbi-pmu",
                 marks=pytest.mark.full),
    ("riscv64", ["--source", "sstc"], "sstc"),
    ("riscv64", ["--source", "sbi-timer"], "sbi-timer"),
    ("s390x", [], "cpu-timer")])
def test_a_3_to_1_split_is_within_a_point(isa, options, source, build):
    run = one_run("record", build(isa, SPLIT), *QUICK, *options,
                  "--period", 101)
    # Where the PMU cannot interrupt, a timer takes its place and says so.
    assert run["source"] == source or source in run["notices"][0]
    assert run["lost"] == 0
    graph = paths(run)
    for name, share in (("major", 75), ("minor", 25)):
        total = graph["_start", "main", name]["total"]
        assert 100 * total / run["samples"] == pytest.approx(share, abs=1)


@pytest.mark.parametrize(
    "compiler", ["gcc", pytest.param("clang", marks=pytest.mark.full)])
def test_the_call_graph_shows_inlined_functions(arch, build, compiler):
    elf = build(arch, SPLIT, *(["--cc", compiler] * (compiler != "gcc")))
    report = framewalk("record", elf, "--period", 101).stdout
    assert re.search(r"""
\ 7[45]\.\d%\ +(\S+%\ +)?\|-\ major\n
\ 7[45]\.\d%\ +(\S+%\ +)?\|\ \ `-\ work\n
\ 7[45]\.\d%\ +7[45]\.\d%\ +\|\ +`-\ churn\ \(inlined\)\n
\ 2[45]\.\d%\ +(\S+%\ +)?`-\ minor\n""", report, re.X), report
    assert re.search(r"^ +[\d,]+ +>?99\.\d% +>?99\.\d%  work$", report, re.M)


def test_static_functions_of_one_name_stay_apart(source):
    spin = ("static __attribute__((noinline)) void spin(void)"
            "{ for (volatile int i = 0; i < %d; i++); }\n")
    run = one_run(
        "record", "--arch", "s390x", "--period", 31,
        source(spin % 3000 + "void b(void); int main(void) { spin(); b(); }"),
        source(spin % 1000 + "void b(void) { spin(); }", "b.c"))
    more, less = run["functions"][:2]
    assert more["name"] == less["name"] == "spin"
    assert 2.9 < more["samples"] / less["samples"] < 3.1


def test_both_markers_are_there_when_the_tasks_part_is_cut(source, tmp_path):
    framewalk("record", "--arch", "s390x", "--kernel", "--period", 7,
              "--max-stack", 1, "--samples", tmp_path / "samples",
              source("int main(void) { return 0; }"))
    marks = {tuple(sample["chain"][::2])
             for sample in json_lines(tmp_path / "samples")
             if sample.get("kernel")}
    assert marks == {("0xffffffffffffff80", "0xfffffffffffffe00")}


def test_overlapping_samples_are_written_in_order(build, tmp_path):
    run = one_run("record", build("s390x", "demo.c"), "--max-steps", 4000,
                  "--period", 1, "--skid", "0-128", *QUICK,
                  "--samples", tmp_path / "samples")
    numbers = [line["sample"] for line in json_lines(tmp_path / "samples")]
    assert numbers == sorted(set(numbers))
    assert len(numbers) == run["samples"] > 3800


def test_each_task_is_sampled_as_if_alone(arch, build, tmp_path):
    """Both are linked at one address, so a mix-up would give wrong names."""
    elves = [build(arch, SPLIT), build(arch, "demo.c")]
    common = ["--period", 211, *QUICK, "--folded", tmp_path / "folded"]
    both = one_run("record", elves[0], "--task", elves[1], *common,
                   "--samples", tmp_path / "samples")
    together = read_folded(tmp_path / "folded")
    order = [line["task"] for line in json_lines(tmp_path / "samples")]
    assert order != sorted(order)

    expected = {}
    for number, elf in enumerate(elves):
        alone = one_run("record", elf, *common)
        task = both["tasks"][number]
        assert task["samples"] == alone["samples"] == order.count(number)
        assert (task["program"], task["status"], task["steps"]) == (
            elf.name, 0, alone["steps"])
        for stack, count in read_folded(tmp_path / "folded").items():
            expected[f"task {number} ({elf.name});{stack}"] = count
    assert together == expected


def test_awkward_names_stay_text(build, tmp_path):
    names = {"major": "a;b <i>&amp; \"c\" 'd' \\",
             "minor": "größe_" * 9 + " 12",
             "work": "\\');alert(1)//]]></svg>\x1b[2J"}
    elf = tmp_path / "x; <y> & 'z\".elf"
    binutil("s390x", "objcopy", build("s390x", SPLIT), elf,
            *(f"--redefine-sym={old}={new}" for old, new in names.items()))
    options = [elf, *QUICK, "--period", 101, "--svg", tmp_path / "svg"]
    shown = {old: new.replace("\x1b", "?") for old, new in names.items()}

    run = one_run("record", *options, "--folded", tmp_path / "folded")
    assert run["program"] == elf.name
    assert ("_start", "main", names["major"], names["work"]) in paths(run)
    stacks = read_folded(tmp_path / "folded")
    assert sum(stacks.values()) == run["samples"]
    assert max(stacks, key=stacks.get).split(";") == [
        "_start", "main", *(shown[name].replace(";", ":")
                            for name in ("major", "work"))]
    assert not any(re.search(r" \d+$", stack) for stack in stacks)

    picture = (tmp_path / "svg").read_bytes()
    root = xml.etree.ElementTree.fromstring(picture)
    titles = {title.text.rsplit(" (", 1)[0]
              for title in root.iter(SVG + "title")}
    assert titles >= {"all", "main", *shown.values()}
    assert f"{elf.name} on s390x" in [
        text.text for text in root.iter(SVG + "text")]
    for group in root.iter(SVG + "g"):
        assert re.fullmatch(r"s\('([^'\\]|\\x\w\w)*'\)",
                            group.get("onmouseover", "s('')"))

    report = framewalk("record", *options).stdout
    assert all(name in report for name in shown.values())
    assert (tmp_path / "svg").read_bytes() == picture


def test_a_run_with_no_sample_still_writes_its_files(build, tmp_path):
    done = framewalk("record", build("s390x", SPLIT), *QUICK, "--period",
                     10 ** 9, "--svg", tmp_path / "svg", "--folded",
                     tmp_path / "folded")
    assert "before its first sample" in done.stdout
    assert "(no samples)" in (tmp_path / "svg").read_text()
    assert (tmp_path / "folded").read_text() == ""


@pytest.mark.parametrize("options, words", [
    (["-o", "a", "--svg", "./a"], "--svg and -o name the same file"),
    (["-o", "/dev/null"], "must be a regular file"),
    (["-o", "absent/perf.data"], "No such file or directory")])
def test_unusable_outputs_are_refused(build, tmp_path, options, words):
    done = framewalk("record", build("s390x", SPLIT), *options, cwd=tmp_path,
                     status=2)
    assert words in done.stderr
    assert not list(tmp_path.iterdir())


class OldOutputs:
    """A directory that holds an earlier run's files."""

    def __init__(self, directory):
        self.directory = directory
        self.options = []
        for option in ("-o", "--samples", "--folded", "--svg"):
            path = directory / option.strip("-")
            path.write_text(f"the old {option}")
            self.options += [option, path]
        self.before = self.contents()

    def contents(self):
        return {path: path.read_bytes() for path in self.directory.iterdir()}


def test_a_file_that_cannot_grow_harms_no_output(build, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    old = OldOutputs(tmp_path)
    done = framewalk("record", build("s390x", SPLIT), *QUICK, "--period", 3,
                     *old.options, preexec_fn=limit, status=3)
    assert "File too large" in done.stderr
    assert old.contents() == old.before


def test_a_full_disk_under_the_last_output_harms_no_other(build, tmp_path):
    old = OldOutputs(tmp_path)
    done = framewalk("record", build("s390x", SPLIT), *QUICK, *old.options,
                     "--folded", "/dev/full", status=3)
    assert "No space left" in done.stderr
    assert old.contents() == old.before


def test_ctrl_c_harms_no_output(build, tmp_path):
    old = OldOutputs(tmp_path)
    endless = build("s390x", SPLIT, "--cflags", "-DROUNDS=2000000000")
    with subprocess.Popen(
            [FRAMEWALK, "record", endless, *QUICK, "--timeout", "120",
             *old.options], stdin=subprocess.DEVNULL) as command:
        # Wait until samples have reached the drafts, beside the ELF file's.
        while sum(path.stat().st_size > 10_000
                  for path in tmp_path.iterdir()) < 3:
            assert command.poll() is None
            time.sleep(0.02)
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == -signal.SIGINT
    assert old.contents() == old.before


def test_a_failing_flamegraph_on_path_is_reported(build, tmp_path):
    script = tmp_path / "flamegraph.pl"
    script.write_text("#!/bin/sh\necho '<svg>'; echo no canvas >&2; exit 1\n")
    script.chmod(0o755)
    path = f"{tmp_path}:{os.environ['PATH']}"
    done = framewalk("record", build("s390x", SPLIT), *QUICK, "--svg",
                     tmp_path / "out.svg", status=3,
                     env={**os.environ, "PATH": path})
    assert f"no canvas\nframewalk: {script} failed" in done.stderr
    assert list(tmp_path.iterdir()) == [script]
