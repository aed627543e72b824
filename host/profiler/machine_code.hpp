// Tells whether two builds of a function have the same machine code.
#pragma once

#include "support/elf.hpp"

namespace benchdock::host {

/// Returns a digest of the function's instructions, without their addresses and their padding.
/// Throws InputError if objdump fails.
std::string digest_of_code(Path const& file, FunctionSymbol const& function);

}  // namespace benchdock::host
