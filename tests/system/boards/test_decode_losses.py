"""framewalk decode counts damaged and missing lines, and uses the rest."""
import json
import random
import re

import pytest

from support.captures import TASK, Saved, signed
from support.harness import json_lines


def test_lost_samples_are_counted(recorded, tmp_path):
    first = recorded.index("sample")
    lines = recorded.without(first + 5, first + 6)
    lines[first] = lines[first].replace("0x", "0y", 1)
    lines[first + 2] = lines[first + 2][:30] + "\n"
    lines[first + 9] = lines[first + 9][7:]
    recorded.decode(recorded.lines, "--samples", tmp_path / "all")
    done = recorded.decode(lines, "--json", "--samples", tmp_path / "rest")
    [run] = json.loads(done.stdout)["runs"]
    assert "3 damaged lines and 2 missing lines" in done.stderr
    assert run["log"] == {"used": len(recorded.lines) - 5, "damaged": 3,
                          "missing": 2, "left_out": 0}
    assert (run["samples"], run["lost"]) == (recorded.live["samples"] - 5, 5)
    assert list(json_lines(tmp_path / "rest")) == [
        sample for sample in json_lines(tmp_path / "all")
        if sample["sample"] not in (1, 3, 6, 7, 12)]


def test_a_log_that_is_cut_off_gives_what_it_has(recorded):
    run = recorded.run(recorded.lines[:recorded.index("sample", 10)], status=3)
    assert (run["samples"], run["period"], run["partial"]) == (10, 50, True)
    assert "before the run's end" in run["error"]


@pytest.mark.parametrize("lost", ["log ", "program ", "verify "])
def test_losses_that_can_be_made_good(verified, lost):
    run = verified.run(verified.without(verified.index(lost)))
    assert run.pop("log")["missing"] == 1
    assert run == verified.live


def test_no_walker_gets_anothers_sites(verified):
    run = verified.run(verified.without(verified.index("walker ", 1)))
    walkers = verified.live["walkers"]
    # With a walker lost, nothing says which of the others each count is of.
    expected = json.loads(json.dumps(walkers), object_hook=lambda one: {
        key: value for key, value in one.items() if key != "right"})
    assert run["walkers"] == expected[:1] + expected[2:]
    assert run["log"]["left_out"] > len(walkers[1]["sites"]) > 0


def test_what_is_lost_is_not_shown_as_zero(verified):
    lines = verified.without(verified.index("source "),
                             verified.index("position walker=exact name=body"))
    report = verified.decode(lines).stdout
    assert "\n300 steps, 0 unjudged\n" in report
    assert re.search(r"^body .* -$", report, re.M)


@pytest.mark.parametrize("command, lost, heading", [
    ("trace", "trace ", r"\d+ system calls? seen$"),
    ("skid --skid 1 --max-steps 99", "end ", "An unknown number of steps")])
def test_lost_totals_are_not_made_up(build, tmp_path, command, lost, heading):
    saved = Saved(tmp_path, "s390x", build("s390x", TASK), *command.split())
    done = saved.decode(saved.without(saved.index(lost)), status=None)
    assert re.search(f"^{heading}", done.stdout, re.M)


def test_no_step_gets_anothers_walks(verified, tmp_path):
    verified.decode(verified.without(verified.index("step ", 40)), "--steps",
                    tmp_path / "steps")
    lines = (verified.path.parent / "live" / "steps").read_text().splitlines()
    del lines[40]
    assert (tmp_path / "steps").read_text().splitlines() == lines


def test_no_check_passes_on_a_damaged_log(verified):
    whole = signed([*verified.bodies[:-1], "end result=exited status=0"])
    lines = whole.splitlines(keepends=True)
    verified.decode(lines, "--require", "exact")
    verified.decode(lines, "--require", "cfi", status=1)
    del lines[verified.index("walker name=exact")]
    assert "lost lines" in verified.decode(lines, "--require", "exact",
                                           status=3).stderr


@pytest.mark.full
def test_explain_stops_before_a_loss(build, tmp_path):
    saved = Saved(tmp_path, "s390x", build("s390x", TASK), "explain", "--from",
                  "100", "--to", "109")
    run = saved.run(saved.without(saved.index("state", 4) + 1))
    assert run["range"] == saved.live["range"][:4]


@pytest.mark.full
@pytest.mark.parametrize("command", [
    "verify --max-steps 400", "record --period 97 --kernel", "trace",
    "record --task {elf}", "skid --max-steps 400", "explain --at compare"])
def test_any_lines_may_be_lost(build, tmp_path, command):
    elf = build("s390x", "demo.c")
    saved = Saved(tmp_path, "s390x", elf, *command.format(elf=elf).split())
    more = ["--elf", elf] * ("--task" in command)
    seeded = random.Random(1)
    for share in [0.02, 0.1, 0.3, 0.6] * 3:
        lines = [line for line in saved.lines[1:-1] if seeded.random() > share]
        done = saved.decode([saved.lines[0], *lines, saved.lines[-1]], *more,
                            status=None)
        lost = len(saved.lines) - 2 - len(lines)
        assert done.returncode in (0, 3) or "holds no step" in done.stderr
        assert not lost or f" {lost:,} missing line" in done.stderr
