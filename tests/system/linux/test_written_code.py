"""Code that a task writes runs only where the page allows, on both ISAs."""
import pytest

from support.harness import (TASKS, Symbols, binutil, framewalk, json_lines,
                             one_run, qemu_user, walkers)

FAULT = {"riscv64": "instruction page fault", "s390x": "protection fault"}

NESTED = """
    #include <stdio.h>

    __attribute__((noipa)) int apply(int (*f)(int), int x) { return f(x) + 1; }

    int main(int argc, char **argv)
    {
        int offset = argc + 40;
        int add(int x) { return x + offset; }

        printf("%d\\n", apply(add, 1));
    }"""


@pytest.fixture
def copier(arch, build):
    return build(arch, "linux/written_code.c", TASKS / "linux/written_code.S")


def test_a_writable_section_of_code_runs(arch, copier, tmp_path):
    qemu_user(arch, copier)
    run = one_run("verify", "--walker", "exact,cfi,code", "--steps",
                  tmp_path / "steps", copier)
    assert (run["status"], run["unjudged"]) == (0, 0)
    assert [walker["silent"] for walker in walkers(run).values()] == [0] * 3
    symbols = Symbols(arch, copier)
    chains = (symbols.names(step["truth"])
              for step in json_lines(tmp_path / "steps"))
    assert {tuple(names) for names in chains if names[0] == "work"} == {
        ("work", None, "outer", "main", "_start")}
    # The file's bytes there are not what ran.
    assert not any(site.get("instruction")
                   for site in walkers(run)["exact"]["sites"]
                   if symbols.name(site["pc"]) is None)


@pytest.mark.parametrize("place", ["heap", "stack"])
def test_the_heap_and_the_stack_do_not_run(arch, copier, place):
    plain = one_run("run", copier, "--", place, status=3)
    assert plain["fault"]["cause"] == FAULT[arch]
    assert Symbols(arch, copier).names(plain["fault"]["chain"]) == [
        None, "outer", "main", "_start"]
    stepped = one_run("verify", copier, "--", place, status=3)
    assert (stepped["steps"], stepped["fault"]) == (plain["steps"],
                                                    plain["fault"])


def test_an_older_s390x_runs_any_page_that_it_can_read(build):
    elf = build("s390x", "linux/written_code.c", TASKS / "linux/written_code.S")
    run = one_run("verify", "--cpu", "qemu,iep=off", elf, "--", "heap")
    assert (run["status"], run["unjudged"]) == (0, 0)


def test_a_pointer_to_a_nested_function(arch, build, source):
    elf = build(arch, source(NESTED))
    assert framewalk("run", elf).stdout == "43\n"
    assert qemu_user(arch, elf).stdout == "43\n"
    assert walkers(one_run("verify", elf))["exact"]["silent"] == 0


def test_an_archive_can_ask_for_an_executable_stack(arch, source, tmp_path):
    binutil(arch, "gcc", "-O2", "-c", source(NESTED), "-o", tmp_path / "main.o")
    binutil(arch, "ar", "rc", tmp_path / "main.a", tmp_path / "main.o")
    assert framewalk("run", tmp_path / "main.a").stdout == "43\n"


def test_a_signal_at_an_address_that_is_written_later(arch, build, source):
    elf = build(arch, source("""
        #include <framewalk.h>
        #include <signal.h>
        #include <string.h>

        extern char stub[], stub_end[], arena[];
        static volatile int raised;
        static void handler(int number) { raised++; }
        static long work(long number) { return number + raised; }

        int main(void)
        {
            signal(SIGUSR1, handler);
            framewalk_raise_at(SIGUSR1, arena);
            memcpy(arena, stub, stub_end - stub);
            __builtin___clear_cache(arena, arena + 128);
            return ((long (*)(long, long (*)(long)))arena)(40, work);
        }"""), TASKS / "linux/written_code.S")
    framewalk("run", elf, status=41)
