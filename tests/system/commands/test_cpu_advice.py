"""An illegal instruction names the --cpu that has the program's extensions."""
import re

import pytest

from support.harness import framewalk


def fault(build, source, march, instruction, *options):
    elf = build("riscv64", source(
        f'int main(void) {{ __asm__ volatile("{instruction}"); }}'),
        "--cflags", f"-march={march}")
    said = framewalk("run", elf, *options, status=3).stderr
    assert "illegal" in said
    return elf, re.search(r"built for (.*): try --cpu ([^ )]*\w)", said)


@pytest.mark.parametrize("march, instruction, lacking", [
    ("rv64gcv", "vsetvli t0, zero, e8, m1, ta, ma", "v"),
    ("rv64gcv_zvl256b_zba", "csrr t0, vlenb", "v"),
    ("rv64gc_zknh", "sha256sum0 t0, t0", "zknh")])
def test_the_cpu_that_is_named_works(build, source, march, instruction,
                                     lacking):
    elf, advice = fault(build, source, march, instruction)
    assert advice[1] == lacking
    assert ("vlen=256" in advice[2]) == ("zvl256b" in march)
    framewalk("run", elf, "--cpu", advice[2])


@pytest.mark.parametrize("march, instruction, options", [
    ("rv64gc", ".4byte 0x0000000b", []), ("rv64gcv", "unimp", []),
    ("rv64gcv", "csrr t0, satp", []),
    ("rv64gcv", ".4byte 0x0000000b", ["--cpu", "rv64,v=true,vext_spec=v1.0"])])
def test_no_advice_where_no_cpu_would_help(build, source, march, instruction,
                                           options):
    assert fault(build, source, march, instruction, *options)[1] is None
