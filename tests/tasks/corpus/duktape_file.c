/* Runs the script in the file that is named in Duktape, and prints its value. */
#include <stdio.h>

#include <duktape.h>

int main(int argc, char **argv)
{
	static char script[8192];
	FILE *file = fopen(argv[argc - 1], "r");
	duk_context *context = duk_create_heap_default();
	int failed;

	if (!file || !context)
		return 2;
	failed = duk_peval_lstring(context, script,
				   fread(script, 1, sizeof(script), file));
	puts(duk_safe_to_string(context, -1));
	duk_destroy_heap(context);
	return failed;
}
