#include "program/columns.h"

#include "base/phrase.h"
#include "lib/cfi/abi.h"

static const char *riscv_float_name(unsigned int number)
{
	if (number < 8 || number >= 28)
		return phrase("ft%u", number < 8 ? number : number - 20);
	if (number >= 10 && number < 18)
		return phrase("fa%u", number - 10);
	return phrase("fs%u", number < 10 ? number - 8 : number - 16);
}

const char *columns_name(const struct isa *isa, unsigned int reg)
{
	const struct cfi_abi *abi = cfi_abi(isa->elf_machine);

	if (reg < abi->first_float)
		return isa->registers[reg];
	if (reg >= 2 * abi->first_float)
		return phrase("column %u", reg);
	if (isa->elf_machine == CFI_EM_S390)
		return phrase("f%u", cfi_float_number(abi, reg));
	return riscv_float_name(cfi_float_number(abi, reg));
}

const char *columns_title(const struct isa *isa, unsigned int column)
{
	return column == CFI_CFA ? "cfa" : columns_name(isa, column);
}
