# make run, make test and make test-full. PYTEST_FLAGS='-k NAME' picks tests.

DEMO := tests/tasks/demo.c
IN_CI := not long and not qemu10 and not distro and not sid

run:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all
	$(FRAMEWALK) verify --sites 2 $(DEMO)
	@echo
	$(FRAMEWALK) record --period 53 $(DEMO)

test:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all unit-programs
	@sh tests/run.sh $(BUILD)/$@.total 'not full and $(IN_CI)' $(UNIT_TESTS)

test-full:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all unit-programs fuzz-programs
	@sh tests/run.sh $(BUILD)/$@.total 'full and $(IN_CI)'

# In the rest, DEBIAN_MIRROR=URL replaces the tool's own choice.
test-debian12:
	@sh tests/debian.sh bookworm $(DEBIAN_MIRROR)

test-debian13:
	@sh tests/debian.sh trixie $(DEBIAN_MIRROR)

$(BUILD)/qemu10/qemu: .EXTRA_PREREQS :=
$(BUILD)/qemu10/qemu: tests/qemu10.sh
	sh $< $(@D) $(DEBIAN_MIRROR)

test-qemu10:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all $(BUILD)/qemu10/qemu
	@sh tests/run.sh $(BUILD)/$@.total qemu10

$(BUILD)/sid/readelf: .EXTRA_PREREQS :=
$(BUILD)/sid/readelf: tests/sid.sh
	sh $< $(@D) $(DEBIAN_MIRROR)

test-sid:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all $(BUILD)/sid/readelf
	@sh tests/run.sh $(BUILD)/$@.total sid

$(BUILD)/distro/%: .EXTRA_PREREQS :=
$(BUILD)/distro/%: tests/distro.sh
	sh $< $* $@ $(DEBIAN_MIRROR)
	@touch $@

test-distro:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all $(ARCHES:%=$(BUILD)/distro/%)
	@sh tests/run.sh $(BUILD)/$@.total distro

scoreboard:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all $(ARCHES:%=$(BUILD)/distro/%)
	$(Q)PYTHONPATH=tests/system $(PYTHON) -m support.scoreboard
