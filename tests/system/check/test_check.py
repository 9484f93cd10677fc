"""`check` and `verify --registers` on CFI whose faults are known."""
import pytest

from support import manual
from support.crosscheck import crosscheck
from support.harness import (DEMO, ROOT, TASKS, execute, framewalk, one_run,
                             runs)
from support.mutants import assemble

# By function: the kind, the register, the stated and the right rule, for how
# many instructions, and what it breaks.
FINDINGS = {
    "riscv64": """
    wrong_cfa, wrong-cfa, cfa, sp+48, sp+32, 10, exceptions
    wrong_link, wrong-return-address, ra, at cfa-16, at cfa-8, 6, exceptions
    wrong_slot, wrong-register, s2, at cfa-32, at cfa-16, 6, exceptions
    wrong_float, wrong-register, fs1, at cfa-16, at cfa-24, 6, exceptions
    late, late, cfa, sp+0, sp+32, 1, sampling
    stale, stale, s2, at cfa-16, in s2, 1, sampling""",
    "s390x": """
    wrong_cfa, wrong-cfa, cfa, r15+344, r15+336, 6, exceptions
    wrong_link, wrong-return-address, r14, at cfa-64, at cfa-48, 7, exceptions
    wrong_slot, wrong-register, r12, at cfa-80, at cfa-64, 7, exceptions
    wrong_float, wrong-register, f9, at cfa-48, at cfa-168, 4, exceptions
    late, late, cfa, r15+160, r15+336, 1, sampling
    stale, stale, f9, at cfa-168, in f9, 1, sampling""",
}
KEYS = ["function", "kind", "register", "stated", "right", "instructions",
        "breaks"]


@pytest.fixture
def faulty(arch, build):
    return build(arch, f"check/rules_{arch}.S")


def listed(report):
    return [", ".join(str(finding[key]) for key in KEYS)
            for finding in report["findings"] if finding["register"]]


def expected(arch):
    return [line.strip() for line in FINDINGS[arch].strip().splitlines()]


def wrong_instructions(arch):
    return sum(int(line.split(", ")[5]) for line in expected(arch))


def rules_source(arch):
    return (TASKS / f"check/rules_{arch}.S").read_text()


def test_each_kind_of_finding(arch, faulty):
    report = one_run("check", faulty, status=1)
    assert listed(report) == expected(arch)
    assert [finding["function"] for finding in report["findings"]
            if finding["kind"] == "missing"] == ["bare"]
    assert report["instructions"] == (
        report["checked"] + report["undecided"] + report["missing"])
    assert report["wrong"] == wrong_instructions(arch)


def test_a_run_confirms_each(arch, faulty):
    counts, errors = crosscheck(faulty)
    assert errors == {"false": [], "missed": []}
    assert counts["confirmed"] == wrong_instructions(arch)


def test_the_manuals_example(build):
    words, lines = manual.example("docs/check.md")
    elf = build("riscv64", "check/rules_riscv64.S")
    report = framewalk(*words[:-1], elf.name, cwd=elf.parent, status=1).stdout
    shown = report.replace(f"{ROOT}/", "")
    assert [line for line in lines if line != "..." and line not in shown
            and manual.has_the_manuals_tools()] == []


def test_registers_decide_require(arch, source):
    """The chain is exact throughout, so only --registers can fail it."""
    text = rules_source(arch)
    for fault in "cfa=48", "ra=-16", "cfa=344", "link=-64", "late=1":
        text = text.replace(f", {fault}", "")
    text = text.replace("bare:", "bare: .cfi_startproc;").replace(
        ".size bare", ".cfi_endproc; .size bare")
    arguments = ["verify", "--arch", arch, source(text, "task.S"), "--walker",
                 "cfi", "--require", "cfi"]
    framewalk(*arguments)
    done = framewalk(*arguments, "--registers", status=1)
    assert "--require cfi failed: --registers found" in done.stderr
    assert "wrong_slot+" in done.stdout
    framewalk(*arguments, "--registers", "--only", "right")


def test_a_leftover_copy_is_no_save(source):
    """The wrong slot has the right value, from an earlier call."""
    text = rules_source("riscv64").replace(
        "\t.irp", "\tsd s2, -32(sp)\n\t.irp")
    run = one_run("verify", "--arch", "riscv64", source(text, "task.S"),
                  "--registers", "--only", "wrong_slot")
    assert {(site["register"], site["fault"])
            for site in run["registers"]["sites"]} == {("s2", "leftover")}


@pytest.mark.full
def test_visits_judge_what_a_full_run_does(arch, build):
    elf = build(arch, "demo.c", "--cc", "clang-19")

    def results(*options):
        run = one_run("verify", elf, "--registers", "--walker", "frame",
                      *options)["registers"]
        return run["unjudged"], {(site["pc"], site["register"])
                                 for site in run["sites"]}

    unjudged, sites = results()
    assert sites and results("--visits", 2) == (unjudged, sites)


def test_objects_archives_and_pipes(arch, tmp_path):
    hidden = "\t.hidden elsewhere\n\t.data\n\t.quad elsewhere\n"
    (tmp_path / "in").mkdir()
    member = assemble(arch, rules_source(arch) + hidden,
                      tmp_path / "in/a name of more than 16 bytes.o")
    (tmp_path / "-o").write_bytes(member.read_bytes())
    for flags, name in ("rc", "all.a"), ("rcT", "thin.a"):
        execute(f"{arch}-linux-gnu-ar", flags, name,
                member.relative_to(tmp_path), cwd=tmp_path)
    reports = runs("check", member, tmp_path / "all.a", tmp_path / "thin.a",
                   "/dev/stdin", "./-o", cwd=tmp_path, status=1,
                   input=member.read_bytes(), text=False)
    assert [listed(report) for report in reports] == 5 * [expected(arch)]


def test_an_object_from_clang_has_its_lines(arch, tmp_path):
    execute("clang-19", f"--target={arch}-linux-gnu", "-O2", "-g", "-c", DEMO,
            "-o", tmp_path / "demo.o")
    findings = one_run("check", tmp_path / "demo.o", status=1)["findings"]
    assert all(finding["file"].endswith("demo.c") for finding in findings)


def test_a_piped_program_is_disassembled(faulty):
    piped = one_run("check", "/dev/stdin", input=faulty.read_bytes(),
                    text=False, status=1)
    assert piped["findings"] == one_run("check", faulty, status=1)["findings"]


def test_debug_frame(arch, tmp_path):
    text = "\t.cfi_sections .debug_frame\n" + rules_source(arch)
    report = one_run("check", assemble(arch, text, tmp_path / "one.o"),
                     status=1)
    assert listed(report) == expected(arch)


def test_missing_cfi_fails_only_if_asked(arch, tmp_path):
    bare = assemble(arch, ".type f, @function\nf: .fill 4, 2, 0x1819\n"
                    ".size f, 8\n", tmp_path / "bare.o")
    assert "No CFI in f\n" in framewalk("check", bare).stdout
    assert "missing: no CFI, for 4 instructions" in framewalk(
        "check", "--require-cfi", bare, status=1).stdout


def test_baseline_and_tap(arch, tmp_path):
    text, path = rules_source(arch), tmp_path / "one #2.o"
    saved = tmp_path / "saved.json"
    assemble(arch, text.replace("late=1", "late=0"), path)
    saved.write_text(framewalk("check", "--json", path, status=1).stdout)
    # Moved code is no new finding.
    assemble(arch, ".fill 64, 2, 0\n" + text.replace("late=1", "late=0"), path)
    lines = framewalk("check", "--tap", "--baseline", saved,
                      path).stdout.splitlines()
    name = str(path).replace("#", "\\#")
    assert lines[:3] == ["TAP version 13", "1..1", f"ok 1 - {arch} {name}"]
    assert all(line.startswith("# ") for line in lines[3:])

    assemble(arch, text, path)
    report = one_run("check", "--baseline", saved, path, status=1)
    assert [finding["function"] for finding in report["findings"]
            if finding["fails"]] == ["late"]
    assert "\nnot ok 1 " in framewalk("check", "--tap", "--baseline", saved,
                                      path, status=1).stdout
