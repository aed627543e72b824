// Opens one file with libdwfl, as if the file were loaded at address 0, and looks up its symbols.
#include "support/symbols.hpp"

#include <elfutils/libdwfl.h>

#include <boost/core/demangle.hpp>

namespace benchdock::host {
namespace {

/// Turns off libdwfl's search for separate debug files, which may download them and so delay a run.
constexpr Dwfl_Callbacks own_symbols_only{.find_debuginfo = [](auto...) { return -1; }};

}  // namespace

Symbolizer::Symbolizer(Path const& path) : session_(::dwfl_begin(&own_symbols_only), ::dwfl_end) {
  if (std::error_code error; !session_ || !is_regular_file(path, error)) return;
  module_ = ::dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, false);
  ::dwfl_report_end(session_.get(), nullptr, nullptr);
}

std::optional<std::string> Symbolizer::function_at(std::uint64_t offset) const {
  GElf_Off within = 0;
  GElf_Sym symbol{};
  char const* const name =
      ::dwfl_module_addrinfo(module_, offset, &within, &symbol, nullptr, nullptr, nullptr);
  // If no function covers the address, libdw returns the nearest label that has no size. In a
  // stripped file that label may be far away, so it is rejected.
  if (name == nullptr || within >= symbol.st_size) return std::nullopt;
  return boost::core::demangle(name);
}

}  // namespace benchdock::host
