/* A program that works mostly in its own code: it encodes a PNG image and decodes it. */
#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_WRITE_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#include <stb_image.h>
#include <stb_image_write.h>

#define SIDE 16
#define COLOURS 3

int main(void)
{
	static unsigned char pixels[SIDE * SIDE * COLOURS];
	unsigned char *file, *decoded;
	int size, width, height, colours;

	for (size_t i = 0; i < sizeof(pixels); i++)
		pixels[i] = (unsigned char)(i * i % 24 * 10);
	file = stbi_write_png_to_mem(pixels, 0, SIDE, SIDE, COLOURS, &size);
	decoded = stbi_load_from_memory(file, size, &width, &height, &colours,
					COLOURS);
	return !decoded || memcmp(decoded, pixels, sizeof(pixels)) != 0;
}
