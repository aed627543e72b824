// Sides such as old/bin and new/bin are taken to be old and new, since code may look in ../share.
#include "reach/side_trees.hpp"

#include <algorithm>

#include "builds/command_words.hpp"
#include "sides/folders.hpp"

namespace benchdock::host {
namespace {

Path real_path_of(Path const& path) {
  std::error_code error;
  return weakly_canonical(path, error);
}

std::optional<Path> below(Path const& top, std::string const& path) {
  auto const start = (top / "").string();
  if (top.empty() || !(path + '/').starts_with(start)) return std::nullopt;
  return path.substr(std::min(path.find_first_not_of('/', start.size()), path.size()));
}

FilePair tops_of(Side const& baseline, Side const& candidate) {
  if (baseline.folder().empty() || candidate.folder().empty()) return {};
  FilePair tops{real_path_of(baseline.folder()), real_path_of(candidate.folder())};
  if (tops[0] == tops[1]) return {};
  while (!below(tops[0].parent_path(), tops[1]) && !below(tops[1].parent_path(), tops[0]))
    tops = {tops[0].parent_path(), tops[1].parent_path()};
  return tops;
}

}  // namespace

SideTrees::SideTrees(Side const& baseline, Side const& candidate,
                     std::vector<FilePair> const& named)
    : sides_{&baseline, &candidate}, tops_(tops_of(baseline, candidate)) {
  for (auto const& given : named) {
    FilePair const pair{real_path_of(given[0]), real_path_of(given[1])};
    for (std::size_t const which : {0, 1}) named_[which].try_emplace(pair[which], pair[1 - which]);
    linked_.insert(pair);
  }
  for (auto const* const files : {&candidate.shared_objects, &candidate.build.executables}) {
    for (auto const& file : *files) {
      if (auto const twin = twin_of(1, real_path_of(file)); twin && is_file(*twin))
        linked_.insert({real_path_of(*twin), real_path_of(file)});
    }
  }
}

std::optional<Path> SideTrees::within(std::size_t which, std::string const& path) const {
  // One side's folder may hold the other's.
  if (below(tops_[which], tops_[1 - which]) && below(tops_[1 - which], path)) return std::nullopt;
  return below(tops_[which], path);
}

std::optional<Path> SideTrees::twin_of(std::size_t which, std::string const& path) const {
  if (auto const found = named_[which].find(path); found != named_[which].end())
    return found->second;
  auto const inner = within(which, path);
  return inner ? std::optional(tops_[1 - which] / *inner) : std::nullopt;
}

bool SideTrees::is_named_after_side(std::size_t which, std::string const& path) const {
  return std::ranges::any_of(linked_, [&](FilePair const& files) {
    return files[0].filename() != files[1].filename() &&
           path.find(files[which].stem().string()) != std::string::npos;
  });
}

std::multimap<std::string, FilePair> const& SideTrees::all_files() {
  if (all_files_) return *all_files_;
  std::set<FilePair> pairs;
  for (std::size_t const which : {0, 1}) {
    auto const& own = side(which);
    if (!own.is_folder()) continue;
    for (auto const& top : own.revision
                               ? std::vector{own.build.folder.source(), own.build.folder.build()}
                               : std::vector{own.path}) {
      for (auto const& file : files_within(real_path_of(top))) {
        if (auto const twin = twin_of(which, file))
          pairs.insert(which == 0 ? FilePair{file, *twin} : FilePair{*twin, file});
      }
    }
  }
  auto& all = all_files_.emplace();
  for (auto const& pair : pairs) all.emplace(pair[1].filename(), pair);
  return all;
}

std::string SideTrees::shown(std::size_t which, std::string const& path) const {
  auto const& own = side(which);
  if (own.revision) {
    if (auto const inner = below(real_path_of(own.build.folder.source()), path))
      return (inner->empty() ? Path(".") : *inner).lexically_normal();
  }
  return within(which, path).value_or(path).lexically_normal();
}

}  // namespace benchdock::host
