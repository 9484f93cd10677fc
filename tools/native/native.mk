# $(BUILD)/host/native_ISA.o: see native.h.

NATIVE_OBJECTS := $(ARCHES:%=$(BUILD)/host/native_%.o)

OLDER_LINUX_riscv64 := fwalk_linux_2019
OLDER_LINUX_s390x := fwalk_linux_2023
NATIVE_CFLAGS_s390x := -DHAS_SFRAME

native_objects = $(patsubst %.c,$(BUILD)/host/$(1)/%.o,tools/native/native.c \
	lib/base/pool.c lib/base/report.c lib/log/log_writer.c \
	$(call fwalk_sources,$(1)) $(wildcard \
	$(foreach part,elf truth judge,lib/$(part)/*.c lib/$(part)/$(1)/*.c)))

define native
$(BUILD)/host/$(1)/%.o: %.c tools/native/native.mk $(BUILD)/host.settings
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$$(CC) $$(COMMON_CFLAGS) -DNATIVE=native_$(1) -I. -Ilib/isa/$(1) \
		-DOLDER_LINUX=$(OLDER_LINUX_$(1)) $(NATIVE_CFLAGS_$(1)) \
		$(call fwalk_includes,$(1)) $$(CPPFLAGS) $$(CFLAGS) -fno-lto -c $$< -o $$@

$(BUILD)/host/native_$(1).o: $(call native_objects,$(1))
	$$(call say,LD)
	$$(Q)ld -r -o $$@ $$^ && objcopy --keep-global-symbol=native_$(1) $$@

-include $(patsubst %.o,%.d,$(call native_objects,$(1)))
endef

$(foreach arch,$(ARCHES),$(eval $(call native,$(arch))))
