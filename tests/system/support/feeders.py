"""The host programs of tests/fuzz, which feed libfwalk under the sanitizers."""
import os

from support.harness import BUILD, ROOT, execute

# `make coverage` has its own build of them.
UNIT = ROOT / os.environ.get("FRAMEWALK_UNIT", BUILD / "unit")


def feeder(arch, name, *arguments, **options):
    return execute(UNIT / arch / name, *arguments, timeout=900, **options)
