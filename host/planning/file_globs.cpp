// The rules are a shell's: a wildcard matches no leading dot, and ** follows no symbolic link.
#include "planning/file_globs.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <span>

#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

bool has_wildcard(std::string const& part) {
  return part.find_first_of("*?[") != std::string::npos;
}

/// Finds the paths under `top` that match the parts of a glob.
struct GlobSearch {
  Node const& glob;
  Path top;
  bool wants_folders = false;
  ValueFiles found;
  std::size_t entries = 0;

  void visit(Path const& inner, std::span<std::string const> parts) {
    std::error_code error;
    if (parts.empty()) {
      if (wants_folders ? is_directory(top / inner, error) : is_file(top / inner))
        found.emplace(inner, top / inner);
      return;
    }
    auto const& part = parts.front();
    if (!has_wildcard(part)) return visit(inner / part, parts.subspan(1));
    if (part == "**" && parts.size() > 1) visit(inner, parts.subspan(1));
    for (auto const& entry : std::filesystem::directory_iterator(top / inner, error)) {
      count_entry();
      auto const name = entry.path().filename();
      if (::fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
      if (part != "**" || parts.size() == 1) visit(inner / name, parts.subspan(1));
      if (part == "**" && !entry.is_symlink(error) && entry.is_directory(error))
        visit(inner / name, parts);
    }
    if (error == std::errc::permission_denied)
      throw Diagnostic(glob.location,
                       "cannot list " + (top / inner).string() + ": " + error.message());
  }

  void count_entry() {
    constexpr std::size_t max_entries = 200'000;
    if (++entries > max_entries)
      throw Diagnostic(glob.location, "this glob looks at more than the limit of 200,000 files");
  }
};

}  // namespace

bool is_file_glob(Node const& node) {
  return std::ranges::any_of(node.fields,
                             [](Field const& of) { return lower(of.key->text) == "glob"; });
}

ValueFiles files_matching(Node const& map, Diagnostics& diagnostics) {
  auto const glob = Keys(map, "a glob", {"glob"}, diagnostics)["glob"];
  auto const& text = word_of(*glob, "a glob such as data/*.txt");
  auto parts = split(text, '/');
  std::erase(parts, "");
  if (parts.empty()) throw Diagnostic(glob->location, "expected a glob such as data/*.txt");
  auto const rest = std::find_if(parts.begin(), parts.end() - 1, has_wildcard);
  auto const fixed = (text.starts_with('/') ? "/" : "") + join({parts.begin(), rest}, "/");
  GlobSearch search{*glob, resolve_path(fixed, glob->location.source->folder), text.ends_with('/')};
  search.visit({}, {rest, parts.end()});
  if (search.found.empty())
    throw Diagnostic(glob->location, std::string(search.wants_folders ? "no folder" : "no file") +
                                         " matches " + in_quotes(join({rest, parts.end()}, "/")) +
                                         " in " + search.top.string());
  return std::move(search.found);
}

}  // namespace benchdock::host
