# make            build everything into build/
# make run        verify and sample a demonstration program
# make test       run the tests; make test-full runs the slow ones
# make lint       check the sources; make format lays out the C
# make install    install under PREFIX; make uninstall; make deb
#
# The rules sit in *.mk files, beside the code that they build.

.PHONY: all clean
all:

include tools/toolchain.mk
include lib/fwalk/fwalk.mk tools/native/native.mk
include $(filter-out lib/fwalk/fwalk.mk, \
	$(wildcard boot/*.mk lib/*/*.mk tools/framewalk/*.mk tools/bench/*.mk \
	docs/*/*.mk))
include tools/settings.mk tools/install/install.mk tools/packages.mk \
	tools/lint.mk tools/suite/suite.mk $(wildcard tests/*.mk tests/*/*.mk)

clean:
	rm -rf $(BUILD)
