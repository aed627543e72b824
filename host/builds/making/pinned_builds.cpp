// The file is a JSON object, from a subject to a path.
#include "builds/making/pinned_builds.hpp"

#include "builds/making/build_log.hpp"
#include "support/json.hpp"
#include "support/process.hpp"

namespace benchdock::host {

PinnedBuilds::PinnedBuilds() {
  auto const file = variable_or_empty("BENCHDOCK_PINNED_BUILDS");
  if (file.empty()) return;
  auto const json = Json::parse(read_file(file), nullptr, false);
  if (!json.is_object() || !std::ranges::all_of(json, &Json::is_string))
    throw InputError(file + " is damaged; submit the job again");
  for (auto const& [subject, path] : json.items()) given_[subject] = path.get<std::string>();
}

std::optional<Path> PinnedBuilds::find(std::string const& subject) const {
  auto const found = given_.find(subject);
  if (found == given_.end()) return std::nullopt;
  auto const& file = found->second;
  if (!exists(file)) {
    throw InputError("this node cannot see the build " + file.string() +
                     "; set XDG_CACHE_HOME to a shared folder, and submit the job again");
  }
  if (file.filename() == "build.log") throw BuildFailed(subject + " did not build", file);
  return file;
}

void PinnedBuilds::save(Path const& file) const {
  auto json = Json::object();
  for (auto const& [subject, path] : own_) json[subject] = path.string();
  replace_file(file, dump(json));
}

}  // namespace benchdock::host
