# libFuzzer targets, under ASan and UBSan. docs/fuzzing.md describes them.
#
#   make fuzz             runs each for FUZZ_SECONDS, one on each core, and then:
#   make fuzz-accuracy    runs the system tests that are marked `long`
#   make fuzz-NAME        runs one target
#
# $(FUZZ)/NAME is the program. Its seeds are made here, in $(FUZZ)/seeds/NAME.
# What it learns is kept in $(FUZZ)/corpus/NAME for the next run.

FUZZ := $(BUILD)/fuzz
FUZZ_CC ?= clang-19
FUZZ_SECONDS ?= 600
FUZZ_CFLAGS := -std=gnu11 -O2 -g -MMD -MP -fno-omit-frame-pointer \
	-fsanitize=address,undefined -fno-sanitize-recover=all

# The targets of libfwalk are built for each ISA, as NAME-ISA.
FUZZ_FWALK := cfi code program table
FUZZ_PORTABLE := loader bundle fdt arguments log recording
FUZZ_ONLY_s390x := sframe
FUZZ_TARGETS := $(foreach name,$(FUZZ_FWALK),$(ARCHES:%=$(name)-%)) \
	$(FUZZ_ONLY_s390x:%=%-s390x) $(FUZZ_PORTABLE)

FUZZ_SOURCES_loader := lib/elf/elf.c
FUZZ_SOURCES_bundle := lib/log/bundle.c lib/log/bundle_answer.c
FUZZ_SOURCES_fdt := drivers/fdt.c
FUZZ_SOURCES_arguments := boot/options.c
FUZZ_SOURCES_log := lib/log/log_reader.c $(addprefix tools/framewalk/, \
	machine/replay/capture.c base/text.c base/message.c)

FUZZ_SOURCES_recording := $(addprefix tools/framewalk/, \
	machine/recording/archive.c machine/recording/events.c walker/host/space.c \
	base/intern.c base/phrase.c base/text.c base/message.c)
FUZZ_LIBS_recording := -lzstd -ljansson

# $(call fuzz_objects,FOLDER,INCLUDES). Only the product's code guides the search.
define fuzz_objects
$(FUZZ)/objects/$(1)/%.o: %.c
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$$(FUZZ_CC) $$(FUZZ_CFLAGS) -Itests/fuzz/common $(2) \
		$$(if $$(filter tests/%,$$<),,-fsanitize=fuzzer-no-link) -c $$< -o $$@
endef

# $(call fuzz_program,TARGET,FOLDER,SOURCES)
define fuzz_program
$(FUZZ)/$(1): $(3:%.c=$(FUZZ)/objects/$(2)/%.o)
	$$(call say,LD)
	$$(Q)$$(FUZZ_CC) $$(FUZZ_CFLAGS) -fsanitize=fuzzer $$^ $(FUZZ_LIBS_$(1)) -o $$@

-include $(3:%.c=$(FUZZ)/objects/$(2)/%.d)
endef

$(eval $(call fuzz_objects,portable,-D_GNU_SOURCE -I. -Ilib/log -Ilib/fwalk \
	-Itools/framewalk))
$(foreach name,$(FUZZ_PORTABLE),$(eval $(call fuzz_program,$(name),portable, \
	tests/fuzz/targets/$(name).c $(FUZZ_SOURCES_$(name)))))
$(foreach arch,$(ARCHES), \
	$(eval $(call fuzz_objects,$(arch),$(call fwalk_includes,$(arch)))) \
	$(foreach name,$(FUZZ_FWALK) $(FUZZ_ONLY_$(arch)), \
		$(eval $(call fuzz_program,$(name)-$(arch),$(arch), \
		tests/fuzz/targets/$(name).c $(wildcard tests/fuzz/common/*.c) \
		$(call fwalk_sources,$(arch))))))

$(FUZZ)/seeds/made: tests/fuzz/seeds.py | all
	$(call say,SEEDS)
	$(Q)$(PYTHON) $< $(BUILD) $(@D)
	@touch $@

.PHONY: fuzz fuzz-programs fuzz-accuracy $(FUZZ_TARGETS:%=fuzz-%)
fuzz-programs: $(FUZZ_TARGETS:%=$(FUZZ)/%) $(FUZZ)/seeds/made
fuzz:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all fuzz-programs
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) --keep-going $(FUZZ_TARGETS:%=fuzz-%)
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) fuzz-accuracy

fuzz-accuracy: all
	@sh tests/run.sh $(BUILD)/$@.total long

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(FUZZ)/% $(FUZZ)/seeds/made
	$(Q)bash tests/fuzz/run.sh $(FUZZ) $* $(FUZZ_SECONDS)
