/* Checks of input files. Each failure names the file and the cause. */
#pragma once

#include <gelf.h>

#include "program/isa.h"

bool elf_check_magic(const struct buffer *file);

/* The ISA of an object file or an archive; NULL if it has no ELF member. */
const struct isa *elf_check_object(const char *name, const struct buffer *file);

/* Whether such a file asks for an executable stack, as GCC's trampolines need. */
bool elf_check_executable_stack(const char *name, const struct buffer *file);

/* Whether the task can write to that address of its file. */
bool elf_check_writable(Elf *elf, uint64_t address);

/* The ISA of a task that the firmware can load. */
const struct isa *elf_check_task(const char *name, const struct buffer *file);

/* The ISA of an ELF file of any type, which must not be cut short. */
const struct isa *elf_check_whole(const char *name, const struct buffer *file);

/* The ISA of an executable or a shared object, however it is linked. */
const struct isa *elf_check_module(const char *name, const struct buffer *file);

/* Whether such a file is a shared object, and not a position-independent program. */
bool elf_check_is_library(const char *name, const struct buffer *file);

/* A handle for libelf and libdw, which may change `file` as they read. */
Elf *elf_check_open(const char *name, const struct buffer *file);

/* The firmware reads .debug_frame, and cannot expand it. */
bool elf_check_compressed_cfi(Elf *elf);

/* Finds the header of the first section of that name. */
bool elf_check_section(Elf *elf, const char *name, GElf_Shdr *section);
