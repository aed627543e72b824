// The files are compared by their contents, since sides may well write the same data.
#include "sides/outside_files.hpp"

#include <fmt/format.h>

#include <ranges>

#include "support/error.hpp"
#include "support/escape.hpp"

namespace benchdock::host {
namespace {

std::map<std::string, std::string> find_losers(std::vector<Side> const& sides) {
  std::map<std::string, std::string> losers;
  for (auto const& side : sides) {
    for (auto const& [file, digest] : side.build.outside_files) {
      if (digest_of_file(file) != digest) losers.try_emplace(file, side.label);
    }
  }
  return losers;
}

std::set<std::string> files_of(std::map<std::string, std::string> const& losers) {
  auto const files = std::views::keys(losers);
  return {files.begin(), files.end()};
}

}  // namespace

OutsideFiles::OutsideFiles(std::vector<Side> const& sides)
    : losers_(find_losers(sides)), watch_(files_of(losers_)) {}

void OutsideFiles::require_unused() {
  auto const file = watch_.first_opened();
  if (!file) return;
  throw InputError(
      fmt::format("{} was opened during the run, but it is no longer what the side {} built "
                  "there. All sides share that path, so let the build write it in its own folder",
                  *file, in_quotes(losers_.at(*file))));
}

}  // namespace benchdock::host
