// A name from the user reaches git only in find_commit, after --end-of-options. All other commands
// get commit ids.
#include "builds/git/repository.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr char const* shallow_advice =
    "; this is a shallow clone, so fetch its history with `git fetch --unshallow`";

}  // namespace

std::optional<Repository> Repository::around(Path const& folder) {
  std::error_code error;
  auto top = weakly_canonical(folder, error);
  while (!exists(top / ".git", error)) {
    if (!top.has_relative_path()) return std::nullopt;
    top = top.parent_path();
  }
  // Only when git finds the repository by itself does it check that the user may trust it.
  auto const found =
      capture_with({.words = {"git", "rev-parse", "--absolute-git-dir"}, .folder = top});
  if (!found.succeeded) throw InputError("git cannot read " + top.string() + ": " + found.errors);
  return open(found.out, top);
}

std::optional<Repository> Repository::open(Path const& git_folder, Path const& top) {
  if (std::error_code error; !exists(git_folder, error)) return std::nullopt;
  Repository repository;
  repository.top_ = top;
  repository.git_folder_ = git_folder;
  auto const found = repository.attempt({"rev-parse", "--absolute-git-dir", "--git-common-dir"});
  auto const lines = split(found.out, '\n');
  if (!found.succeeded || lines.size() != 2) return std::nullopt;
  repository.git_folder_ = lines[0];
  repository.common_folder_ = canonical(top / lines[1]);
  return repository;
}

CommandOutput Repository::attempt(std::vector<std::string> const& words, Environment variables,
                                  std::string_view input) const {
  // These settings would write to the repository, run the user's hooks, or leave files out.
  std::vector<std::string> command{"git"};
  for (char const* const setting :
       {"core.fsmonitor=false", "core.hooksPath=/dev/null", "core.splitIndex=false",
        "core.sparseCheckout=false", "core.untrackedCache=false", "submodule.recurse=false",
        "log.showSignature=false"}) {
    command.insert(command.end(), {"-c", setting});
  }
  command.insert(command.end(), words.begin(), words.end());
  // All are set, because a git hook that runs benchdock passes on its own.
  variables.insert({{"GIT_DIR", git_folder_},
                    {"GIT_WORK_TREE", top_},
                    {"GIT_INDEX_FILE", git_folder_ / "index"},
                    {"GIT_OPTIONAL_LOCKS", "0"}});
  auto const folder = variables.at("GIT_WORK_TREE");
  return capture_with({.words = command, .variables = std::move(variables), .folder = folder},
                      input);
}

std::string Repository::run(std::vector<std::string> const& words, Environment variables,
                            std::string_view input) const {
  auto done = attempt(words, std::move(variables), input);
  if (!done.succeeded)
    throw InputError("git failed in " + top_.string() + ": " + done.errors.substr(0, 2000));
  return std::move(done.out);
}

std::optional<std::string> Repository::find_commit(std::string const& name) const {
  if (name.empty() || name.starts_with('-') || name.starts_with('^')) return std::nullopt;
  // The suffix comes in a second step, as it would become part of a name such as :/text.
  auto found = attempt({"rev-parse", "--verify", "--quiet", "--end-of-options", name});
  if (found.succeeded)
    found = attempt({"rev-parse", "--verify", "--quiet", found.out + "^{commit}"});
  return found.succeeded ? std::optional(found.out) : std::nullopt;
}

std::string Repository::advice_on_missing(std::string const& name) const {
  if (find_commit("origin/" + name)) return "; did you mean " + in_quotes("origin/" + name) + "?";
  if (!is_shallow())
    return suggest(name,
                   split(run({"for-each-ref", "--count=1000", "--format=%(refname:short)"}), '\n'));
  if (name.find_first_of("~^") != std::string::npos || name.starts_with('-')) return shallow_advice;
  return "; this is a shallow clone, so fetch it with `git fetch --depth=1 origin " +
         shell_word(name + ":" + name) + "`";
}

bool Repository::is_shallow() const { return exists(common_folder_ / "shallow"); }

std::string Repository::merge_base(std::string const& one, std::string const& other) const {
  auto const found = attempt({"merge-base", one, other});
  if (found.succeeded) return found.out;
  throw InputError(short_commit(one) + " and " + short_commit(other) + " have no common ancestor" +
                   (is_shallow() ? shallow_advice : ""));
}

std::vector<Revision> Repository::log(std::vector<std::string> const& words) const {
  std::vector<std::string> command{"log", "--encoding=UTF-8", "--format=%H%x00%cI%x00%s"};
  command.insert(command.end(), words.begin(), words.end());
  command.emplace_back("--");
  std::vector<Revision> revisions;
  for (auto const& line : split(run(command), '\n')) {
    if (auto const parts = split(line, '\0'); parts.size() == 3)
      revisions.push_back({.commit = parts[0], .subject = parts[2], .date = parts[1]});
  }
  return revisions;
}

Revision Repository::describe(std::string const& commit) const { return log({"-1", commit}).at(0); }

std::vector<Revision> Repository::first_parents(std::string const& from,
                                                std::string const& to) const {
  if (from == to) throw InputError("both revisions are the commit " + short_commit(to));
  if (auto const base = merge_base(from, to); base != from) {
    throw InputError(short_commit(from) + " is not an ancestor of " + short_commit(to) +
                     (base == to ? "; give the older revision first"
                                 : "; their histories part at " + short_commit(base)));
  }
  auto revisions = log({"--first-parent", "--reverse", from + ".." + to});
  // If `from` lies on a merged branch, the line starts at its merge.
  auto const descendants = run({"rev-list", "--ancestry-path", from + ".." + to, "--"});
  revisions.erase(revisions.begin(), std::ranges::find_if(revisions, [&](Revision const& revision) {
                    return descendants.find(revision.commit) != std::string::npos;
                  }));
  revisions.insert(revisions.begin(), describe(from));
  return revisions;
}

Named<std::string> Repository::messages_with(std::string const& word, std::string const& from,
                                             std::string const& to) const {
  Named<std::string> messages;
  for (auto const& entry :
       split(run({"log", "--encoding=UTF-8", "--reverse", "-z", "--format=%H %B", "--fixed-strings",
                  "--regexp-ignore-case", "--grep=" + word, from + ".." + to, "--"}),
             '\0')) {
    if (auto const space = entry.find(' '); space != std::string::npos)
      messages.emplace_back(entry.substr(0, space), entry.substr(space + 1));
  }
  return messages;
}

bool Repository::is_cut_between(std::string const& from, std::string const& to) const {
  return is_shallow() && !run({"rev-list", "--max-parents=0", from + ".." + to, "--"}).empty();
}

std::optional<std::string> Repository::file_at(std::string const& commit, Path const& path) const {
  auto found = attempt({"cat-file", "blob", commit + ":" + path.string()});
  return found.succeeded ? std::optional(std::move(found.out)) : std::nullopt;
}

}  // namespace benchdock::host
