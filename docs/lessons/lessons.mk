# make lessons          $(BUILD)/lessons: the lessons as pages, needing no tools
# make refresh-lessons  brings the output that the lessons show up to date

.PHONY: lesson-pages refresh-lessons
lessons:
	@$(MAKE) $(PARALLEL_MAKE_FLAGS) lesson-pages

lesson-pages: all
	$(Q)sh docs/lessons/build.sh $(FRAMEWALK) $(BUILD)/lessons
	@echo 'Open $(BUILD)/lessons/index.html'

refresh-lessons: all
	$(Q)PYTHONPATH=tests/system $(PYTHON) -B -m support.lessons
