# The parts of the page that `explain --html` writes.

PAGE_SOURCE := tools/framewalk/commands/explain/page
PAGE_PARTS := $(patsubst $(PAGE_SOURCE)/%,$(BUILD)/share/page/%, \
	$(filter-out %.d.ts,$(wildcard $(PAGE_SOURCE)/*)))

$(BUILD)/share/page/%: $(PAGE_SOURCE)/%
	$(call say,COPY)
	@mkdir -p $(@D)
	$(Q)cp $< $@

all: $(PAGE_PARTS)
