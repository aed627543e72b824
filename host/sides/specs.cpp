// A word is tried as a file, then as the name of a side, then as a revision, and then as a range.
#include "sides/specs.hpp"

#include <algorithm>

#include "builds/git/repository.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::string_view git_prefix = "git:";

Repository current_repository(std::string const& error) {
  if (auto repository = Repository::around(".")) return std::move(*repository);
  throw InputError(error);
}

SideSpec revision_spec(std::string label, Revision revision) {
  return {
      .label = std::move(label), .kind = SideSpec::Kind::revision, .revision = std::move(revision)};
}

SideSpec working_tree_spec() { return revision_spec("working tree", working_tree_revision()); }

/// Reads REV, A..B or A...B. `is_certain` says that the text was marked with git:.
std::vector<SideSpec> read_revisions(std::string const& text, bool is_certain) {
  auto const no_file = "there is no file or folder " + in_quotes(text);
  auto const repository = current_repository(
      is_certain
          ? "the current folder is in no git repository"
          : no_file + ", and no git repository here; expected a revision, or two builds or more");
  auto const commit_of = [&](std::string const& name) {
    if (auto const commit = repository.find_commit(name)) return *commit;
    throw InputError((is_certain ? "there is no revision " + in_quotes(name)
                                 : no_file + ", and no revision " +
                                       (name == text ? "of that name" : in_quotes(name))) +
                     repository.advice_on_missing(name));
  };
  if (text == ".") return {working_tree_spec()};
  auto const dots = text.find("..");
  if (dots == std::string::npos || text.starts_with("../") || repository.find_commit(text))
    return {revision_spec(text, repository.describe(commit_of(text)))};

  bool const is_merge_base = text.substr(dots).starts_with("...");
  auto const first = dots == 0 ? "HEAD" : text.substr(0, dots);
  auto const second = text.substr(dots + (is_merge_base ? 3 : 2));
  auto base = commit_of(first);
  auto const other = second.empty() ? working_tree_spec()
                                    : revision_spec(second, repository.describe(commit_of(second)));
  if (is_merge_base) base = repository.merge_base(base, other.revision.commit);
  return {revision_spec(is_merge_base ? "merge base" : first, repository.describe(base)), other};
}

std::optional<Path> existing_path(std::string const& text, Path const& folder = {}) {
  std::error_code error;
  auto const path = resolve_path(text, folder);
  return !text.empty() && exists(path, error) ? std::optional(path) : std::nullopt;
}

/// Returns the label, which may be empty, and the side.
std::pair<std::string, std::string> split_label(std::string const& word) {
  // If the whole word names a file or is marked as a revision, an = in it is part of the name.
  auto const equals =
      existing_path(word) || word.starts_with(git_prefix) ? std::string::npos : word.find('=');
  if (equals == std::string::npos || equals == 0) return {"", word};
  return {word.substr(0, equals), word.substr(equals + 1)};
}

bool is_revision(std::string const& text) {
  if (text.starts_with('/') || text.starts_with('.')) return false;
  try {
    auto const repository = Repository::around(".");
    return repository && repository->find_commit(text);
  } catch (InputError const&) {
    return false;  // Files can be compared where git cannot be used.
  }
}

class SideReader {
 public:
  explicit SideReader(std::vector<NamedSide> const& named) : named_(named) {}

  /// Returns one side, or two for a range. A path has no label yet. It starts from `folder`.
  std::vector<SideSpec> read(std::string const& text, Path const& folder = {}) {
    if (auto const path = existing_path(text, folder)) {
      if (!is_revision(text)) return {{.kind = SideSpec::Kind::path, .path = *path}};
      throw InputError(in_quotes(text) + " is both a revision and a file or folder; write " +
                       in_quotes("git:" + text) + " for the one, or " + in_quotes("./" + text) +
                       " for the other");
    }
    // A side named main may come from the revision main.
    if (auto const* const side = find_by_name(named_, text);
        side != nullptr && (open_.empty() || open_.back() != text))
      return {read_named(*side)};
    bool const has_prefix = text.starts_with(git_prefix);
    return read_revisions(has_prefix ? text.substr(git_prefix.size()) : text, has_prefix);
  }

  SideSpec read_named(NamedSide const& side) {
    auto spec = side.from ? read_origin(side) : SideSpec{};
    spec.label = side.name;
    if (!side.compiler.compiler.empty()) spec.compiler.compiler = side.compiler.compiler;
    spec.compiler.flags = trim(spec.compiler.flags + " " + side.compiler.flags);
    for (auto const& [name, value] : side.variables) spec.variables[name] = value;
    return spec;
  }

 private:
  SideSpec read_origin(NamedSide const& side) {
    auto const& from = *side.from;
    try {
      if (std::ranges::count(open_, side.name) > 0)
        throw InputError("these sides come from each other: " + join(open_, ", "));
      open_.push_back(side.name);
      auto specs = read(from.text, from.location.source->folder);
      open_.pop_back();
      if (specs.size() > 1) throw InputError("expected one side, found a range");
      return specs.front();
    } catch (DiagnosticError const&) {
      throw;
    } catch (InputError const& error) {
      throw DiagnosticError(describe({from.location, error.what()}));
    }
  }

  std::vector<NamedSide> const& named_;
  std::vector<std::string> open_;  // the named sides that are being read
};

void add_side(std::vector<SideSpec>& sides, SideSpec side, bool is_label_given) {
  if (std::ranges::count(sides, side.label, &SideSpec::label) > 0) {
    if (is_label_given) throw InputError("the label " + in_quotes(side.label) + " is given twice");
    side.label += "#" + std::to_string(sides.size() + 1);
  }
  sides.push_back(std::move(side));
}

}  // namespace

std::optional<Path> path_named_by(std::string const& word) {
  return existing_path(split_label(word).second);
}

bool are_all_paths(std::vector<std::string> const& words) {
  return !words.empty() && std::ranges::all_of(words, [](auto const& word) {
    return path_named_by(word).has_value();
  });
}

Revision working_tree_revision() {
  auto const repository = current_repository(
      "a project is built from its git repository, and the current folder is in none");
  auto const head = repository.find_commit("HEAD");
  auto revision = head ? repository.describe(*head) : Revision{};
  revision.uncommitted = true;
  return revision;
}

std::vector<SideSpec> read_side_specs(std::vector<std::string> const& words,
                                      std::vector<NamedSide> const& named) {
  SideReader reader(named);
  std::vector<SideSpec> sides;
  for (auto const& side : words.empty() ? named : std::vector<NamedSide>{})
    sides.push_back(reader.read_named(side));
  for (auto const& word : words) {
    auto const [label, text] = split_label(word);
    auto specs = reader.read(text);
    if (specs.size() > 1 && !label.empty())
      throw InputError(in_quotes(text) +
                       " is two sides, and cannot have one label; give them one by one");
    for (auto& spec : specs) {
      if (!label.empty()) spec.label = label;
      if (spec.label.empty())
        spec.label = words.size() > 2 ? word : sides.empty() ? "baseline" : "candidate";
      add_side(sides, std::move(spec), !label.empty());
    }
  }
  if (sides.size() == 1 && sides[0].kind == SideSpec::Kind::revision)
    add_side(sides, working_tree_spec(), false);
  for (auto& side : sides) side.may_be_too_old = &side != &sides.back();
  if (sides.size() > 1) return sides;
  throw InputError(
      "a comparison needs two sides or more: give a revision such as main, or two builds, sources "
      "or results files, or a manifest with `sides`");
}

}  // namespace benchdock::host
