// Only the first line of a file is read, unless its command was killed before it was sealed.
#include "engine/history/link_store.hpp"

#include <fmt/format.h>

#include <random>

#include "analysis/history/links.hpp"
#include "model/results_json.hpp"
#include "store/file.hpp"
#include "store/recorder.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::vector<Path> files_of_store(Path const& folder, char const* extension) {
  std::vector<Path> files;
  std::error_code error;
  for (auto const& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == extension && is_file(entry.path()))
      files.push_back(entry.path());
  }
  if (error) throw InputError("cannot read the store " + folder.string() + ": " + error.message());
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::optional<Link> read_link(Path const& file) {
  auto results = read_heading(file);
  if (!results.link) return std::nullopt;
  if (results.link->probes.empty() && results.link->unchanged.empty()) results = read_saved(file);
  auto links = links_of(results);
  if (links.size() != 1) throw InputError(file.string() + " is damaged: a link has two sides");
  return std::move(links.front());
}

std::vector<Link> read_store(Path const& folder, std::vector<std::string>& warnings) {
  std::vector<Link> links;
  std::vector<std::string> strangers;
  for (auto const& file : files_of_store(folder, ".json")) {
    try {
      if (auto link = read_link(file)) {
        links.push_back(std::move(*link));
      } else if (!read_heading(file).timeline) {
        strangers.push_back(file.filename());
      }
    } catch (InputError const& error) {
      // The page may be published, so it names no folder.
      auto cause = first_line(error.what());
      if (cause.starts_with(file.string())) cause.erase(0, file.parent_path().string().size() + 1);
      warnings.push_back("left out of the store: " + cause + "; delete that file");
    }
  }
  if (!strangers.empty())
    warnings.push_back(fmt::format(
        "left out of the store: {}, such as {}, with no record of the recipe; `benchdock report` "
        "can chart those",
        count_of(strangers.size(), "results file"), strangers.front()));
  return links;
}

void seal_abandoned_links(Path const& folder) {
  for (auto file : files_of_store(folder, ".journal")) {
    try {
      Recorder recorder(file.replace_extension());
      auto results = recorder.earlier();
      if (!results || !results->link) continue;
      recorder.finish(*results);
      seal_link(file, std::move(*results));
    } catch (InputError const&) {
      continue;  // Its command is still at work, or read_store will tell that it is damaged.
    }
  }
}

Path new_link_file(Path const& folder, Revision const& from, Revision const& to, Attempt attempt) {
  return folder / fmt::format("{}-{}-{}-{:08x}.json", short_commit(to.commit),
                              short_commit(from.commit), name_of(attempt), std::random_device()());
}

Link seal_link(Path const& file, Results results) {
  auto link = links_of(results).at(0);
  results.link = static_cast<LinkRecord const&>(link);
  if (results.complete || !results.results.empty()) {
    replace_file(file, write_results(results));
  } else {
    std::filesystem::remove(file);
  }
  return link;
}

}  // namespace benchdock::host
