# `make bench-stepping` times verify beside bare stepping and beside gdb, and
# --visits beside verify.

.PHONY: bench-stepping
bench-stepping: all
	$(Q)PYTHONPATH=tests/system /usr/bin/python3 tests/bench/stepping.py
	$(Q)PYTHONPATH=tests/system /usr/bin/python3 tests/bench/skipping.py

# `make bench-tables` times the building of tables on the host.

.PHONY: bench-tables
bench-tables: all
	$(Q)PYTHONPATH=tests/system /usr/bin/python3 tests/bench/tables.py

# `make bench-dynamic` times a dynamic program's steps beside a newlib task's.

.PHONY: bench-dynamic
bench-dynamic: all
	$(Q)PYTHONPATH=tests/system /usr/bin/python3 tests/bench/dynamic.py

# `make bench-replay` times replay beside full stepping.

BENCH_RUNS ?= 3

.PHONY: bench-replay
bench-replay: all
	$(Q)PYTHONPATH=tests/system /usr/bin/python3 tests/bench/replay.py $(BENCH_RUNS)
