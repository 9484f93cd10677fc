"""What the tests of users' walkers share."""
import re
import shlex

from support.harness import BUILD, ROOT, TASKS, execute

WALKERS = ROOT / "tests" / "walkers"
EXAMPLE = BUILD / "share" / "examples" / "my_walker.c"
TUTORIAL = ROOT / "docs" / "own-walker.md"
RECURSION = TASKS / "recursion.c"
POSITIONS = ["prologue", "body", "epilogue", "frameless", "unlinked"]
FAILURES = ["truncated", "missing", "extra", "wrong", "crashed"]

# What a walker does, and a pattern for the cause that is reported.
MISDEEDS = {
    "null_read": ("chain->count = *(volatile size_t *)8", "fault"),
    "null_write": ("*(volatile long *)0x1b8 = 0", "fault"),
    "runs_on": ("for (;;) chain->entry[chain->count++] = 1", "past the end"),
    "one_over": ("chain->entry[chain->capacity] = 1", "past the end"),
    "far_over": ("chain->entry[20000] = 1", "past the end"),
    "one_under": ("chain->entry[-1] = 1", "before the start"),
    "far_under": ("for (long i = 0;; i--) chain->entry[i] = 1", "fault"),
    "overcounts": ("chain->count = chain->capacity + 1", "count is more"),
    "widens": ("chain->capacity++", "entry or capacity"),
    "no_reason": ("stop = 99", "no enum fwalk_stop"),
    "recurses": ('recurse("")', "overflowed its stack"),
    "asserts": ("assert(!chain)", "breakpoint|illegal"),
}


def misbehaving(source, name, misdeed):
    return source(f"#include <assert.h>\n#define MISDEED {misdeed}\n"
                  f'#include "{WALKERS}/misbehaves.c"\n', f"{name}.c")


def mended_example(example=EXAMPLE, tutorial=TUTORIAL):
    """A tutorial's walker, after the change that the tutorial shows."""
    text = example.read_text()
    [diff] = re.findall(r"```diff\n(.*?)```", tutorial.read_text(), re.S)
    old, new = ("".join(line[1:] for line in diff.splitlines(True)
                        if line[0] in " " + sign) for sign in "-+")
    assert text.count(old) == 1
    return text.replace(old, new)


def failures(tally):
    return sum(tally[verdict] for verdict in FAILURES)


def hints(text):
    """The `explain` commands in a report."""
    return re.findall(r"^[# ]+(\S*framewalk'? explain .*)$", text, re.M)


def run_hint(command, **options):
    return execute(*shlex.split(command), **options)
