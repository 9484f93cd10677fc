"""Being interrupted changes nothing, and the judge survives its walkers."""
import collections
import struct
import subprocess
import sys

import pytest

from support import machine
from support.harness import BUILD, VERDICTS, framewalk, qemu_user
from support.machine import SOURCES, boot, boot_with


def expected_registers(arch, dump):
    if arch == "s390x":
        return (bytes(n % 251 for n in range(704))
                + bytes.fromhex("00a80002 00010203"))
    values = [0x0123456789abcd00 + n for n in range(1, 64)] + [0x75]
    values[30] = struct.unpack("<64Q", dump)[30]  # t6, the dump's address
    return struct.pack("<64Q", *values)


@pytest.mark.parametrize("source", SOURCES)
def test_registers_are_the_same_stepped_as_not(source, build):
    arch = SOURCES[source][0]
    elf = build(arch, f"supervisor/registers_{arch}.S")
    dump = qemu_user(arch, elf, text=False).stdout
    assert dump == expected_registers(arch, dump)
    for mode in "mode=run", "stepping=1", "mode=verify walkers=frame":
        assert boot_with(source, elf, mode).output().encode("latin-1") == dump


def test_output_and_clock_are_the_same_stepped_as_not(arch, build, source):
    elf = build(arch, source(r"""
        #include <math.h>
        #include <stdio.h>
        #include <sys/time.h>

        int main(void)
        {
            volatile double x = 2;
            struct timeval now;

            printf("%.15f %.15f\n", sqrt(x), sin(x) / 3);
            gettimeofday(&now, NULL);
            printf("%ld\n", (long)now.tv_usec);
            return 7;
        }"""))
    plain, stepped = boot(arch, elf), boot(arch, elf, "stepping=1")
    numbers, microseconds = plain.output().splitlines()
    assert numbers == "1.414213562373095 0.303099142275227"
    assert 0 < int(microseconds) <= plain.end["steps"] // 1000
    assert (stepped.output(), stepped.end) == (plain.output(), plain.end)
    assert plain.end["status"] == 7


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_steps_alike(source, build):
    arch = SOURCES[source][0]
    elf = build(arch, "supervisor/interrupted.c")
    log = boot_with(source, elf, "mode=verify walkers=frame log-steps=1")
    assert log.output() == "right\n"
    assert log.truths() == machine.truths(arch, elf)
    assert log.end == boot_with(source, elf, "mode=run").end


@pytest.mark.parametrize("source", [
    source for source in SOURCES if source not in ("pmu-cycles", "sbi-timer")])
def test_a_walker_that_faults_or_hangs_has_crashed(source, build):
    arch, choice, change = SOURCES[source]
    log = boot(arch, build(arch, "supervisor/descend.c"),
               f"{choice} mode=verify log-steps=1 max-steps=60 "
               "walkers=faults,hangs,frame,overcounts",
               firmware=BUILD / arch / "bad-walkers.elf", change=change,
               result="max-steps")
    walks = log.all("walk")
    crashes = 0
    for step, truth in enumerate(log.truths()):
        faults, hangs, frame, overcounts = walks[4 * step:4 * step + 4]
        assert frame["chain"][0] == truth[0]
        crashes += truth[0] % 4 != 0
        for walk in faults, hangs, overcounts:
            expected = (("crashed", []) if truth[0] % 4
                        else (frame["verdict"], frame["chain"]))
            assert (walk["verdict"], walk["chain"]) == expected
    assert 0 < crashes < 60
    assert [walker["crashed"] for walker in log.all("walker")] == [
        crashes, crashes, 0, crashes]


def is_within(part, whole):
    rest = iter(whole)
    return all(entry in rest for entry in part)


def verdict(chain, truth, max_stack):
    if chain == truth[:max_stack]:
        return "exact"
    if chain == truth[:len(chain)]:
        return "truncated"
    if is_within(chain, truth):
        return "missing"
    return "extra" if is_within(truth, chain) else "wrong"


def test_totals_and_sites_add_up_from_the_chains(arch, build):
    log = boot(arch, build(arch, "demo.c"), "mode=verify log-steps=1 "
               "max-steps=6000 max-stack=6 examples=10", result="max-steps")
    truths = log.truths()
    for walker in log.all("walker"):
        walks, sites = ([record for record in log.all(kind)
                         if record["walker"] == walker["name"]]
                        for kind in ("walk", "site"))
        verdicts = [verdict(walk["chain"], truth, 6)
                    for walk, truth in zip(walks, truths)]
        claims = [each for each, walk in zip(verdicts, walks)
                  if walk["stop"] == "end"]
        assert len(verdicts) == 6000
        assert ({name: walker[name] for name in VERDICTS}
                == {name: verdicts.count(name) for name in VERDICTS})
        assert walker["claimed"] == len(claims)
        assert walker["silent"] == len(claims) - claims.count("exact")

        failures = collections.Counter(
            truth[0] for truth, each in zip(truths, verdicts)
            if each != "exact")
        assert {site["pc"]: site["count"] for site in sites} == failures
        examples = [site for site in sites if "chain" in site]
        assert (sorted((site["count"] for site in examples), reverse=True)
                == [count for _, count in failures.most_common(10)])
        for site in examples:
            assert site["chain"] == walks[site["step"]]["chain"]
            assert site["truth"] == truths[site["step"]][:6]
            assert site["truth"][0] == site["pc"]


@pytest.fixture
def busy_host():
    spin = "import time\nend = time.time() + 300\nwhile time.time() < end: 0"
    spinners = [subprocess.Popen([sys.executable, "-c", spin])
                for _ in range(2)]
    yield
    for spinner in spinners:
        spinner.kill()
        spinner.wait()


@pytest.mark.parametrize("command", [
    pytest.param(["verify"], marks=pytest.mark.full),
    ["record", "--period", 13]], ids=["verify", "record"])
@pytest.mark.parametrize("task", [
    "supervisor/interrupted.c",
    pytest.param("demo.c", marks=pytest.mark.full)])
def test_ten_runs_on_a_busy_host_give_the_same_bytes(arch, build, task,
                                                     command, busy_host):
    elf = build(arch, task)
    assert len({framewalk(*command, "--json", elf).stdout
                for _ in range(10)}) == 1


def test_a_slow_system_call_is_not_a_hung_walker(arch, build, source):
    """Clearing this much heap outlasts the watchdog."""
    elf = build(arch, source("""
        #include <stdlib.h>

        int main(void)
        {
            void *volatile block = malloc(100000000);

            return !block;
        }"""))
    log = boot(arch, elf, "mode=verify walkers=exact")
    assert log.end == boot(arch, elf).end
    assert log.one("walker")["exact"] == log.end["steps"]
