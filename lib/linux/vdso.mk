# $(BUILD)/ISA/vdso.elf, for the host. The firmware holds a copy with no DWARF.

define vdso
$(BUILD)/$(1)/vdso/code.o: lib/linux/vdso/$(1).S
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc -g -ffile-prefix-map="$(CURDIR)"=. \
		$(TASK_ISA_$(1)) -I. -c $$< -o $$@

$(BUILD)/$(1)/vdso/vdso.ld: linker/vdso.ld lib/linux/vdso.h
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc -E -P -x assembler-with-cpp -I. $$< -o $$@

$(BUILD)/$(1)/vdso.elf: $(BUILD)/$(1)/vdso/code.o $(BUILD)/$(1)/vdso/vdso.ld
	$$(call say,LD)
	$$(Q)$(CROSS_$(1))ld -shared -soname linux-vdso.so.1 --hash-style=sysv \
		--eh-frame-hdr --build-id=none -z max-page-size=4096 \
		-z noexecstack -T $$(lastword $$^) -o $$@ $$<
	$$(Q)$(CROSS_$(1))objcopy -w -N '$$$$[xd]*' -X $$@

$(BUILD)/$(1)/vdso/image: $(BUILD)/$(1)/vdso.elf
	$$(Q)$(CROSS_$(1))objcopy --strip-debug $$< $$@

$(BUILD)/$(1)/firmware/lib/linux/vdso_image.S.o: lib/linux/vdso_image.S \
		$(BUILD)/$(1)/vdso/image
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc $(SUPERVISOR_ISA_$(1)) \
		-DVDSO_FILE='"$$(lastword $$^)"' -c $$< -o $$@

all: $(BUILD)/$(1)/vdso.elf
endef

$(foreach arch,$(ARCHES),$(eval $(call vdso,$(arch))))
