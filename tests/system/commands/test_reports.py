"""The reports, the JSON and the output files tell the same story."""
import collections
import re

import pytest

from support.harness import (COMPILERS, DEMO, ROOT, VERDICTS, Symbols, binutil,
                             framewalk, json_lines, one_run, runs, walkers)

SHORT = ["--max-steps", 4000]


def row(report, first):
    """The cells of the table's row that begins with `first`."""
    [line] = [line for line in report.splitlines()
              if re.match(rf"{re.escape(first)}  ", line)]
    return line.split()[1:]


def test_help_and_manual_agree():
    overview = framewalk("--help").stdout
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    commands = re.findall(r"^  (\w+)  ", overview, re.M)
    assert {"build", "run", "verify", "record", "skid"} <= set(commands)
    for command in commands:
        text = framewalk(command, "--help").stdout
        assert text.startswith(f"Usage: framewalk {command} ")
        assert max(map(len, text.splitlines())) <= 80
        assert re.search(rf"framewalk {command}\b|# {command}\n", manual)
        for option in re.findall(r"^  (--[a-z-]+|-\w)", text, re.M):
            assert f"`{option}" in manual
    assert re.fullmatch(r"framewalk \d+\.\d+\.\d+\n",
                        framewalk("--version").stdout)


def test_verify_table_json_and_steps(arch, build, tmp_path):
    arguments = [build(arch, "demo.c"), *SHORT]
    report = framewalk("verify", *arguments).stdout
    run = one_run("verify", *arguments, "--steps", tmp_path / "steps")
    steps = list(json_lines(tmp_path / "steps"))
    older = {"riscv64": "linux-2019", "s390x": "linux-2023"}[arch]
    assert list(walkers(run)) == [older, "linux-2024", "frame", "exact"]

    for name, walker in walkers(run).items():
        assert row(report, name)[1:] == [
            f"{walker[key]:,}" for key in [*VERDICTS, "claimed", "silent"]]
        failures = collections.Counter(
            step["truth"][0] for step in steps
            if step["chains"][name] != step["truth"])
        assert {site["pc"]: site["count"]
                for site in walker["sites"]} == failures
        counts = [site["count"] for site in walker["sites"]]
        assert counts == sorted(counts, reverse=True)
        assert walker["stops"] == collections.Counter(
            step["stops"][name] for step in steps)


@pytest.mark.parametrize("cc", COMPILERS)
def test_sites_agree_with_binutils(arch, build, cc):
    elf = build(arch, "demo.c", "--cc", cc)
    arguments = [elf, *SHORT, "--walker", "linux-2024"]
    [walker] = one_run("verify", *arguments)["walkers"]
    symbols = Symbols(arch, elf)
    listing = dict(re.findall(r"^ +(\w+):\t(.*)$", binutil(
        arch, "objdump", "-d", "--no-show-raw-insn", elf), re.M))
    lines = binutil(arch, "addr2line", "-e", elf,
                    *[site["pc"] for site in walker["sites"]]).splitlines()
    compared = 0
    for site, line in zip(walker["sites"], lines):
        assert (symbols.range(site["function"]).start + site["offset"] ==
                int(site["pc"], 16))
        assert site["instruction"].split() == listing[site["pc"][2:]].split()
        if re.search(r":[1-9]", line):
            compared += 1
            file, number = re.match(r"(.*):(\d+)", line).groups()
            assert int(number) == site["line"]
            # addr2line 2.40 misnames a C file that another one includes.
            assert file.endswith(site["file"]) or "/newlib/" in file
    # For a few riscv64 addresses, addr2line 2.40 finds no line at all.
    assert compared > len(lines) / 2

    worst = walker["sites"][0]
    assert [name.split("+")[0] for name in worst["truth_names"]] == (
        symbols.names(worst["truth"]))
    shown = framewalk("verify", *arguments, "--sites", 1).stdout
    heading, _, instruction, _, *rows = shown.split("\n\n")[-1].splitlines()
    assert heading.startswith(f"  {worst['truth_names'][0]}: {worst['count']}")
    assert instruction == f"    {worst['pc']}: {worst['instruction']}"
    assert any(line.startswith("    ! ") for line in rows)
    assert rows[-1].endswith(f" --step {worst['step']}")


def test_a_missing_caller_is_drawn_as_a_gap(source):
    program = source("""volatile int x;
        __attribute__((noinline)) void leaf(void) { while (x < 999) x++; }
        int main(void) { leaf(); return 0; }""")
    report = framewalk("verify", "--arch", "s390x", program, "--walker",
                       "linux-2024", "--sites", 1).stdout
    lines = re.sub(r"\+0x\w+", "", report).splitlines()[:-1]
    assert lines[-6].startswith(f"    {program}:2: __attribute__((noinline))")
    assert [line.split() for line in lines[-4:]] == [
        ["linux-2024", "truth"], ["leaf", "leaf"], ["!", "-", "main"],
        ["_start", "_start"]]


def test_require(build):
    arguments = ["verify", build("s390x", "recursion.c")]
    framewalk(*arguments, "--require", "exact")
    done = framewalk(*arguments, "--walker", "exact", "--require", "frame",
                     status=1)
    assert "--require frame failed" in done.stderr
    assert row(done.stdout, "exact")[0] == "100%" != row(done.stdout,
                                                         "frame")[0]


def test_names_of_one_isa():
    def chosen(*options):
        return {run["arch"]: list(walkers(run))
                for run in runs("verify", DEMO, "--max-steps", 9, *options)}

    assert chosen("--walker", "linux-2023") == {"s390x": ["linux-2023"]}
    assert chosen("--walker", "linux-2019,frame") == {
        "riscv64": ["linux-2019", "frame"], "s390x": ["frame"]}
    assert list(chosen("--source", "sstc")) == ["riscv64"]


def test_skid_table_and_examples(arch, build):
    arguments = [build(arch, "demo.c"), *SHORT, "--skid", "0,2-6"]
    results = one_run("skid", *arguments)["results"]
    report = framewalk("skid", *arguments).stdout
    assert [(result["skid"], result["policy"]) for result in results] == [
        (skid, policy) for skid in (0, "2-6")
        for policy in ("mixed", "interrupt", "corrected")]
    assert row(report, "0")[2:5] == ["100%"] * 3
    for result, cell in zip(results[3:], row(report, "2-6")[2:]):
        assert float(cell.strip(">%")) == pytest.approx(
            100 * result["exact"] / result["samples"], abs=0.1)
        kinds = {kind for kind in [*VERDICTS[1:-1], "silent"] if result[kind]}
        assert {example["kind"] for example in result["examples"]} == kinds
        for kind in kinds:
            assert f"\n  {result['policy']}, {kind}: " in report


def test_a_stripped_task_has_addresses_for_names(build, tmp_path):
    elf = tmp_path / "stripped"
    binutil("s390x", "strip", build("s390x", "demo.c"), "-o", elf)
    [walker] = one_run("verify", elf, *SHORT, "--walker", "frame")["walkers"]
    site = walker["sites"][0]
    assert site["truth_names"] == site["truth"] and site["instruction"]
    assert "[unknown]" in framewalk("record", elf, "--walker", "frame").stdout
