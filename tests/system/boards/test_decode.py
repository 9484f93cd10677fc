"""framewalk decode gives a live run's reports, or says why it cannot."""
import json
import re
import shutil
import textwrap

import pytest

from support.captures import TASK, bodies, capture, run_and_save, signed
from support.harness import TASKS, Symbols, binutil, framewalk, json_lines


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def full(*values):
    return pytest.param(*values, marks=pytest.mark.full)


@pytest.mark.parametrize("task, command, outputs", [
    full("demo.c", "run", ""),
    full(TASK, "verify --max-steps 500", "--steps steps --sites 2"),
    full(TASK, "verify --max-steps 500 --only leaf", "--tap --require frame"),
    ("demo.c", "record --period 97",
     "--samples samples --folded folded -o perf.data"),
    full("demo.c", "record --skid 2-9 --skid-policy corrected --seed 5",
         "--samples samples"),
    full("demo.c", "record --kernel --period 23 --walker frame", "--json"),
    full("demo.c", "record --task {elf}", "--folded folded"),
    full(TASK, "skid --skid 2,0-6 --max-steps 500", ""),
    full("demo.c", "trace", "--offsets"),
    full("demo.c", "explain --at compare --hit 3", "--svg stack.svg"),
    full("supervisor/faults.c", "record --period 10", "--json"),
])
def test_same_as_live(arch, build, tmp_path, task, command, outputs):
    elf = build(arch, task)
    command = [word.format(elf=elf) for word in command.split()]
    folder = tmp_path / "outputs"
    live, log = run_and_save(folder, arch, *command, elf, *outputs.split())
    assert live.returncode != 2 and live.stdout, live.stderr
    folder.rename(tmp_path / "live")
    folder.mkdir()
    elves = ["--elf", elf] * (1 + command.count("--task"))
    done = framewalk("decode", "-", *elves, *outputs.split(), input=log,
                     cwd=folder, status=live.returncode)
    assert (done.stdout, done.stderr) == (live.stdout, live.stderr)
    assert files(folder) == files(tmp_path / "live")


@pytest.mark.parametrize("name, message", [
    ("image.hex", "a hex image cannot be read"),
    ("image.bin", "this image holds no task")])
def test_an_image_of_no_use_is_refused(verified, tmp_path, name, message):
    framewalk("image", "-o", tmp_path / name, "--arch", "riscv64", "bringup")
    assert message in verified.decode(verified.text, elf=tmp_path / name,
                                      status=2).stderr


def test_another_elf_is_refused(verified, build, tmp_path):
    for elf, reason in [
            (build("riscv64", TASK, "-Os"), "it ran two_callers.elf (identity"),
            (build("s390x", TASK), "it is of a run on riscv64")]:
        done = verified.decode(verified.text, "--steps", tmp_path / "steps",
                               elf=elf, status=2)
        assert f"capture.log is from another ELF file: {reason}" in done.stderr
        assert not done.stdout and not files(tmp_path)


def test_the_same_program_in_another_file(verified, tmp_path):
    binutil("riscv64", "strip", verified.elf, "-o", tmp_path / "stripped")
    for elf in [tmp_path / "stripped", TASKS / TASK]:
        done = verified.decode(verified.text, "--json", elf=elf)
        [run] = json.loads(done.stdout)["runs"]
        assert (run["steps"], done.stderr) == (300, "")


@pytest.mark.full
def test_from_image_to_report(arch, build, tmp_path):
    for task in ["demo.c", TASK]:
        shutil.copy(build(arch, task), tmp_path)
    command = "verify --max-steps 300 demo.elf --task two_callers.elf".split()
    live = framewalk(*command, cwd=tmp_path)
    for image in ["board.elf", "board.bin"]:
        framewalk("image", "-o", image, *command, cwd=tmp_path)
    log = capture(arch, None, None, firmware=tmp_path / "board.elf")
    for image in ["board.elf", "board.bin"]:
        done = framewalk("decode", "-", "--elf", image, input=log, cwd=tmp_path)
        assert done.stdout == live.stdout


@pytest.mark.parametrize("change, options, message", [
    (lambda log: signed(["log format=2 arch=riscv64", "finis"]), [],
     "is in log format 2, which is newer than this release's format 1"),
    (lambda log: log.replace("log format=1", "log format=12"), [], "format 12"),
    (lambda log: signed(["log format=1 mode=dance"]), [], "mode 'dance'"),
    (lambda log: "", [], "holds no framewalk log"),
    (lambda log: log.replace(" *", " *0"), [], "every line"),
    (str, ["--folded", "x"], "a log of verify, which does not take --folded"),
    (str, ["--elf", "x"], "a log of 1 task (two_callers.elf)"),
    (lambda log: signed(body for body in bodies(log) if body[:4] != "step"),
     ["--steps", "x"], "has no steps for --steps"),
    (str, ["--steps", "capture.log"], "it is also an input"),
    (str, ["x.elf"], "reads one log"),
])
def test_refusals(verified, change, options, message):
    done = verified.decode(change(verified.text), *options, status=2,
                           cwd=verified.path.parent)
    assert message in done.stderr and not done.stdout


def test_bringup_needs_no_decoding():
    console = capture("s390x", None, "mode=bringup list=1")
    assert "it is bringup's TAP" in framewalk("decode", "-", input=console,
                                              status=2).stderr


# What release 0.1.0 wrote: no boot arguments, and no word of the program.
RELEASED = {
    "record": """\
        log format=1 arch=s390x mode=record
        source name=cpu-timer event=timer exact=1 unit=instructions
        table name=exact size=900 peak=9000 eh_frame={eh_frame} instructions=5
        sample n=1 address={main} claimed=1 {whole} chain={main},{start}
        output fd=1 data="hello\\n"
        progress steps=100
        sample n=2 address={start} claimed=0 {whole} chain={start}
        record walker=exact period=70 samples=2 lost=0 unfinished=0
        end result=exited steps=150 status=4
        """,
    "verify": """\
        log format=1 arch=s390x mode=verify
        source name=cpu-timer event=timer exact=1 unit=instructions
        verify steps=10 unjudged=1
        walker name=frame exact=7 truncated=2 {none} claimed=9 silent=2 sites=1
        stop walker=frame reason=end count=9
        site walker=frame pc={main} count=2 truncated=2 {none} silent=2 {step}
        end result=exited steps=10 status=0
        """,
}


def released(mode, elf, eh_frame=None):
    symbols = Symbols("s390x", elf)
    main, start = (hex(symbols.range(name)[6]) for name in ("main", "_start"))
    sizes = binutil("s390x", "size", "-A", elf)
    size = re.search(r"\.eh_frame +(\d+)", sizes)[1]
    return signed(textwrap.dedent(RELEASED[mode]).format(
        main=main, start=start, eh_frame=eh_frame or size,
        whole="exact_address=1 stop=end",
        none="missing=0 extra=0 wrong=0 crashed=0",
        step=f"step=3 verdict=truncated stop=end chain={main} "
             f"truth={main},{start} depth=2").splitlines())


def test_released_record_log(recorded, tmp_path):
    done = recorded.decode(released("record", recorded.elf), "--json",
                           "--folded", "folded", "--samples", "samples",
                           cwd=tmp_path)
    [run] = json.loads(done.stdout)["runs"]
    assert "does not identify its program" in done.stderr
    assert done.stderr.endswith("hello\n") and "log" not in run
    assert [run[key] for key in ("samples", "period", "claimed", "status")] == [
        2, 70, 1, 4]
    assert (tmp_path / "folded").read_text() == "_start 1\n_start;main 1\n"
    samples = json_lines(tmp_path / "samples")
    assert [sample["step"] for sample in samples] == [70, 140]
    done = recorded.decode(released("record", recorded.elf, 8), status=2)
    assert "another ELF file: its task had 8 bytes of .eh_frame" in done.stderr


def test_released_verify_log(recorded):
    log = released("verify", recorded.elf)
    [walker] = recorded.run(log)["walkers"]
    assert (walker["exact"], walker["stops"]) == (7, {"end": 9})
    assert walker["sites"][0]["truth_names"] == ["main+0x6", "_start+0x6"]
    assert "main+0x6: 2 steps" in recorded.decode(log).stdout
    recorded.decode(log, "--require", "frame", status=1)
