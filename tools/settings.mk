# Rebuilding when a tool is overridden. A .settings file holds the values that
# the last build used, and is rewritten when one of them changes.

SETTINGS_host = $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
SETTINGS_cross = $(foreach arch,$(ARCHES),$(CROSS_$(arch))) $(NEWLIB_SOURCE) \
	$(LIBC_CFLAGS) $(foreach arch,$(ARCHES),$(LIBC_CFLAGS_$(arch):%=$(arch):%))

# $(call settings_rules,NAME)
define settings_rules
$(BUILD)/$(1).settings: export VALUES = $$(strip $$(SETTINGS_$(1)))
$(BUILD)/$(1).settings:
	@mkdir -p $$(@D) && printf '%s\n' "$$$$VALUES" >$$@

ifneq ($$(file <$(BUILD)/$(1).settings),$$(strip $$(SETTINGS_$(1))))
.PHONY: $(BUILD)/$(1).settings
endif
endef

$(foreach name,host cross,$(eval $(call settings_rules,$(name))))

# Nearly everything is made by the cross tools, or with their names built in.
.EXTRA_PREREQS := $(BUILD)/cross.settings
$(BUILD)/host.settings $(BUILD)/cross.settings clean uninstall: .EXTRA_PREREQS :=
