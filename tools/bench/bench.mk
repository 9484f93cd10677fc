# The tasks that `framewalk bench` runs, for each ISA:
#   $(BUILD)/ISA/bench/small.elf
#   $(BUILD)/ISA/bench/large.elf   the same, with ten times the functions

BENCH := tools/bench
BENCH_SIZES := small large
BENCH_CFLAGS_large := -DDESCENT_LARGE -g0

# $(call bench_compile,ISA,FLAGS)
bench_compile = $(Q)mkdir -p $(@D) && $(CROSS_$(1))gcc $(COMMON_CFLAGS) \
	$(call user_cflags,$(1)) -idirafter $(call user_sysroot,$(1))/include \
	-Ilib/fwalk -I$(BENCH)/$(1) $(2) -c $< -o $@

# $(call bench_rules,ISA,DIRECTORY OF THE OBJECTS)
define bench_rules
$(2)/main.o $(2)/rivals.o: $(2)/%.o: $(BENCH)/%.c $(BENCH)/bench.mk \
		$(call user_sysroot,$(1))/include/newlib.h
	$$(call say,CC)
	$$(call bench_compile,$(1))

$(BENCH_SIZES:%=$(2)/%.o): $(2)/%.o: $(BENCH)/descent.c $(BENCH)/bench.mk \
		$(call user_sysroot,$(1))/include/newlib.h
	$$(call say,CC)
	$$(call bench_compile,$(1),-fno-toplevel-reorder $$(BENCH_CFLAGS_$$*))

$(BENCH_SIZES:%=$(BUILD)/$(1)/bench/%.elf): $(BUILD)/$(1)/bench/%.elf: \
		$(2)/%.o $(2)/main.o $(2)/rivals.o \
		$(BUILD)/$(1)/task/libfwalk.a $(SYSROOT_$(1)) | $(BUILD)/bin/framewalk
	$$(call say,LD)
	$$(Q)$$(FRAMEWALK) build --arch $(1) -o $$@ \
		$$(filter-out $(SYSROOT_$(1)),$$^)

all: $(BENCH_SIZES:%=$(BUILD)/$(1)/bench/%.elf)

-include $(wildcard $(2)/*.d)
endef

$(foreach arch,$(ARCHES), \
	$(eval $(call bench_rules,$(arch),$(BUILD)/$(arch)/bench/objects)))
