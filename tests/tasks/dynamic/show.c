/* Prints each file that is named, with what stat says of it, or why it cannot. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		FILE *file = fopen(argv[i], "r");
		struct stat status;

		if (!file || fstat(fileno(file), &status)) {
			printf("%s\n", strerror(errno));
			continue;
		}
		fprintf(stderr, "inode %ld time %ld owner %d\n",
			(long)status.st_ino, (long)status.st_mtime,
			(int)status.st_uid);
		for (int byte, left = S_ISREG(status.st_mode) ? 1 << 20 : 16;
		     left-- && (byte = getc(file)) != EOF;)
			putchar(byte);
		fclose(file);
	}
	return 0;
}
