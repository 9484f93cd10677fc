"""The firmware's side of record and trace: supervisor chains, and costs."""
import itertools

import pytest

from support.harness import BUILD, TASKS, Symbols
from support.machine import SOURCES, boot, boot_with

KERNEL, USER = 2**64 - 128, 2**64 - 512
WRITER = "supervisor/writer.c"
WRITE = ["_write_r", "inner", "outer", "main", "_start"]
SERVING = ["serve_write", "call_serve", "call_main", "context_root"]
EVERY_STEP = "mode=record kernel=1 period=1"


def names(symbols, chain):
    """A function's name, without the suffix of a compiler's clone."""
    return [name and name.split(".")[0]
            for name in symbols.names(map(hex, chain))]


def parts(sample):
    chain = sample["chain"]
    assert chain[0] == KERNEL
    return chain[1:chain.index(USER)], chain[chain.index(USER) + 1:]


@pytest.fixture(scope="module")
def firmware(arch):
    return Symbols(arch, BUILD / arch / "firmware.elf")


@pytest.fixture(scope="module")
def exact(arch, build):
    return boot(arch, build(arch, WRITER), EVERY_STEP)


def inside_write(log):
    """The samples of the task's first system call."""
    return next(list(group) for inside, group in itertools.groupby(
        log.all("sample"), lambda sample: "kernel_stop" in sample) if inside)


def test_whole_chains_from_inside_write(arch, build, exact, firmware):
    """The truth: a pc that is a function's first was called, or jumped to."""
    task = Symbols(arch, build(arch, WRITER))
    samples = inside_write(exact)
    before = None
    for sample in samples:
        kernel, user = parts(sample)
        assert names(task, user) == WRITE
        assert sample["claimed"] and sample["address"] == kernel[0]
        assert names(firmware, kernel)[-2:] == SERVING[-2:]
        if before and kernel[1:] != before[1:]:
            called = (kernel[2:] == before[1:]
                      and 0 < kernel[1] - before[0] <= 8)
            assert called or kernel == before[1:]
        before = kernel
    deepest = max((parts(sample)[0] for sample in samples), key=len)
    assert names(firmware, deepest)[:4] == [
        "mmu_find", "task_may_access", "task_read", "write_console"]
    assert len(samples) > 100


def test_system_calls_count_toward_the_period(arch, build, exact):
    totals, end = exact.one("record"), exact.end
    assert end == boot(arch, build(arch, WRITER)).end
    assert totals["kernel_samples"] == totals["kernel_steps"] > 0
    assert totals["samples"] == end["steps"] + totals["kernel_steps"] - 1
    log = boot(arch, build(arch, WRITER),
               "mode=record kernel=1 period=17 walkers=frame")
    assert [sample["address"] for sample in log.all("sample")] == [
        sample["address"] for sample in exact.all("sample")[16::17]]


@pytest.mark.full
@pytest.mark.parametrize("source", SOURCES)
def test_supervisor_samples_do_not_depend_on_the_source(build, source):
    arch = SOURCES[source][0]
    elf = build(arch, "supervisor/signals.c")
    everything = boot(arch, elf, f"{EVERY_STEP} max-stack=2").all("sample")
    log = boot_with(source, elf, "mode=record kernel=1 period=31 max-stack=2")
    assert log.all("sample") == [{**sample, "n": sample["n"] // 31}
                                 for sample in everything[30::31]]


def supervisor_chains(arch, build, exact, walker):
    """Pairs of the true chain and the walker's, at each step of the call."""
    log = boot(arch, build(arch, WRITER), f"{EVERY_STEP} walkers={walker}")
    return [(parts(truth)[0], parts(sample)[0]) for truth, sample in zip(
        inside_write(exact), inside_write(log), strict=True)]


def test_frame_walks_the_supervisor(arch, build, exact):
    """The share is set by the length of the supervisor's prologues."""
    pairs = supervisor_chains(arch, build, exact, "frame")
    assert all(chain in (truth, truth[:1] + truth[2:], truth[:1])
               for truth, chain in pairs)
    assert sum(truth == chain for truth, chain in pairs) > 0.7 * len(pairs)


def test_linux_2024_misses_only_a_caller_that_has_no_record_yet(build):
    exact = boot("riscv64", build("riscv64", WRITER), EVERY_STEP)
    symbols = Symbols("riscv64", BUILD / "riscv64" / "firmware.elf")
    newer = supervisor_chains("riscv64", build, exact, "linux-2024")
    assert sum(truth == chain for truth, chain in newer) > len(newer) / 2
    entries = {span[0] for _, span in symbols.ranges}
    assert all(chain == truth[:1] + truth[2:]
               for truth, chain in newer if truth[0] in entries)

    # The older one starts from the ra register, which at an entry is right.
    # It does not read the record at the very end of the stack.
    older = supervisor_chains("riscv64", build, exact, "linux-2019")
    assert all(chain == (truth[1:-1] or truth[1:])
               for truth, chain in older if truth[0] in entries)


def test_max_stack_counts_both_parts_and_no_marker(arch, build, exact):
    log = boot(arch, build(arch, WRITER), f"{EVERY_STEP} max-stack=4")
    for whole, cut in zip(inside_write(exact), inside_write(log), strict=True):
        kernel, user = parts(whole)
        assert parts(cut) == (kernel[:4], user[:max(0, 4 - len(kernel))])
        assert (cut["stop"], cut["claimed"]) == ("full", 0)


def unpacked(log):
    """Every sample of a log, read from `samples` records as the manual says."""
    for kind, record in log.records:
        if kind == "sample":
            yield record
        if kind != "samples":
            continue
        record = dict(record)
        numbers, chain = iter(record.pop("list")), []
        for n, header in enumerate(numbers, record["n"]):
            kept, fresh = divmod(header, 0x10000)
            chain = (list(itertools.islice(numbers, fresh))
                     + chain[len(chain) - kept:])
            yield {**record, "n": n, "chain": chain,
                   "address": chain[chain[0] == KERNEL]}


def test_packed_samples_are_the_same_samples(arch, build, exact):
    log = boot(arch, build(arch, WRITER), f"{EVERY_STEP} packed=1")
    assert list(unpacked(log)) == exact.all("sample")
    assert log.one("record")["drain"] < exact.one("record")["drain"] / 4


def test_trace_gives_each_call_with_its_stack(arch, build):
    elf = build(arch, WRITER)
    task, vdso = Symbols(arch, elf), Symbols(arch, BUILD / arch / "vdso.elf")
    log = boot(arch, elf, "mode=trace")
    write, clock, end = log.all("syscall")
    assert (write["name"], write["args"][0], write["result"]) == (
        "write", 1, 17)
    assert names(task, write["chain"]) == WRITE
    assert names(vdso, clock["chain"][:2]) == [
        "vdso_read_clock", {"riscv64": "__vdso_clock_gettime",
                            "s390x": "__kernel_clock_gettime"}[arch]]
    assert names(task, clock["chain"])[-2:] == ["main", "_start"]
    assert end["name"] == "exit_group" and "result" not in end
    assert end["step"] == log.end["steps"] - 1
    assert log.one("trace") == {"walker": "exact", "calls": 3}

    # On s390x that takes Linux's rule for the wrapper frame.
    linux = boot(arch, elf, "mode=trace walkers=linux-2024")
    assert linux.all("syscall")[1]["chain"] == clock["chain"]


METERED = """
    #include <stdio.h>
    #define DEPTH 15
    #define TURNS 1000000
    #define main spin
    #include "%s/supervisor/descend.c"
    #undef main

    /* The machine's own count, which takes the supervisor and the SBI in. */
    static unsigned long machine_clock(void)
    {
        unsigned long now;
    #ifdef __riscv
        __asm__ volatile("rdinstret %%0" : "=r"(now));
    #else
        __asm__ volatile("stckf %%0" : "=Q"(now) : : "cc");
    #endif
        return now;
    }

    int main(void)
    {
        int (*volatile work)(void) = spin;
        unsigned long start = machine_clock();

        work();
        printf("%%lu", machine_clock() - start);
    }""" % TASKS


def test_sampling_adds_at_most_a_tenth(arch, build, source):
    """The task times itself. Its samples fit the buffer undrained."""
    elf = build(arch, source(METERED))
    timer = {"riscv64": "sstc", "s390x": "cpu-timer"}[arch]
    log = boot(arch, elf, f"mode=record period=10000 packed=1 source={timer}")
    assert {len(sample["chain"]) for sample in unpacked(log)} == {16}
    added = int(log.output()) / int(boot(arch, elf).output()) - 1
    assert 0.03 < added <= 0.10
    assert log.one("record")["per_sample"] == pytest.approx(added * 10000,
                                                            abs=20)


def test_atomics_elsewhere_in_a_task_add_little_to_a_sample(build, source):
    """Every program with glibc has lr and sc, and few samples land there."""
    atomic = source("__attribute__((aligned(256))) int swap(int *word) "
                    "{ return __sync_val_compare_and_swap(word, 0, 1); }")
    plain, with_atomic = (
        boot("riscv64", build("riscv64", "supervisor/descend.c", *more,
                              "--cflags", "-DTURNS=1000000 -Wl,-u,swap"),
             "mode=record period=10000 source=sstc").one("record")["per_sample"]
        for more in ([], [atomic]))
    assert plain < with_atomic <= plain + 15


@pytest.mark.full
def test_the_buffer_drains_as_it_fills(arch, build):
    """These samples fill it more than a hundred times."""
    elf = build(arch, "supervisor/descend.c", "--cflags", "-DTURNS=20000")
    log = boot(arch, elf, "mode=record period=1 packed=1 walkers=frame")
    assert [sample["n"] for sample in unpacked(log)] == list(
        range(1, log.end["steps"]))
    assert log.one("record")["lost"] == 0


def test_the_stack_at_sigreturn_goes_through_the_signal_frame(arch, build):
    elf = build(arch, "supervisor/signals.c")
    call = next(call for call in boot(arch, elf, "mode=trace").all("syscall")
                if call["name"].endswith("sigreturn"))
    assert call["claimed"]
    assert names(Symbols(arch, elf), call["chain"][1:]) == [
        "_kill_r", "nest", None, "_kill_r", "nesting", "main", "_start"]
