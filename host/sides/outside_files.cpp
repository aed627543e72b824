// The files are compared by their contents, since sides may well write the same data.
#include "sides/outside_files.hpp"

#include "support/error.hpp"

namespace benchdock::host {
namespace {

std::set<std::string> find_contested(std::vector<Side> const& sides) {
  Stamps first_digests;
  std::set<std::string> contested;
  for (auto const& side : sides) {
    for (auto const& [file, digest] : side.build.outside_files) {
      if (first_digests.try_emplace(file, digest).first->second != digest) contested.insert(file);
    }
  }
  return contested;
}

}  // namespace

OutsideFiles::OutsideFiles(std::vector<Side> const& sides) : watch_(find_contested(sides)) {}

void OutsideFiles::require_unused() {
  if (auto const file = watch_.first_opened()) {
    throw InputError(*file +
                     " was opened during the run, but the sides' builds wrote different data to "
                     "that one path; let the build write it in its own folder");
  }
}

}  // namespace benchdock::host
