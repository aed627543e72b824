// A file stands for "all is well", and a report removes it, since that works even on a full disk.
#include "builds/layouts/lost_layouts.hpp"

namespace benchdock::host {
namespace {

constexpr char const* mark_variable = "BENCHDOCK_LAYOUTS_MARK";

Path mark_in(BuildFolder const& folder) { return folder.tools() / "layouts"; }

}  // namespace

Environment expect_layouts(BuildFolder const& folder) {
  write_file(mark_in(folder), "");
  return {{mark_variable, mark_in(folder)}};
}

void report_lost_layouts(std::string const& cause) {
  Path mark = variable_or_empty(mark_variable);
  if (mark.empty()) return;
  remove(mark);
  write_file(mark += ".lost", cause);
}

std::optional<std::string> lost_layouts(BuildFolder const& folder) {
  if (exists(mark_in(folder))) return std::nullopt;
  auto cause = read_if_present(mark_in(folder) += ".lost");
  return cause.empty() ? "its layouts could not be linked; is the disk full?" : cause;
}

}  // namespace benchdock::host
