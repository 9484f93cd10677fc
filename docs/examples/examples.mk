# The tutorials' walkers, where an installed copy can find them.

$(BUILD)/share/examples/%: docs/examples/%
	$(Q)install -D -m 644 $< $@

all: $(addprefix $(BUILD)/share/examples/,my_walker.c my_unwinder.py)
