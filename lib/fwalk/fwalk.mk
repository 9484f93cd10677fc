# libfwalk.a, for each ISA:
#   $(BUILD)/ISA/libfwalk.a        soft-float, for firmware
#   $(BUILD)/ISA/task/libfwalk.a   the tasks' ABI, for programs that walk themselves

fwalk_sources = $(filter-out $(foreach other,$(filter-out $(1),$(ARCHES)), \
	lib/fwalk/$(other)/%),$(wildcard lib/fwalk/*.c lib/fwalk/*/*.c))
fwalk_includes = -Ilib/fwalk -Ilib/fwalk/$(1)

# $(call fwalk_library,DIRECTORY,ISA,TOOL PREFIX,FLAGS)
define fwalk_library
$(1)/fwalk/%.o: lib/fwalk/%.c lib/fwalk/fwalk.mk tools/toolchain.mk
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(3)gcc $$(COMMON_CFLAGS) $(4) $$(FWALK_FILE_CFLAGS) \
		$(call fwalk_includes,$(2)) -c $$< -o $$@

$(1)/libfwalk.a: $(patsubst lib/%.c,$(1)/%.o,$(call fwalk_sources,$(2)))
	$$(call say,AR)
	$$(Q)rm -f $$@ && $(3)ar qcsD $$@ $$^

-include $(patsubst lib/%.c,$(1)/%.d,$(call fwalk_sources,$(2)))
endef

# Position-independent, so that one archive links into any image.
FWALK_CFLAGS := $(filter-out -fno-pie,$(FREESTANDING)) -fpie \
	-fasynchronous-unwind-tables

# GCC 14 would save registers anew at each miss of fwalk_exact's cache, and any
# GCC would begin a step of its binary search before it knows that there is one.
FWALK_TUNE_riscv64 := -fno-shrink-wrap-separate -fno-sched-spec

# Tuned for zEC12, GCC uses the compare-and-branch instructions that z196 has too.
# The simple order of blocks copies no code, which keeps fwalk_exact small.
# GCC 14 would unroll a lookup's last scan, which has at most four turns.
FWALK_TUNE_s390x := -mtune=zEC12 -freorder-blocks-algorithm=simple \
	-fno-unroll-loops

# These copy code, and would take what fwalk_exact reaches past 4 KB.
$(BUILD)/s390x/%/exact_general.o: FWALK_FILE_CFLAGS := -Os -fno-thread-jumps \
	-fno-tree-loop-optimize -fno-move-loop-invariants \
	-fno-guess-branch-probability

# Jump threading would add an instruction to each frame of fwalk_frame.
$(BUILD)/s390x/%/links.o: FWALK_FILE_CFLAGS := -fno-thread-jumps

$(foreach arch,$(ARCHES), \
	$(eval $(call fwalk_library,$(BUILD)/$(arch),$(arch),$(CROSS_$(arch)), \
		$(FWALK_CFLAGS) $(FWALK_TUNE_$(arch)) $(SUPERVISOR_ISA_$(arch)))) \
	$(eval $(call fwalk_library,$(BUILD)/$(arch)/task,$(arch),$(CROSS_$(arch)), \
		$(FWALK_CFLAGS) $(FWALK_TUNE_$(arch)) $(TASK_ISA_$(arch)))))

all: $(foreach arch,$(ARCHES),$(BUILD)/$(arch)/libfwalk.a \
	$(BUILD)/$(arch)/task/libfwalk.a)
