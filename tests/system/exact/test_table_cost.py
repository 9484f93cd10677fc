"""Building a table takes time linear in the program, however that grows."""
import pytest

from support.accuracy import without_cfi
from support.harness import one_run

PRELUDE = "long (*volatile hook)(long);\nint main(void) { return 0; }\n"


def many_functions(count):
    """Each calls the next, so that facts about one depend on all the rest."""
    return f"long f{count}(long n) {{ return hook(n) + 1; }}\n" + "".join(
        f"__attribute__((noinline)) long f{i}(long n)"
        f" {{ return n ? f{i + 1}(n + {i}) + n : 0; }}\n"
        for i in reversed(range(count)))


def one_long_function(count):
    """A switch in a loop, whose cases also jump back to one another."""
    cases = "".join(
        f"case {i}: at{i}: n = hook(n + {i});"
        f" if (n & 1) goto at{i // 2}; break;\n" for i in range(count))
    return f"long f(long n) {{ while (n) switch (hook(n)) {{ {cases} }}" \
           " return n; }\n"


@pytest.mark.parametrize("shape", [
    pytest.param(many_functions, marks=pytest.mark.full), one_long_function])
def test_cost_grows_in_step_with_the_program(arch, build, source, shape):
    costs = []
    for count in (100, 400, 700):
        elf = build(arch, source(PRELUDE + shape(count), f"size{count}.c"))
        costs.append([
            one_run("record", "--tables", "target",
                    program)["tables"][0]["instructions"]
            for program in (elf, without_cfi(arch, elf))])

    # Were it quadratic, the second 300 would cost 2.2 times the first.
    for small, medium, large in zip(*costs):
        assert 0 < large - medium < 1.25 * (medium - small)
