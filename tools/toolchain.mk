# Compilers, and the flags that every part of the project shares.

BUILD := build
ARCHES := riscv64 s390x

CROSS_riscv64 ?= riscv64-linux-gnu-
CROSS_s390x ?= s390x-linux-gnu-

# A newer compiler's new warning must not stop a user's build, so warnings are
# errors only in CI (or with WERROR=1).
WERROR ?= $(if $(CI),1)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes $(if $(WERROR),-Werror)
COMMON_CFLAGS := -std=gnu11 -O2 -g $(WARNINGS) -MMD -MP \
	-ffile-prefix-map="$(CURDIR)"=.

# Code with no C library under it.
FREESTANDING := -ffreestanding -fno-pie -fno-stack-protector \
	-fno-tree-loop-distribute-patterns -ffunction-sections -fdata-sections

# The supervisor never touches the FPU: a task's FP registers stay in place.
SUPERVISOR_ISA_riscv64 := -march=rv64imac_zicsr_zifencei -mabi=lp64 \
	-mcmodel=medany
SUPERVISOR_ISA_s390x := -march=z196 -msoft-float

TASK_ISA_riscv64 := -march=rv64gc -mabi=lp64d
TASK_ISA_s390x := -march=z196

# `make V=1` shows the commands.
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-5s %s\n' $(1) $@)

.DELETE_ON_ERROR:
MAKEFLAGS += --no-builtin-rules
