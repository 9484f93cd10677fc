"""The two promises of docs/compatibility.md, against each earlier release.

The release is built from its commit. Its own programs, walkers and files are
then given to it and to today's command.
"""
import json
import re
import shutil

import pytest

from support.captures import capture, run_and_save
from support.harness import (BUILD, ROOT, TASKS, execute, framewalk, json_lines,
                             one_run, walkers)
from support.machine import Log
from support.releases import COMMITS, Release, differences

pytestmark = pytest.mark.full

SMALL = "two_callers.c"
OLD_CHECKS = "user/*,trap/illegal,trap/load,trap/store,trap/fetch"

# Keys that hold the firmware's own costs and sizes.
COSTS = ["tables", "overhead", "per_sample", "drain", "cost_mean", "cost_max"]
# And its addresses.
ADDRESSES = ["sigreturn"]

# Each command line, with the keys whose values a later release may change.
COMMANDS = {
    "run": [],
    "run --task @ --max-steps 50000 --timeout 100": [],
    "verify --walker linux-2024,exact,cfi,code --max-stack 3 --sites 1": [],
    "verify --walker linux-2024 --only leaf --require exact:body": [],
    "verify --walker linux-2024 --task @ --max-steps 300": [],
    "record --event timer --period 53": [],
    "record --period 53 --skid 2-6 --seed 7 --skid-policy mixed": [],
    "record --period 53 --kernel": [
        "samples", "claimed", "functions", "call_graph", "kernel_samples",
        "kernel_steps"],
    "trace --offsets": [],
    "skid --skid 0,1-4 --max-steps 400": ["claimed"],
    "explain --at leaf --hit 2 --walker linux-2024": ["why"],
    "explain --from 40 --to 44 --walker linux-2024": ["why"],
}


@pytest.fixture(scope="module", params=COMMITS)
def old(request):
    return Release(request.param)


def words(line, elf):
    return [elf if word == "@" else word for word in line.split()]


def assert_kept(was, now, varying=()):
    assert list(differences(was, now, varying))[:20] == []


def compare(old, *arguments, varying=(), **options):
    """Both releases end alike, and today's JSON has all that theirs has."""
    was = old.framewalk(*arguments, "--json", **options)
    now = framewalk(*arguments, "--json", **{**options,
                                             "status": was.returncode})
    assert_kept(json.loads(was.stdout), json.loads(now.stdout),
                [*COSTS, *varying])
    return was, now


def test_the_comparison_sees_what_is_lost():
    old = {"a": 1, "b": [{"c": "x"}, 2], "cost": {"d": 1, "e": 2}, "f": 0}
    new = {"a": 2, "b": [{}], "cost": {"d": 5}, "f": False, "g": 0}
    assert list(differences(old, new, ["cost"])) == [
        "/a: 1 became 2", "/b: 2 items became 1", "/b/0/c is gone",
        "/cost/e is gone", "/f: 0 became False"]


# The first promise: what worked keeps working.

def test_commands_and_their_options(old):
    def options(done):
        return set(re.findall(r"^  (-[\w-]+)", done.stdout, re.M))

    commands = re.findall(r"^  (\w+)  ", old.framewalk("--help").stdout, re.M)
    assert len(commands) >= 11
    for command in commands:
        was = options(old.framewalk(command, "--help"))
        assert "--json" in was
        assert was - options(framewalk(command, "--help")) == set(), command


@pytest.mark.parametrize("line", COMMANDS)
def test_json_of_commands_with_a_task(old, arch, line):
    elf = old.task(arch, SMALL)
    compare(old, *words(line, elf), elf, varying=COMMANDS[line])


def test_json_of_the_other_commands(old, arch, tmp_path):
    compare(old, "build", "--arch", arch, "-Os", "--cflags", "-DUNUSED",
            TASKS / SMALL, cwd=tmp_path)
    compare(old, "image", "-o", "image.hex", "--arch", arch, "bringup",
            "--quick", varying=["end"], cwd=tmp_path)
    compare(old, "bringup", "--arch", arch, "--quick", "--filter",
            OLD_CHECKS, "--skip", "fetch", varying=["platform"])
    compare(old, "bench", "--arch", arch, varying=["runs"])


@pytest.mark.parametrize("line", [
    "verify --walker linux-2024,exact --max-steps 500 --steps",
    "record --event timer --period 53 --samples"])
def test_json_lines(old, arch, tmp_path, line):
    elf = old.task(arch, SMALL)
    old.framewalk(*line.split(), tmp_path / "was", elf)
    framewalk(*line.split(), tmp_path / "now", elf)
    was, now = (list(json_lines(tmp_path / name)) for name in ("was", "now"))
    assert len(was) > 10
    assert_kept(was, now)


@pytest.mark.parametrize("line, status", [
    ("verify --require exact @", 0), ("verify --require linux-2024 @", 1),
    ("verify --require exact --max-steps 9 @", 1), ("run --max-steps 9 @", 3),
    ("verify --walker absent @", 2), ("record --period 0 @", 2),
    ("run absent.c", 2), ("absent", 2), ("explain --at absent @", 2)])
def test_exit_statuses(old, line, status):
    arguments = words(line, old.task("s390x", SMALL))
    old.framewalk(*arguments, status=status)
    framewalk(*arguments, status=status)


def test_a_fault_and_a_tasks_own_status(old, arch, source, tmp_path):
    old.framewalk("build", "--arch", arch, "-o", tmp_path / "task.elf", source(
        "int main(int n) { return n > 1 ? 42 : *(volatile int *)8; }"))
    compare(old, "run", tmp_path / "task.elf", status=3)
    framewalk("run", tmp_path / "task.elf", "--", "argument", status=42)


@pytest.mark.parametrize("arguments", [
    "", "mode=run stepping=1 max-steps=200 quantum=50 event=timer",
    "mode=verify walkers=linux-2024,exact log-steps=1 only=leaf examples=1"
    " max-stack=3 stepper=interrupt",
    "mode=record period=31 packed=1 walkers=linux-2024 source=@",
    "mode=record period=31 kernel=0 skid=1-3 skid-policy=mixed seed=5",
    "mode=trace walkers=cfi",
    "mode=skid skid=0,1-2 seed=5 walkers=exact max-steps=200",
    "mode=explain step=50 from=48 to=52 walkers=linux-2024",
    "mode=explain at=1 hit=2 dump=1 max-steps=100 walkers=linux-2024"])
def test_boot_arguments(old, arch, arguments):
    arguments = arguments.replace("@", {"riscv64": "sbi-timer",
                                        "s390x": "cpu-timer"}[arch])
    was, now = (Log(capture(arch, old.task(arch, SMALL), arguments,
                            build / arch / "firmware.elf"))
                for build in (old.build, BUILD))
    assert was.end["result"] != "error"
    for kind in {kind for kind, _ in was.records} - {"progress", "table"}:
        # Sites and visits come in no stated order, and packed samples in no
        # stated number to a record.
        assert_kept({kind: was.all(kind)}, {kind: now.all(kind)},
                    [*COSTS, kind] if kind in ("site", "visits", "samples")
                    else [*COSTS, *ADDRESSES])


def test_boot_arguments_of_bringup(old, arch):
    def results(arguments, build):
        text = capture(arch, None,
                       f"mode=bringup filter={OLD_CHECKS} {arguments}",
                       build / arch / "firmware.elf")
        return re.findall(r"^(?:not )?ok .*|^trap/.*", text, re.M)

    for arguments in ["list=1",
                      "skip=fetch quick=1 strict=1 cpus=1 patience=20000"]:
        assert results(arguments, BUILD) == results(arguments, old.build) != []


@pytest.mark.parametrize("task", [
    "supervisor/bad_calls.c", "supervisor/signals.c", "supervisor/triggers.c",
    "libc/runtime.c", "hard/vdso_clock.c", "hard/coroutines.c"])
def test_system_calls_of_its_task_files(old, arch, task):
    was, now = compare(old, "run", old.task(arch, task), input="some input\n",
                       status=None, errors="backslashreplace")
    assert json.loads(was.stdout)["runs"][0]["result"] == "exited"
    assert now.stderr == was.stderr


def test_its_s390x_tasks_still_run_code_on_the_stack(old, source, tmp_path):
    old.framewalk("build", "--arch", "s390x", "-o", tmp_path / "elf", source("""
        __attribute__((noipa)) int apply(int (*f)(void)) { return f(); }
        int main(int argc, char **argv)
        {
            int inner(void) { return argc + 41; }
            return apply(inner);
        }"""))
    compare(old, "run", tmp_path / "elf", status=42)


def test_its_walker_files(old, arch):
    folder = old.root / "tests" / "walkers"
    elf = old.task(arch, SMALL)
    compare(old, "verify", elf, "--walker", "exact", "--walker",
            old.root / "docs" / "examples" / "my_walker.c")
    compare(old, "verify", elf, "--walker", "exact", "--walker",
            folder / "tables.c", "--walker-source", folder / "tables_build.c",
            "--walker-cflags", "'-DCFI_SECTION=\".eh_frame\"'",
            "--require", "tables")


def test_a_program_written_against_its_header(old, arch, tmp_path):
    """The same source, with each release's header and library."""
    outputs = []
    for root in (old.root, ROOT):
        elf = tmp_path / "caller.elf"
        framewalk("build", "--arch", arch, "-o", elf, "--cflags",
                  f"-Wall -Wextra -Werror -I{root}/lib/fwalk",
                  TASKS / "releases" / f"fwalk-{old.version}.c",
                  root / "build" / arch / "task" / "libfwalk.a")
        with open(elf, "rb") as itself:
            outputs.append(framewalk("run", elf, stdin=itself).stdout)
    assert "exact: end inner outer main other\n" in outputs[0]
    assert outputs[1] == outputs[0]


def test_its_embedding_example(old, arch, tmp_path):
    example = shutil.copytree(old.root / "docs" / "embed", tmp_path / "embed")
    shutil.copy(ROOT / "lib" / "fwalk" / "fwalk.h", example)
    shutil.copy(BUILD / arch / "libfwalk.a", example)
    *chain, stop = execute("make", "-s", "--no-print-directory", "-C", example,
                           f"ARCH={arch}", "run").stdout.split()
    assert (len(chain), stop) == (6, "end")


# The second promise: saved files open whole.

@pytest.mark.parametrize("task, line", [
    (SMALL, "run --task @"), (SMALL, "record --period 53 --skid 2-6"),
    (SMALL, "record --period 53"), (SMALL, "skid --skid 1-4 --max-steps 400"),
    (SMALL, "explain --from 40 --to 44"), ("hard/signals.c", "verify"),
    ("hard/signals.c", "trace"), ("hard/vdso_clock.c", "verify")])
def test_its_logs(old, arch, tmp_path, task, line):
    elf = old.task(arch, task)
    live, log = run_and_save(tmp_path / "live", arch, *words(line, elf), elf,
                             "--json", command=old.command)
    (tmp_path / "log").write_text(log)
    decoded = framewalk("decode", tmp_path / "log", "--json",
                        *["--elf", elf] * (1 + line.count("--task")))
    [was], [now] = (json.loads(done.stdout)["runs"] for done in (live, decoded))
    assert "log" not in now
    # Addresses in the vDSO are named from today's file.
    assert_kept(was, now, ["why"] if task == SMALL else [
        "file", "line", "offset", "chain_names", "truth_names"])


def test_its_baseline_of_the_suite(old, arch, tmp_path):
    """With its own ELF file site by site, and with today's suite."""
    saved = tmp_path / "baseline.json"
    saved.write_text(old.framewalk("verify", "--arch", arch, "--json").stdout)
    same = one_run("verify", "--baseline", saved,
                   old.build / arch / "suite.elf")
    assert same["baseline"] == {"by": "site", "unmatched": [], "worse": [],
                                "better": []}
    today = one_run("verify", "--baseline", saved, "--arch", arch)
    assert today["baseline"]["worse"] == []


def test_its_baseline_of_a_source_file(old, arch, tmp_path):
    """Today's C library and linker script make the same program of it."""
    command = ["verify", "--arch", arch, TASKS / SMALL]
    saved = tmp_path / "baseline.json"
    saved.write_text(old.framewalk(*command, "--json").stdout)
    baseline = one_run(*command, "--baseline", saved)["baseline"]
    assert (baseline["by"], baseline["worse"]) == ("site", [])


@pytest.mark.parametrize("name", ["image.elf", "image.bin"])
def test_its_images(old, arch, tmp_path, name):
    elf, image, log = old.task(arch, SMALL), tmp_path / name, tmp_path / "log"
    old.framewalk("image", "-o", image, "verify", elf)
    log.write_text(capture(arch, None, None, image))
    decoded = one_run("decode", log, "--elf", image)
    [live] = json.loads(old.framewalk("verify", "--json", elf).stdout)["runs"]
    assert walkers(decoded)["exact"]["exact"] == live["steps"]
    assert_kept(live, decoded, COSTS)
