// Finds the function at an address of an ELF file, through libdw.
#pragma once

#include <memory>
#include <optional>

#include "support/files.hpp"

struct Dwfl;
struct Dwfl_Module;

namespace benchdock::host {

class Symbolizer {
 public:
  /// If the file cannot be read, this does not throw, and function_at finds nothing.
  explicit Symbolizer(Path const& path);

  /// Returns the demangled name. `offset` counts from the address at which the file is loaded.
  std::optional<std::string> function_at(std::uint64_t offset) const;

 private:
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
  Dwfl_Module* module_ = nullptr;
};

}  // namespace benchdock::host
