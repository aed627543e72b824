// The command runs unchanged first, so that the file itself is the one that it would have made.
#include "engine/link.hpp"

#include "builds/internal_commands.hpp"
#include "builds/layouts/add_layouts.hpp"
#include "builds/layouts/deferred_link.hpp"
#include "planning/catalog/harnesses.hpp"
#include "reach/run_watch.hpp"
#include "supervisor/runner.hpp"
#include "support/elf.hpp"

namespace benchdock::host {

CommandOutput link_with_layouts(std::vector<std::string> const& command, std::size_t layouts,
                                bool only_benchmarks, Observer& observer) {
  if (!variable_or_empty(linking_variable).empty()) return capture_output(command);
  ::setenv(linking_variable, "1", 1);
  std::unique_ptr<char const, int (*)(char const*)> const unset(linking_variable, ::unsetenv);
  auto done = capture_output(command);
  if (!done.succeeded) return done;
  auto const is_wanted = [&](Path const& file) {
    return !only_benchmarks || !is_executable(file) || Harnesses({}).of(file) != nullptr;
  };
  auto const outcome = add_layouts(command, layouts, is_wanted);
  if (!outcome.warning.empty()) observer.on_warning(outcome.warning);
  if (outcome.are_lost) report_lost_layouts(outcome.warning);
  return done;
}

std::optional<int> serve_internal_command(std::vector<std::string> const& arguments) {
  if (arguments.size() < 3 || arguments[0] != "_trace") return run_internal_command(arguments);
  std::vector<std::string> held_back;
  for (auto* const* entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with(held_back_prefix)) held_back.emplace_back(*entry);
  }
  for (auto const& entry : held_back) {
    auto const name = entry.substr(0, entry.find('='));
    ::unsetenv(name.c_str());
    ::setenv(name.c_str() + held_back_prefix.size(), entry.c_str() + name.size() + 1, 1);
  }
  become_watched(arguments[1], {arguments.begin() + 2, arguments.end()});
}

}  // namespace benchdock::host
