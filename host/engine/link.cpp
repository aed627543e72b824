// The command runs unchanged first, so that the file itself is the one that it would have made.
#include "engine/link.hpp"

#include "builds/layouts/add_layouts.hpp"
#include "planning/catalog/harnesses.hpp"
#include "support/elf.hpp"

namespace benchdock::host {

CommandOutput link_with_layouts(std::vector<std::string> const& command, std::size_t layouts,
                                bool only_benchmarks, Observer& observer) {
  // A compiler's wrapper may run `link` too. Only the outermost adds layouts, and the variable
  // tells the others.
  constexpr char const* nesting_variable = "BENCHDOCK_LINKING";
  if (!variable_or_empty(nesting_variable).empty()) return capture_output(command);
  ::setenv(nesting_variable, "1", 1);
  std::unique_ptr<char const, int (*)(char const*)> const unset(nesting_variable, ::unsetenv);
  auto done = capture_output(command);
  if (!done.succeeded) return done;
  auto const is_wanted = [&](Path const& file) {
    return !only_benchmarks || !is_executable(file) || Harnesses({}).of(file) != nullptr;
  };
  for (auto const& warning : add_layouts(command, layouts, is_wanted)) observer.on_warning(warning);
  return done;
}

}  // namespace benchdock::host
