/* Opens each library that is named, calls through it, and closes it. */
#include <dlfcn.h>
#include <stdio.h>

static int called_back(int value)
{
	return value * 3;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_LAZY);
		int (*run)(int (*)(int), int);

		if (!library) {
			puts("not opened");
			continue;
		}
		run = dlsym(library, "plugin_run");
		printf("%d\n", run ? run(called_back, i) : -1);
		dlclose(library);
	}
	return 0;
}
