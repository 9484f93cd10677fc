# make lint and make format. Files are found by name, so new ones are included.

lint_find = $(sort $(shell find $(wildcard boot arch drivers lib tools tests docs) \
	-name '$(1)'))
LINT_C := $(call lint_find,*.c)
LINT_HEADERS := $(call lint_find,*.h)

# How each C file is compiled. One that serves both ISAs is checked as riscv64.
lint_arch = $(if $(findstring s390x,$(1)),s390x,riscv64)
lint_cross = --target=$(call lint_arch,$(1))-linux-gnu -nostdlibinc

lint_host = $(FRAMEWALK_CFLAGS)
lint_unit = -I. -Ilib/isa/riscv64 -Ilib/log -Itests/unit/fwalk -Itests/fuzz/common \
	$(call fwalk_includes,$(call lint_arch,$(1))) -Itools/framewalk \
	-D_GNU_SOURCE
lint_fwalk = $(call lint_cross,$(1)) -ffreestanding \
	$(call fwalk_includes,$(call lint_arch,$(1)))
lint_firmware = $(call lint_cross,$(1)) -ffreestanding \
	$(call firmware_includes,$(call lint_arch,$(1))) -DNATIVE=native_riscv64 \
	-DOLDER_LINUX=$(OLDER_LINUX_riscv64)
lint_adapter = $(call lint_fwalk,$(1)) -include lib/harness/linux/kernel.h \
	-include lib/harness/linux/riscv64/machine.h \
	-Wno-implicit-function-declaration
# Clang 14's vector intrinsics lack the prefix.
lint_vectors := -march=rv64gcv -D__riscv_vle32_v_i32m2=vle32_v_i32m2
lint_task = $(call lint_cross,$(1)) -Ilib/fwalk \
	$(addsuffix /$(call lint_arch,$(1)),-Ilib/user -Itools/bench) \
	-idirafter $(call user_sysroot,$(call lint_arch,$(1)))/include \
	$(if $(findstring vector_frame,$(1)),$(lint_vectors)) \
	-isystem /usr/share/duktape -isystem /usr/include/stb

lint_glibc = --target=$(call lint_arch,$(1))-linux-gnu -Ilib/fwalk

lint_kind = $(firstword \
	$(if $(filter tests/tasks/glibc/% tests/tasks/dynamic/% \
		tests/tasks/threads/% tests/tasks/long/% tests/tasks/intask/% \
		tests/tasks/linux/plain_frame_s390x.c \
		docs/lessons/plt.c docs/lessons/threads.c,$(1)),glibc) \
	$(if $(filter lib/user/% tests/tasks/% tools/bench/% \
		tools/suite/% docs/lessons/% docs/frame-pointers/%,$(1)),task) \
	$(if $(filter $(FRAMEWALK_SOURCES) $(MANUAL_SOURCES),$(1)),host) \
	$(if $(filter tests/unit/% tests/fuzz/% tests/native/%,$(1)),unit) \
	$(if $(filter lib/harness/linux/%,$(1)),adapter) \
	$(if $(filter lib/fwalk/% tests/walkers/% docs/%,$(1)),fwalk) firmware)

# A stamp for each file that has passed, so that only changes are checked again.
# With its default budget of nodes, the path analysis takes minutes.
$(BUILD)/lint/%.ok: % $(LINT_HEADERS) .clang-tidy $(call lint_find,.clang-tidy) \
		tools/lint.mk | $(ARCHES:%=$(BUILD)/%/sysroot/include/newlib.h)
	@mkdir -p $(@D)
	$(Q)clang-tidy --quiet $< -- -std=gnu11 -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=20000 \
		$(call lint_$(call lint_kind,$<),$<)
	@touch $@

.PHONY: lint-tidy lint-format lint-python lint-shell lint-page format
lint:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) --keep-going --output-sync \
		lint-format lint-python lint-shell lint-page lint-tidy
	@echo 'lint: no findings'

lint-tidy: $(LINT_C:%=$(BUILD)/lint/%.ok)

lint-format:
	$(Q)clang-format --dry-run --Werror $(LINT_C) $(LINT_HEADERS)

lint-python:
	$(Q)$(PYTHON) -m flake8 $(call lint_find,*.py)
	$(Q)$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir=/dev/null \
		$(filter-out tests/%,$(call lint_find,*.py))

lint-shell:
	$(Q)shellcheck .ci/run $(call lint_find,*.sh) $(call lint_find,*.bash)

# The scripts share one scope, so it is tsc that finds undefined names. Only
# Debian's own node looks in /usr/share/nodejs unasked.
lint-page:
	$(Q)NODE_PATH=/usr/share/nodejs eslint --format unix $(PAGE_SOURCE)/*.js
	$(Q)tsc --noEmit --allowJs --checkJs --noImplicitAny --skipLibCheck \
		--typeRoots $(PAGE_SOURCE) --target es2022 \
		$(PAGE_SOURCE)/*.js $(PAGE_SOURCE)/*.d.ts

format:
	$(Q)clang-format -i $(LINT_C) $(LINT_HEADERS)
