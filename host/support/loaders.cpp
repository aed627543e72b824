// The descriptions are read once, when a file's name is first asked about.
#include "support/loaders.hpp"

#include <regex>
#include <set>

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Loader read_loader(Path const& file) {
  try {
    auto const json = Json::parse(decode_text(read_file(file)));
    if (json.at("version") != 1) throw InputError("only version 1 is known");
    Loader loader{json.at("suffix"),
                  json.at("marks"),
                  json.at("declaration"),
                  json.at("example"),
                  file.parent_path() / json.at("worker").get<std::string>(),
                  json.value("listing_argument", "")};
    if (std::regex(loader.declaration).mark_count() != 2)
      throw InputError("its declaration needs two groups, for the name and the version");
    return loader;
  } catch (std::exception const& error) {
    throw InputError("cannot read the loader " + file.string() + ": " + error.what());
  }
}

std::vector<Loader> read_loaders() {
  auto folders = folders_in({}, "BENCHDOCK_LOADER_PATH");
  folders.push_back(install_prefix() / "lib/benchdock/loaders");
  std::vector<Loader> loaders;
  for (auto const& folder : folders) {
    std::error_code error;
    std::set<Path> const files(std::filesystem::directory_iterator(folder, error), {});
    for (auto const& file : files) {
      if (file.extension() == ".json") loaders.push_back(read_loader(absolute(file)));
    }
  }
  return loaders;
}

std::vector<Loader> const& all_loaders() {
  static auto const loaders = read_loaders();
  return loaders;
}

}  // namespace

std::vector<Path> plugins_of_packages() {
  std::vector<Path> paths;
  for (auto const& loader : all_loaders()) {
    if (loader.listing_argument.empty() || !find_program(loader.worker)) continue;
    for (Path const line :
         split(capture_output({loader.worker, loader.listing_argument}).out, '\n')) {
      if (line.is_absolute()) paths.push_back(line);
    }
  }
  return paths;
}

Loader const* loader_of(Path const& file) {
  auto const& loaders = all_loaders();
  auto const found = std::ranges::find(loaders, file.extension().string(), &Loader::suffix);
  return found != loaders.end() ? &*found : nullptr;
}

bool is_marked_script(Path const& file) {
  auto const* const loader = loader_of(file);
  if (loader == nullptr) return false;
  return std::ranges::all_of(loader->marks,
                             [text = read_if_present(file)](std::string const& mark) {
                               return text.find(mark) != std::string::npos;
                             });
}

std::optional<ScriptDeclaration> declaration_in(Path const& file) {
  // std::regex recurses for each character, so it is given only a short stretch at a time.
  constexpr std::size_t max_bytes = 500;
  if (!is_marked_script(file)) return std::nullopt;
  std::regex const pattern(loader_of(file)->declaration);
  auto const text = "\n" + read_if_present(file);
  for (auto line = std::size_t{0}; line != std::string::npos; line = text.find('\n', line + 1)) {
    auto const stretch = text.substr(line + 1, max_bytes);
    if (std::smatch match;
        std::regex_search(stretch, match, pattern, std::regex_constants::match_continuous))
      return ScriptDeclaration{match[1], match[2]};
  }
  return std::nullopt;
}

}  // namespace benchdock::host
