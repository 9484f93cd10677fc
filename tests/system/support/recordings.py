"""What the tests of recordings and of walkers on the host share."""
import shlex
import subprocess

from support.harness import ROOT, execute, json_lines, one_run

MAGIC = b"framewalk recording 1\n"
HEAD, FILE, RECORD, EVENTS = 1, 2, 3, 4
EXAMPLE = ROOT / "docs/examples/my_unwinder.py"


def command(*words):
    """The option that judges this program."""
    return ["--walker-command", shlex.join(map(str, words))]


def on_pipe(walker, output):
    """Compiles a walker file for the host, as a program on a pipe."""
    execute("gcc", "-O2", f"-I{ROOT}/lib/fwalk", walker,
            ROOT / "tests/native/on_pipe.c", "-ljansson", "-o", output)
    return command(output)


def with_steps(folder, *arguments, **options):
    """The run of `verify` or `replay`, and the lines of its --steps."""
    path = folder / "steps.jsonl"
    run = one_run(arguments[0], "--steps", path, *arguments[1:], **options)
    return run, list(json_lines(path))


def without_tables(run):
    """What a table cost depends on where it was built."""
    return {**run, "tables": None,
            "tasks": [without_tables(task) for task in run.get("tasks", [])]}


def zstd(data, *flags):
    return subprocess.run(["zstd", "-qc", *flags], input=data, check=True,
                          capture_output=True).stdout


def unpack(path):
    """A recording's parts, uncompressed."""
    return zstd(path.read_bytes().removeprefix(MAGIC), "-d")


def number(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 0x7f) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


def leb128(value):
    return bytes([value]) if value < 0x80 else \
        bytes([value & 0x7f | 0x80]) + leb128(value >> 7)


def read_parts(path):
    """[kind, task, name, bytes] for each, by docs/reference/recording.md."""
    data, at, parts = unpack(path), 0, []
    while at < len(data):
        kind, at = number(data, at)
        task, at = number(data, at)
        part = [kind, task]
        for _ in range(2):
            size, at = number(data, at)
            part.append(data[at:at + size])
            at += size
        parts.append(part)
    return parts


def pack_parts(parts):
    return b"".join(leb128(kind) + leb128(task) + leb128(len(name)) + name +
                    leb128(len(data)) + data
                    for kind, task, name, data in parts)


def write_parts(path, parts):
    path.write_bytes(MAGIC + zstd(pack_parts(parts)))
    return path


def bytes_of_steps(path):
    """Its size, less that of its files when they are compressed alone."""
    files = [part for part in read_parts(path) if part[0] == FILE]
    return path.stat().st_size - len(zstd(pack_parts(files), "-6"))
