// The file is a JSON object, from a subject to a path and the build's edition.
#include "builds/making/pinned_builds.hpp"

#include "builds/making/build_log.hpp"
#include "builds/making/built_tree.hpp"
#include "support/json.hpp"
#include "support/process.hpp"

namespace benchdock::host {

PinnedBuilds::PinnedBuilds() {
  auto const file = variable_or_empty("BENCHDOCK_PINNED_BUILDS");
  if (file.empty()) return;
  auto const json = Json::parse(read_file(file), nullptr, false);
  auto const is_pin = [](Json const& pin) {
    return pin.is_array() && pin.size() == 2 && std::ranges::all_of(pin, &Json::is_string);
  };
  if (!json.is_object() || !std::ranges::all_of(json, is_pin))
    throw InputError(file + " is damaged; submit the job again");
  for (auto const& [subject, pin] : json.items()) given_[subject] = pin.get<Words>();
}

std::optional<Path> PinnedBuilds::find(std::string const& subject) const {
  auto const found = given_.find(subject);
  if (found == given_.end()) return std::nullopt;
  Path file = found->second[0];
  if (!exists(file)) {
    throw InputError("this node cannot see the build " + file.string() +
                     "; set XDG_CACHE_HOME to a shared folder, and submit the job again");
  }
  if (file.filename() == "build.log") throw BuildFailed(subject + " did not build", file);
  if (edition_of({file}) != found->second[1])
    throw InputError("the build " + file.string() + " has been replaced; submit the job again");
  return file;
}

void PinnedBuilds::save(Path const& file) const {
  auto json = Json::object();
  for (auto const& [subject, path] : own_) json[subject] = Words{path, edition_of({path})};
  replace_file(file, dump(json));
}

}  // namespace benchdock::host
