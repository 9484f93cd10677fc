"""Programs as the cross compilers make them: with glibc, not our flags."""
from support.harness import TASKS, execute


def build_static(arch, name, folder, *flags):
    """Builds a source of tests/tasks/glibc, and gives the ELF file."""
    source = TASKS / "glibc" / name
    compiler = "g++" if source.suffix == ".cc" else "gcc"
    elf = folder / source.stem
    execute(f"{arch}-linux-gnu-{compiler}", "-O2", "-static", source, *flags,
            "-o", elf)
    return elf
