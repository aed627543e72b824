// Reports one file to libdwfl, as if it were loaded at address 0.
#include "support/symbols.hpp"

#include <elfutils/libdwfl.h>

#include <boost/core/demangle.hpp>

namespace benchdock::host {
namespace {

/// libdwfl's own search for separate debug files may download them, which a run must not wait for.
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
  // libdw falls back on a label without a size, which in a stripped file may be far away.
  if (name == nullptr || within >= symbol.st_size) return std::nullopt;
  return boost::core::demangle(name);
}

}  // namespace benchdock::host
