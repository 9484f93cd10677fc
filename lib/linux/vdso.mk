# $(BUILD)/ISA/vdso.elf, for the host. The firmware holds a copy with no DWARF.

# The version that Linux gives the vDSO's symbols, and that glibc and Go ask for.
VDSO_VERSION_riscv64 := LINUX_4.15
VDSO_VERSION_s390x := LINUX_2.6.29

define vdso
$(BUILD)/$(1)/vdso/code.o: lib/linux/vdso/$(1).S
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc -g -ffile-prefix-map="$(CURDIR)"=. \
		$(TASK_ISA_$(1)) -I. -c $$< -o $$@

$(BUILD)/$(1)/vdso/vdso.ld: linker/vdso.ld lib/linux/vdso.h
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc -E -P -x assembler-with-cpp -I. $$< -o $$@

$(BUILD)/$(1)/vdso/versions: lib/linux/vdso.mk
	@mkdir -p $$(@D)
	$$(Q)echo '$(VDSO_VERSION_$(1)) { global: *; };' >$$@

$(BUILD)/$(1)/vdso/newlib.versions: lib/linux/vdso.mk
	@mkdir -p $$(@D)
	$$(Q)echo '{ local: __kernel_sigreturn; };' >$$@

$(BUILD)/$(1)/vdso.elf: $(BUILD)/$(1)/vdso/versions
$(BUILD)/$(1)/vdso.elf: VDSO_FLAGS := --hash-style=both \
	--version-script $(BUILD)/$(1)/vdso/versions
$(BUILD)/$(1)/vdso/newlib.elf: $(BUILD)/$(1)/vdso/newlib.versions
$(BUILD)/$(1)/vdso/newlib.elf: VDSO_FLAGS := --hash-style=sysv \
	--version-script $(BUILD)/$(1)/vdso/newlib.versions

$(BUILD)/$(1)/vdso.elf $(BUILD)/$(1)/vdso/newlib.elf: \
		$(BUILD)/$(1)/vdso/code.o $(BUILD)/$(1)/vdso/vdso.ld
	$$(call say,LD)
	$$(Q)$(CROSS_$(1))ld -shared -soname linux-vdso.so.1 $$(VDSO_FLAGS) \
		--eh-frame-hdr --build-id=none -z max-page-size=4096 \
		-z noexecstack -T $$(filter %.ld,$$^) -o $$@ $$(filter %.o,$$^)
	$$(Q)$(CROSS_$(1))objcopy -w -N '$$$$[xd]*' -X $$@

$(BUILD)/$(1)/vdso/linux.image: $(BUILD)/$(1)/vdso.elf
$(BUILD)/$(1)/vdso/newlib.image: $(BUILD)/$(1)/vdso/newlib.elf
$(BUILD)/$(1)/vdso/linux.image $(BUILD)/$(1)/vdso/newlib.image:
	$$(Q)$(CROSS_$(1))objcopy --strip-debug $$< $$@

$(BUILD)/$(1)/firmware/lib/linux/vdso_image.S.o: lib/linux/vdso_image.S \
		$(BUILD)/$(1)/vdso/linux.image $(BUILD)/$(1)/vdso/newlib.image
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$(CROSS_$(1))gcc $(SUPERVISOR_ISA_$(1)) \
		-Wa,-I$(BUILD)/$(1)/vdso -c $$< -o $$@

all: $(BUILD)/$(1)/vdso.elf
endef

$(foreach arch,$(ARCHES),$(eval $(call vdso,$(arch))))
