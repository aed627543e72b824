// What a linked file's code is, in a form that two builds share as far as they run alike.
// docs/reference/reach.md describes the method.
#pragma once

#include <map>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

struct FunctionPrint {
  std::string symbol;
  std::string unit;  // for a static function, the name of its source
  /// Covers its bytes, the names that it calls, and all the data that it can address.
  std::uint64_t digest = 0;
  std::vector<std::uint64_t> addresses;  // none if the linker has left it out
  bool is_foreign = false;               // it comes from the compiler's or the system's libraries
};

/// A symbol that other files can use. Only data has a digest here.
struct ExportPrint {
  std::uint64_t digest = 0;
  bool is_inline = false;
};

struct Fingerprints {
  std::uint64_t code = 0;       // digest_of_code of the file that they were taken from
  std::uint64_t toolchain = 0;  // the compiler, the options, and the system's static libraries
  /// What no function owns, by words for it, such as "list of initialisers".
  std::map<std::string, std::uint64_t> common;
  /// Likewise, but these do not count when they come or go, such as data that no function
  /// addresses.
  std::map<std::string, std::uint64_t> loose;
  std::map<std::string, ExportPrint> exports;
  std::vector<FunctionPrint> functions;  // by symbol, and then by unit
};

std::string encode_fingerprints(Fingerprints const& prints);
/// Throws InputError.
Fingerprints decode_fingerprints(std::string_view text);

/// Covers all that a linked file puts in memory, except its build id and its search path for
/// libraries. Throws InputError.
std::uint64_t digest_of_code(Path const& file);

/// Returns the bytes with one fixed name in place of that of any build's own folder.
std::string without_build_folders(std::string_view bytes);

/// Returns a symbol's name without a version, or the hash of a module that ThinLTO adds.
std::string_view lasting_symbol(std::string_view symbol);

}  // namespace benchdock::host
