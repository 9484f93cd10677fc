/* Which source to use: the one that was asked for, or the best that works. */
#include "arch/step.h"
#include "drivers/source.h"
#include "lib/base/bytes.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"

static bool counts_event(const struct source_driver *driver, const char *event)
{
	return strcmp(driver->event, event) == 0 ||
	       (driver->stands_in && strcmp(event, "instructions") == 0);
}

struct search {
	const struct source_request *request;
	/* The last driver that failed, if any did, and why. */
	const struct source_driver *failed;
	const char *problem;
};

/* Whether single steps may make up for interrupts that are not exact. */
static bool allows_stepper(const struct source_request *request)
{
	if (request->stepper)
		return strcmp(request->stepper, "interrupt") != 0;
	return request->may_step && !request->name && !request->event;
}

static const char *try_driver(struct source *source,
			      const struct source_driver *driver,
			      const struct source_request *request)
{
	const char *problem = source_open(source, driver);

	if (problem || source->exact || allows_stepper(request))
		return problem;
	if (request->need_exact ||
	    (request->event && strcmp(request->event, driver->event) != 0))
		return "it cannot interrupt at an exact instruction";
	return NULL;
}

/* Tries, in order, the drivers that fit the request's name and `event`. */
static bool find(struct source *source, struct search *search,
		 const char *event)
{
	const char *name = search->request->name;

	for (size_t i = 0; source_drivers[i]; i++) {
		const struct source_driver *driver = source_drivers[i];
		const char *problem;

		/* A timer that can replace the PMU is tried twice. */
		if (driver == search->failed ||
		    (name && strcmp(name, driver->name) != 0) ||
		    (event && !counts_event(driver, event)))
			continue;
		if (search->failed)
			report_notice("%s is unusable: %s; falling back to %s",
				      search->failed->name, search->problem,
				      driver->name);
		problem = try_driver(source, driver, search->request);
		if (!problem)
			return true;
		search->failed = driver;
		search->problem = problem;
		if (name)
			break;
	}
	return false;
}

static _Noreturn void refuse(const struct search *search)
{
	const struct source_request *request = search->request;

	if (search->failed)
		report_fatal(REPORT_PLATFORM, "the source %s is unusable: %s",
			     search->failed->name, search->problem);
	if (request->name && request->event)
		report_fatal(REPORT_USAGE,
			     "%s has no source named %s for the event %s",
			     CPU_NAME, request->name, request->event);
	if (request->name)
		report_fatal(REPORT_USAGE, "%s has no source named %s",
			     CPU_NAME, request->name);
	report_fatal(REPORT_USAGE, "%s has no source for the event %s",
		     CPU_NAME, request->event);
}

static void check_stepper(const struct source_request *request)
{
	if (!request->stepper)
		return;
	if (!request->may_step)
		report_fatal(REPORT_USAGE, "this mode takes no stepper");
	if (allows_stepper(request) &&
	    strcmp(request->stepper, step_method) != 0)
		report_fatal(REPORT_USAGE, "%s has no stepper named %s",
			     CPU_NAME, request->stepper);
}

static void use_stepper(struct source *source, bool asked_for)
{
	const char *problem = source_use_stepper(source);

	if (problem)
		report_fatal(REPORT_PLATFORM,
			     "%sthe stepper %s is unusable: %s",
			     asked_for ? "" : "interrupts are not exact, and ",
			     step_method, problem);
	if (!asked_for)
		report_notice("interrupts are not exact; stepping by %s",
			      step_method);
}

static void describe(const struct source *source,
		     const struct source_request *request)
{
	const char *event = source->driver->event;
	const char *unit = source_is_timer(source->driver) ? "nanoseconds" :
							     event;

	log_begin("source");
	log_put_word("name", source->driver->name);
	log_put_word("event", request->event ? request->event : event);
	log_put_number("exact", source->exact);
	log_put_word("unit", source->exact ? "instructions" : unit);
	if (source->stepper)
		log_put_word("stepper", source->stepper);
	log_end();
}

void source_choose(struct source *source, const struct source_request *request)
{
	struct search search = { .request = request };
	bool found;

	check_stepper(request);
	if (request->name || request->event)
		found = find(source, &search, request->event);
	else
		found = (request->prefer_pmu &&
			 find(source, &search, "instructions")) ||
			find(source, &search, "timer");
	if (!found)
		refuse(&search);
	if (allows_stepper(request) && (request->stepper || !source->exact))
		use_stepper(source, request->stepper != NULL);
	describe(source, request);
}
