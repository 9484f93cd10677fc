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


def mended_example():
    """The tutorial's walker, after the change that the tutorial shows."""
    text = EXAMPLE.read_text()
    [diff] = re.findall(r"```diff\n(.*?)```", TUTORIAL.read_text(), re.S)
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
