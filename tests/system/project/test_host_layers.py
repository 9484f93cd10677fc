"""A layer of the host command uses only itself and the layers before it."""
import re
import subprocess

import pytest

from support.harness import BUILD, ROOT

SOURCES = ROOT / "tools/framewalk"
OBJECTS = BUILD / "host/tools/framewalk"
# Last come main.c and the command table, which lie in no folder.
LAYERS = ["base", "program", "walker", "machine", "session", "report",
          "commands", "."]


def layer(path):
    return path.parts[0] if len(path.parts) > 1 else "."


def sources(pattern):
    return [path.relative_to(SOURCES) for path in SOURCES.rglob(pattern)]


def includes():
    """(user, owner, header) for each #include of one of our own headers."""
    headers = {str(path): path for path in sources("*.h")}
    for path in sources("*.[ch]"):
        for name in re.findall(r'#\s*include\s*["<](.*)[">]',
                               (SOURCES / path).read_text()):
            if name in headers:
                yield path, headers[name], name
            else:
                assert not (SOURCES / path.parent / name).exists() and \
                    not name.startswith("tools/framewalk/"), \
                    f"{path} must include {name} by its layer's folder"


def calls():
    """(user, owner, symbol) for each symbol that one file takes of another."""
    files = {str(OBJECTS / path.with_suffix(".o")): path
             for path in sources("*.c")}
    listing = subprocess.run(["nm", "-A", "-g", "-P", *files], check=True,
                             capture_output=True, text=True).stdout
    rows = [(files[file], name, kind) for file, name, kind in
            re.findall(r"^(.*): (\S+) (\S)", listing, re.MULTILINE)]
    owners = {name: path for path, name, kind in rows if kind != "U"}
    for path, name, kind in rows:
        if kind == "U" and name in owners:
            yield path, owners[name], name


def upward(uses, layers):
    return {f"{user} uses {what}" for user, owner, what in uses
            if layers.index(layer(owner)) > layers.index(layer(user))}


@pytest.mark.parametrize("uses", [includes, calls])
def test_no_layer_uses_a_later_one(uses):
    assert {layer(path) for path in sources("*.[ch]")} == set(LAYERS)
    assert upward(uses(), LAYERS) == set()


@pytest.mark.parametrize("uses, found", [
    (includes, "session/session.h uses machine/machine.h"),
    (calls, "session/session_log.c uses machine_run")])
def test_the_check_finds_layers_in_the_wrong_order(uses, found):
    swapped = [{"machine": "session", "session": "machine"}.get(name, name)
               for name in LAYERS]
    assert found in upward(uses(), swapped)
