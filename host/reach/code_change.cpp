// Functions are matched by their symbols, and static ones by the names of their sources too.
#include "reach/code_change.hpp"

#include <algorithm>

namespace benchdock::host {
namespace {

/// Calls `visit` with each key of two maps and its value in both, which may be null.
template <class Map, class Visit>
void for_each_pair(Map const& baseline, Map const& candidate, Visit const& visit) {
  for (auto const& [key, value] : baseline) {
    auto const other = candidate.find(key);
    visit(key, &value, other != candidate.end() ? &other->second : nullptr);
  }
  for (auto const& [key, value] : candidate) {
    if (!baseline.contains(key)) visit(key, nullptr, &value);
  }
}

auto by_name(std::vector<FunctionPrint> const& functions) {
  std::map<std::pair<std::string_view, std::string_view>, FunctionPrint const*> all;
  for (auto const& function : functions)
    all.emplace_hint(all.end(),
                     std::pair<std::string_view, std::string_view>(function.symbol, function.unit),
                     &function);
  return all;
}

void add_function(FunctionPrint const* before, FunctionPrint const* after, FileChange& change) {
  bool const is_alike = before != nullptr && after != nullptr && before->digest == after->digest;
  if (is_alike && before->addresses.empty() == after->addresses.empty()) return;
  auto& function = change.functions.emplace_back();
  function.symbol = (after != nullptr ? after : before)->symbol;
  function.is_new_code = after != nullptr && !after->is_foreign && !is_alike;
  if (before != nullptr) function.addresses[0] = before->addresses;
  if (after != nullptr) function.addresses[1] = after->addresses;
}

void add_export(std::string const& name, ExportPrint const* before, ExportPrint const* after,
                FileChange& change) {
  bool const has_both = before != nullptr && after != nullptr;
  auto const& own = after != nullptr ? *after : *before;
  // An inline function or variable that has come or gone means the same as any other copy of it.
  if (has_both ? before->digest == after->digest : own.is_inline) return;
  change.exports.insert(name);
}

}  // namespace

FileChange compare_fingerprints(Fingerprints const& baseline, Fingerprints const& candidate) {
  FileChange change;
  if (baseline.toolchain != candidate.toolchain)
    return {.reaches_all = "it has another compiler, option or static library of the system"};
  for_each_pair(by_name(baseline.functions), by_name(candidate.functions),
                [&](auto const& /*name*/, FunctionPrint const* const* before,
                    FunctionPrint const* const* after) {
                  add_function(before != nullptr ? *before : nullptr,
                               after != nullptr ? *after : nullptr, change);
                });
  for_each_pair(baseline.exports, candidate.exports,
                [&](std::string const& name, ExportPrint const* before, ExportPrint const* after) {
                  add_export(name, before, after, change);
                });
  for_each_pair(
      baseline.common, candidate.common,
      [&](std::string const& what, std::uint64_t const* before, std::uint64_t const* after) {
        if (before == nullptr || after == nullptr || *before != *after)
          change.reaches_all = "its " + what + " has changed";
      });
  for (auto const& [what, digest] : candidate.loose) {
    if (baseline.loose.contains(what) && baseline.loose.at(what) != digest)
      change.reaches_all = "its " + what + " has changed";
  }
  return change;
}

}  // namespace benchdock::host
