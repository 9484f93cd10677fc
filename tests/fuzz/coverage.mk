# make coverage: the share of lib/fwalk's lines that the tests run on the host.
# The unit tests and the feeders are built again with counters, for both ISAs.

COVERAGE := $(BUILD)/coverage
COVERAGE_FLOOR := 95

.PHONY: coverage coverage-report
coverage:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) all
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) UNIT=$(COVERAGE) \
		UNIT_CFLAGS='-O0 --coverage -ffile-prefix-map="$(CURDIR)"="$(CURDIR)"' \
		coverage-report

.SECONDEXPANSION:
coverage-report: $$(UNIT_FWALK_TESTS) $$(FEEDERS)
	$(Q)find $(UNIT) -name '*.gcda' -delete
	$(Q)for program in $(UNIT_FWALK_TESTS); do \
		$$program >$(UNIT)/log 2>&1 || { cat $(UNIT)/log; exit 1; }; \
	done
	$(Q)FRAMEWALK_UNIT=$(UNIT) $(PYTHON) -m pytest -q -m 'not full' \
		tests/system/exact/test_fuzz.py tests/system/exact/test_decoder.py
	$(Q)gcovr --root . --filter lib/fwalk/ --fail-under-line $(COVERAGE_FLOOR) \
		--print-summary $(UNIT) || \
		{ echo 'coverage: below $(COVERAGE_FLOOR)% of the lines'; exit 1; }
