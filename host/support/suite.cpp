// An index is lines of text, and not JSON, so that CMake and Make can write it with no escapes.
#include "support/suite.hpp"

#include "support/encoding.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Path index_of(Path plugin) { return plugin.replace_extension(".suite"); }

Suite suite_beside(Path const& source) {
  auto const folder = source.parent_path();
  std::error_code error;
  return {.source = source,
          .data = is_directory(folder / "data", error) ? folder / "data" : folder};
}

}  // namespace

std::map<std::string, Path> manifests_in(Path const& folder) {
  std::map<std::string, Path> manifests;
  std::error_code error;
  for (Path const& file : std::filesystem::directory_iterator(folder, error)) {
    if ((file.extension() == ".yaml" || file.extension() == ".yml") &&
        !file.filename().string().starts_with('.'))
      manifests.emplace(file.stem(), file);
  }
  return manifests;
}

std::map<std::string, Path> Suite::manifests() const {
  std::map<std::string, Path> all;
  if (!source.empty()) {
    all = manifests_in(source.parent_path());
    all.merge(manifests_in(source.parent_path() / "manifests"));
  }
  for (auto const& file : listed_manifests) all.emplace(file.stem(), file);
  return all;
}

Suite suite_of(Path const& plugin) {
  if (plugin.filename().string().find(".so") == std::string::npos && plugin.has_extension())
    return suite_beside(absolute(plugin));
  std::error_code error;
  auto const index = index_of(weakly_canonical(plugin, error));
  Suite suite;
  for (auto const& line : split(normalise_text(read_if_present(index)), '\n')) {
    auto const key = line.substr(0, line.find(' '));
    auto const value = line.substr(std::min(key.size() + 1, line.size()));
    auto const path = (index.parent_path() / value).lexically_normal();
    if (key == "source") suite = suite_beside(path);
    if (key == "manifest") suite.listed_manifests.push_back(path);
    if (key == "data") suite.data = path;
    if (key == "flag") suite.flags.push_back(value);
    if (auto const sign = value.find('='); key == "define" && sign != std::string::npos)
      suite.configuration.emplace_back(value.substr(0, sign), value.substr(sign + 1));
  }
  return suite;
}

void write_suite_index(Path const& plugin, Path const& source,
                       std::vector<std::string> const& flags, Defines const& configuration) {
  auto text = "source " + source.string() + "\n";
  for (auto const& flag : flags) text += "flag " + flag + "\n";
  for (auto const& [name, value] : configuration)
    text.append("define ").append(name).append("=").append(value).append("\n");
  write_file(index_of(plugin), text);
}

}  // namespace benchdock::host
