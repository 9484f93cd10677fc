"""explain: its labels, its reasons, its choice of step, and its files."""
import functools
import re
import xml.etree.ElementTree as ElementTree

import pytest

from support.explain_oracle import (LINK, check_against_cfi,
                                    check_against_history, check_names, number,
                                    registers)
from support.harness import (TASKS, execute, framewalk, json_lines, one_run,
                             walkers)
from support.reason_oracle import check_reasons

LABELS = "explain/labels.c"
ON_THE_STACK = {7001, 7002, 7004, 7005, 7006, 7011, 7012, 7013, 7014}
FULL = pytest.mark.full


@functools.lru_cache(maxsize=4)
def every_step(elf, *options):
    return one_run("explain", elf, "--from", 0, *options)["range"]


def refusal(*arguments):
    done = framewalk("explain", *arguments, status=2)
    assert not done.stdout
    return done.stderr


# ---- Labels ----

@pytest.mark.parametrize("options", [
    "-O0", pytest.param("-O2", marks=FULL),
    pytest.param("--cc clang -O0", marks=FULL),
    pytest.param("--cc clang -O2", marks=FULL),
    pytest.param("--cc clang -O2 --cflags -fomit-frame-pointer", marks=FULL)])
def test_labels_are_right_at_every_instruction(arch, build, options):
    elf = build(arch, LABELS, *options.split())
    steps = every_step(elf)
    assert check_against_history(arch, steps) > len(steps)
    assert check_names(steps) >= ON_THE_STACK
    if "clang" not in options:
        assert check_against_cfi(arch, elf, steps) > len(steps)
    passed = {number(slot["value"]) for step in steps for slot in step["slots"]
              if slot["label"] == "stack argument of variadic"}
    assert {8008, 8009} <= passed <= {5, 6, 7, 8008, 8009}


@FULL
@pytest.mark.parametrize("arch, task, cflags", [
    ("riscv64", LABELS, "-Os -msave-restore -fomit-frame-pointer"),
    ("s390x", "hard/dynamic_frames.c", "-mpacked-stack -msoft-float"),
    *[(arch, f"hard/{name}.c", "") for arch in LINK
      for name in ("signals", "coroutines", "long_jump")]])
def test_labels_on_hard_stacks(build, arch, task, cflags):
    elf = build(arch, task, "--cflags", cflags or "-O2")
    steps = every_step(elf, "--to", 1500, "--walker", "exact")
    assert check_against_history(arch, steps) > len(steps) / 2
    check_names(steps)
    for step in steps:
        assert bool(step["walkers"]) != step.get("unjudged", False)


def test_a_frame_goes_stale_when_its_call_ends(arch, build):
    steps = every_step(build(arch, LABELS, "-O0"))
    last = max(step["step"] for step in steps
               if step["place"].startswith("many+"))
    during = next(step for step in steps if step["place"].startswith("leaf+"))
    [slot] = [slot for slot in during["slots"]
              if slot["kind"] == "return-address" and slot.get("owner") == 1]
    [later] = [other for other in steps[last + 1]["slots"]
               if other["address"] == slot["address"]]
    assert slot["live"] and slot["value"] == during["truth"][2]
    assert (later["live"], later["label"], later["value"]) == (
        False, "return address of many", slot["value"])


@pytest.mark.parametrize("arch, flags", [
    ("riscv64", "0"), ("s390x", "0"), ("s390x", "SA_SIGINFO")])
def test_a_signal_frame_and_an_overwritten_word(arch, flags, source):
    step = one_run("explain", "--arch", arch, "-O0", "--at", "exit",
                   "--cflags", f"-DFLAGS={flags}", source("""
        #include <signal.h>
        #include <stdlib.h>
        void smash(long *word, long *end, long value)
        {
            while (word < end && *word != value)
                word++;
            *word = 0x4142;
        }
        void handler(int number)
        {
            long mine = 0;
            smash(&mine, &mine + 40, (long)__builtin_return_address(0));
            exit(0);
        }
        struct sigaction action = { { handler }, 0, FLAGS };
        int main(void) { sigaction(SIGUSR1, &action, 0); raise(SIGUSR1); }
        """))
    assert [frame["kind"] for frame in step["frames"][:4]] == [
        "call", "call", "signal", "call"]
    [pc] = [slot for slot in step["slots"] if slot["label"] == "interrupted pc"]
    assert pc["value"] == step["truth"][3]
    [hit] = [slot for slot in step["slots"] if "OVERWRITTEN" in slot["label"]]
    assert (hit["kind"], hit["owner"], hit["value"]) == (
        "return-address", 1, "0x4142")
    assert hit["label"].endswith("by smash")
    assert f"{hit['address']} (" in walkers(step)["exact"]["why"]


# ---- Walkers ----

def test_every_step_agrees_with_verify(arch, build, tmp_path):
    elf = build(arch, LABELS, "-O0")
    framewalk("verify", elf, "--steps", tmp_path / "steps")
    lines = list(json_lines(tmp_path / "steps"))
    assert len(lines) == len(every_step(elf))
    for line, step in zip(lines, every_step(elf)):
        assert (line["step"], line["truth"]) == (step["step"], step["truth"])
        for name, walk in walkers(step).items():
            assert walk["chain"] == line["chains"][name]
            assert walk["verdict"] == line["verdicts"][name]
            assert ("why" in walk) == (walk["verdict"] != "exact")
    failures = sum(verdict != "exact" for line in lines
                   for verdict in line["verdicts"].values())
    assert check_reasons(arch, every_step(elf)) == failures > len(lines) / 2


def test_reads_account_for_each_chain(arch, build):
    for step in every_step(build(arch, LABELS, "-O0")):
        memory = {slot["address"]: slot["value"] for slot in step["slots"]}
        for walk in step["walkers"]:
            values = {read.get("value") for read in walk["reads"]}
            assert values >= set(walk["chain"][1:])
            for read in walk["reads"]:
                if "register" in read:
                    assert number(read["value"]) == registers(step)[
                        read["register"]]
                elif read["address"] in memory and "value" in read:
                    assert read["value"] == memory[read["address"]]


@pytest.mark.parametrize("arch, walker, position, reason", [
    ("riscv64", "linux-2024", "prologue",
     "It stops after main: dynamic has not made its frame yet, so s0 is its "
     "caller's, and it read the right address, at "),
    ("riscv64", "linux-2024", "body",
     "it trusted ra, which is left over from a call that dynamic made"),
    ("riscv64", "linux-2024", "epilogue",
     "dynamic has already given s0 back to its caller"),
    ("s390x", "linux-2024", "prologue",
     "dynamic has lowered r15 but not stored its backchain"),
    ("s390x", "linux-2024", "epilogue",
     "It skips main: dynamic has already taken its frame down"),
    ("s390x", "linux-2023", "body", ") for a return address.")])
def test_reasons(build, arch, walker, position, reason):
    assert any(reason in walkers(step)[walker].get("why", "")
               for step in every_step(build(arch, LABELS, "-O0"))
               if step["place"].startswith("dynamic+")
               and step["position"] == position)


def test_in_a_recursion_a_stale_copy_gets_the_blame(build, source):
    elf = build("s390x", source("""
        int down(int n) { return n ? down(n - 1) + n : 0; }
        int main(void) { return down(4) - 10; }
        """), "-O0")
    reasons = [walk["why"] for step in every_step(elf)
               for walk in [walkers(step)["linux-2023"]]
               if walk["verdict"] == "extra" and step["position"] == "body"
               and step["place"].startswith("down+")]
    assert any("It lists down once too often" in why for why in reasons)
    assert all("(stale: " in why or "(unused)" in why for why in reasons)


def test_a_walker_of_ones_own(arch, build, source):
    walker = source("""
        #include <fwalk.h>
        enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
                const struct fwalk_regs *regs, struct fwalk_chain *chain)
        {
            const struct fwalk_memory *memory = &target->memory;
            const volatile uint64_t *window = memory->window;
            uint64_t sp = regs->reg[%d], word;

            word = window[(sp - memory->low) / 8];
            fwalk_read(memory, sp + 8, &word);
            fwalk_read(memory, 16, &word);
            for (;;)
                chain->entry[chain->count++] = word;
        }
        """ % {"riscv64": 2, "s390x": 15}[arch], "mine.c")
    step = one_run("explain", build(arch, LABELS, "-O0"), "--at", "leaf",
                   "--walker", walker)
    walk, sp = walkers(step)["mine"], number(step["frames"][0]["low"])
    assert [read.get("address") for read in walk["reads"]] == [
        None, hex(sp), hex(sp + 8), "0x10"]
    assert walk["reads"][-1]["failed"]
    assert walk["why"] == ("It crashed after reading 0x10: "
                           "it ran past the end of its chain.")


# ---- Choosing the step ----

def test_places_and_hits_choose_the_same_step(build):
    elf = build("s390x", LABELS, "-O0")
    steps = every_step(elf)
    visits = [step for step in steps if step["place"] == "saver+0x0"]
    line = 1 + (TASKS / LABELS).read_text().splitlines().index(
        "\t\tsum += va_arg(arguments, long);")
    arrivals = [now for before, now in zip(steps, steps[1:])
                if now.get("line") == line != before.get("line")]
    assert (len(visits), len(arrivals)) == (3, 9)
    after = steps[visits[1]["step"] + 1]
    for options, wanted in [
            (["--at", "saver", "--hit", 3], visits[2]),
            (["--at", after["place"], "--hit", 2], after),
            (["--at", f"labels.c:{line}", "--hit", 9], arrivals[8]),
            (["--step", steps[-1]["step"]], steps[-1])]:
        step = one_run("explain", elf, *options)
        for slot in wanted["slots"]:
            slot.pop("changed", None)
        assert {key: step[key] for key in wanted} == wanted
        assert re.match(r"GCC [\d.]+ .*-mbackchain .*-O0 ", step["flags"])


@pytest.fixture(scope="module")
def optimised(build, tmp_path_factory):
    path = tmp_path_factory.mktemp("places") / "places.c"
    path.write_text("""volatile int sink;
        static void folded(void) { sink = 1; }
        void merged(void) { sink = 2; }
        static void unused(void) { sink = 3; }
        __attribute__((noinline)) void idle(void) { sink = 4; }

        int main(void) { folded(); merged(); if (!sink) idle();
            while (sink++ < 4000) {} return 0; }
        """)
    return build("s390x", path)


@pytest.mark.parametrize("options, words", [
    ("--at mian", "has no function named mian. Did you mean main"),
    ("--at folded", "folded was inlined into main, so it has no frame of its "
     "own; build with -O0"),
    ("--at merged", "merged never runs; it was inlined into main"),
    ("--at unused", "unused was inlined or optimised away"),
    ("--at places.c:5", "places.c:5 never runs"),
    ("--at sink", "sink is a variable"),
    ("--at main+0x999", "is past the end of main"),
    ("--at main --hit 2", "main runs only once"),
    ("--at places.c:6", "the nearest lines that do are 5 and 7"),
    ("--at place.c:5", "Did you mean places.c"),
    ("--at main+x", "expected SYMBOL, SYMBOL+OFFSET"),
    ("--step 60 --max-steps 50", "no step 60: the last step is 49, by --max"),
    ("--at main --step 3", "give one"),
    ("--hit 2", "needs --at"),
    ("--from 9 --to 8", "--to 8 is before --from 9"),
    ("--from 0 --to 50000", "at most 50,000 steps"),
    ("", "try --at main")])
def test_refusals(optimised, options, words):
    assert words in refusal(optimised, *options.split())


@FULL
def test_a_long_run_asks_for_a_range(optimised):
    assert "--from 0 --to 9999" in refusal(optimised, "--from", 0)


@FULL
def test_a_page_says_what_it_lacks_if_main_never_runs(source, tmp_path):
    done = framewalk("explain", "--arch", "s390x", "--html", tmp_path / "page",
                     source("""
        #include <unistd.h>
        __attribute__((constructor)) void early(void)
        {
            for (volatile int i = 0; i < 1000; i++)
                continue;
            _exit(0);
        }
        int main(void) { return 0; }"""))
    assert "steps 0 to 1000 of a longer run; --from 1001 " in done.stderr


def test_a_refusal_keeps_the_old_page(optimised, tmp_path):
    page = tmp_path / "page.html"
    page.write_text("old")
    assert "outside --from and --to" in refusal(optimised, "--html", page,
                                                "--to", 5, "--at", "main")
    assert list(tmp_path.iterdir()) == [page] and page.read_text() == "old"


@FULL
def test_clangs_flags_are_shown_for_an_elf(build):
    elf = build("riscv64", LABELS, "--cc", "clang", "-O2")
    text = framewalk("explain", elf, "--at", "leaf").stdout
    assert re.search(r"^compiler +Clang [\d.]+ -O2 ", text, re.MULTILINE)


# ---- Files ----

def test_the_drawing_is_text_and_its_labels_can_go(source, tmp_path):
    program = source("int main(int n, char **v)\n{\n"
                     "\tlong secret = 41;\n"
                     "\treturn n < 0 && secret; /* </text>\x1b */\n}\n",
                     "<a&b>.c")

    def drawing(*options):
        done = framewalk("explain", "--arch", "riscv64", "-O0", program, "--at",
                         "<a&b>.c:4", "--svg", tmp_path / "out.svg", *options)
        assert "\x1b" not in done.stdout
        root = ElementTree.parse(tmp_path / "out.svg").getroot()
        return "\n".join(root.itertext()), done.stdout

    for text in drawing():
        assert "<a&b>.c:4" in text and "n < 0 && secret; /* </text>? */" in text
        assert "secret = 41" in text and "saved fp" in text
    for text in drawing("--no-labels"):
        assert "0x29" in text
        assert "secret = 41" not in text and "saved fp" not in text


@FULL
def test_gdb_finds_the_truth_in_the_core(arch, tmp_path):
    core = tmp_path / "step.core"
    step = one_run("explain", "--arch", arch, "-O0", TASKS / LABELS, "--at",
                   "leaf", "--hit", 6, "--core", core)
    assert [frame["function"] for frame in step["frames"]] == [
        "leaf", "saver", "saver", "main", "_start"]
    done = execute("gdb-multiarch", "-nx", "-batch", "-iex",
                   "set debuginfod enabled off", f"{core}.elf", core,
                   "-ex", "set backtrace past-main", "-ex",
                   "set print frame-info location-and-address", "-ex", "bt",
                   "-ex", "up", "-ex", "print depth", "-ex", "print kept",
                   "-ex", "print sink", "-ex", "print/x $sp")
    assert "warning" not in done.stderr
    chain = re.findall(r"^#\d+ +(0x\w+)", done.stdout, re.MULTILINE)
    assert [hex(number(pc)) for pc in chain[-6:-1]] == step["truth"]
    assert re.findall(r"^\$\d = (.*)", done.stdout, re.MULTILINE) == [
        "1", "2.5", "0", step["frames"][1]["low"]]
