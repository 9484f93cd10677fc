"""--walker-command: an unwinder in another process."""
import json
import os
import sys

import pytest

from support.harness import ROOT, framewalk, one_run, walkers
from support.recordings import EXAMPLE, command, with_steps

ANSWERS = """
import json, os, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "walk":
        step = message["step"]
        reply = {"chain": [message["pc"]]}
        %s
        print(json.dumps(reply), flush=True)
"""


@pytest.fixture(scope="module")
def short(build, tmp_path_factory):
    path = tmp_path_factory.mktemp("short") / "short.rec"
    framewalk("verify", build("riscv64", "demo.c"), "--max-steps", 30,
              "--save", path)
    return path


@pytest.fixture
def walker(source):
    """walker(code) is one that runs the code before each reply."""
    return lambda code: command(sys.executable, "-S",
                                source(ANSWERS % code, "mine.py"))


def mine(recording, *options):
    return walkers(one_run("replay", recording, *options))["mine"]


def test_one_algorithm_gets_the_same_verdicts_everywhere(arch, build,
                                                         tmp_path):
    saved = tmp_path / "run.rec"
    piped = command(sys.executable, EXAMPLE)
    _, live = with_steps(tmp_path, "verify", build(arch, "calls.c"), *piped,
                         "--walker", ROOT / "docs/examples/my_walker.c",
                         "--max-steps", 2500, "--save", saved)
    _, again = with_steps(tmp_path, "replay", saved, *piped)
    for key in "verdicts", "chains", "stops":
        expected = [step[key]["my_walker"] for step in live]
        assert [step[key]["my_unwinder"] for step in live] == expected
        assert [step[key]["my_unwinder"] for step in again] == expected
    assert len({step["verdicts"]["my_walker"] for step in live}) >= 3


def test_the_messages_are_as_documented(short, walker, tmp_path):
    option, text = walker("pass")
    framewalk("replay", short, option, f"tee {tmp_path}/seen | {text}")
    modules, *walks = map(json.loads, (tmp_path / "seen").open())
    assert (modules["type"], modules["arch"], modules["max_stack"]) == \
        ("modules", "riscv64", 127)
    assert [(one["name"], one["bias"]) for one in modules["modules"]] == \
        [("demo.elf", "0x0"), ("[vdso]", "0x0")]
    assert [one["step"] for one in walks] == list(range(30))
    for one in walks:
        assert set(one) == {"type", "step", "thread", "pc", "regs", "stack"}
        assert len(one["regs"]) == 32
        assert one["stack"]["address"] == one["regs"][2]
        assert int(one["regs"][2], 16) + len(one["stack"]["bytes"]) // 2 == \
            0x3ffffff000


def test_a_read_gives_all_or_nothing(short, walker):
    found = mine(short, *walker("""
        def read(address, size):
            print(json.dumps({"read": hex(address), "size": size}), flush=True)
            return json.loads(sys.stdin.readline())["bytes"]
        assert read(0x3fc0000000, 4) == b"\\x7fELF".hex()
        assert read(0x3fc0000000, 0) == ""
        assert len(read(0x3fff800001, 70000)) == 140000
        assert read(0x3fc0000ffc, 8) is read(2**64 - 4, 8) is None
        reply.update(version="7", stop="no-rule", more=1)"""))
    assert (found["crashed"], found["version"], found["stops"]) == \
        (0, "7", {"no-rule": 30})


def test_a_long_chain_is_cut_and_not_claimed(short, walker):
    found = mine(short, "--max-stack", 2, *walker(
        "reply = {'chain': ['0x2'] * 3, 'whole': True}"))
    assert (found["claimed"], found["stops"]) == (0, {"full": 30})


@pytest.mark.parametrize("code, cause, wrote", [
    ("sys.exit(4)", "it exited with status 4", None),
    ("os.kill(os.getpid(), 9)", "it was killed by signal 9", None),
    ("print('hello')", "a line that is no JSON object", "hello"),
    ("reply = {}", 'no "read" and no "chain"', "{}"),
    ("reply['chain'] = [7]", 'an entry of its "chain"', '{"chain": [7]}'),
    ("reply['whole'] = 1", 'its "whole"', "whole"),
    ("reply = {'read': '0xg', 'size': 8}", 'its "read"', "0xg"),
    ("reply = {'read': '0x0', 'size': -1}", 'its "size"', "-1"),
    ("print('x' * 9000000)", "a line without end", None),
])
def test_one_failure_costs_one_step(short, walker, code, cause, wrote):
    found = mine(short, *walker(
        f"if step == 7: print('last words', file=sys.stderr); {code}"))
    [crash] = found["crashes"]
    assert (found["crashed"], found["restarts"], crash["step"]) == (1, 1, 7)
    assert cause in crash["cause"] and crash["stderr"] == "last words\n"
    assert wrote in crash["wrote"] if wrote else "wrote" not in crash


def test_one_that_keeps_dying_is_retired(short):
    done = framewalk("replay", short, "--walker-command",
                     "sh -c 'echo \"no\033[2J luck\" >&2'", "--require", "sh",
                     status=1)
    assert "sh crashed at 20 steps from step 0: it exited with status 0\n" \
        "  stderr: no?[2J luck\n" \
        "sh was retired at step 19, after 19 restarts" in done.stdout


def test_one_that_hangs_is_ended_with_its_children(short, tmp_path):
    run = one_run("replay", short, "--walker-timeout", 0.2, "--walker-command",
                  f"sleep 600 & echo $! >>{tmp_path}/pids; wait")
    found = walkers(run)["sleep"]
    assert (found["crashed"], found["retired"]) == (30, 2)
    assert "no chain in 0.2 s" in found["crashes"][0]["cause"]
    for pid in (tmp_path / "pids").read_text().split():
        assert not os.path.exists(f"/proc/{pid}/cwd")


@pytest.mark.parametrize("live", [True, False])
def test_a_time_out_does_not_wait_for_a_slow_walker(short, build, walker, live):
    source = ["verify", build("riscv64", "demo.c"), "--max-steps", 30] \
        if live else ["replay", short]
    run = one_run(*source, "--timeout", 2, "--walker-timeout", 99, *walker(
        "import time; time.sleep(2 * (step == 4))"), status=3)
    assert (run["result"], run["partial"]) == ("timeout", True)
    assert run["steps"] <= 5 and run["unjudged"] == 0
    assert sum(run["positions"].values()) == run["steps"] == \
        walkers(run)["exact"]["exact"]


def test_ctrl_c_prints_what_was_judged(short, walker):
    done = framewalk("replay", short, "--json", *walker(
        "step == 4 and os.kill(os.getppid(), 2)"), status=-2)
    [run] = json.loads(done.stdout)["runs"]
    assert (run["steps"], run["error"]) == (5, "interrupted")


def test_a_working_walkers_stderr_is_passed_on(short, walker):
    done = framewalk("replay", short,
                     *walker("print('at', step, file=sys.stderr)"))
    assert done.stderr == "".join(f"at {step}\n" for step in range(30))


@pytest.mark.parametrize("text, cause", [
    ("./absent", "cannot run './absent'"), (" ", "is empty"),
    ("'open", "unclosed quote")])
def test_a_bad_command_is_refused(short, text, cause):
    assert cause in framewalk("replay", short, "--walker-command", text,
                              status=2).stderr


def test_a_virtual_environment_does_not_name_the_walker(short, walker,
                                                        tmp_path):
    (tmp_path / "venv/bin").mkdir(parents=True)
    (tmp_path / "venv/bin/python").symlink_to(sys.executable)
    script = walker("pass")[1].split(" ", 1)[1]
    assert "mine" in walkers(one_run("replay", short, "--walker-command",
                                     f"venv/bin/python {script}", cwd=tmp_path))


def test_no_output_replaces_the_walker(short, source):
    script = source(ANSWERS % "pass", "mine.py")
    done = framewalk("replay", short, *command(sys.executable, script),
                     "--steps", script, status=2)
    assert "it is also an input" in done.stderr


def test_a_command_of_two_lines_stays_a_comment_in_tap(short, walker, tmp_path):
    baseline = tmp_path / "baseline.json"
    baseline.write_text(
        framewalk("replay", short, "--json", *walker("pass")).stdout)
    option, text = walker("reply['chain'] = []")
    done = framewalk("replay", short, option, text + "\ntrue", "--tap",
                     "--baseline", baseline, status=1)
    assert "\n# true' --history" in done.stdout
    assert "\ntrue" not in done.stdout


def test_steps_before_an_endless_loop_reach_the_walker(source, walker,
                                                       tmp_path):
    program = source("int main(void) { for (volatile int i = 0;; i = 1); }\n",
                     "endless.c")
    run = ["verify", "--arch", "riscv64", program, "--visits", 2]
    _, steps = with_steps(tmp_path, *run, "--max-steps", 1000)
    done = framewalk(*run, "--json", *walker(
        f"step == {steps[-1]['step']} and os.kill(os.getppid(), 2)"), status=-2)
    [stopped] = json.loads(done.stdout)["runs"]
    assert stopped["steps"] - stopped["unjudged"] == len(steps)
    assert stopped["steps"] > 1000


def test_a_null_is_an_absent_key(short, walker):
    found = mine(short, *walker(
        "reply.update(read=None, size=None, whole=None, stop=None)"))
    assert (found["crashed"], found["claimed"]) == (0, 0)
