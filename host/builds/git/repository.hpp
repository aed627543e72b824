// Reads a git repository through the `git` program. Nothing here writes to the repository.
#pragma once

#include "model/history.hpp"
#include "support/process.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// All functions throw InputError if git fails.
class Repository {
 public:
  /// Returns the repository whose working tree holds `folder`, if there is one.
  static std::optional<Repository> around(Path const& folder);

  /// Opens a submodule, or another repository within a working tree. `git_folder` may be a .git
  /// file.
  static std::optional<Repository> open(Path const& git_folder, Path const& top);

  Path const& top() const { return top_; }
  Path const& git_folder() const { return git_folder_; }
  /// Returns the folder that all of the repository's linked worktrees share.
  Path const& common_folder() const { return common_folder_; }

  /// Runs git at the top of the working tree. `variables` may point it at another index, object
  /// store or working tree. Only `run` throws if git fails.
  CommandOutput attempt(std::vector<std::string> const& words, Environment variables = {},
                        std::string_view input = {}) const;
  std::string run(std::vector<std::string> const& words, Environment variables = {},
                  std::string_view input = {}) const;

  /// Returns the full id of the commit that `name` stands for, if there is one.
  std::optional<std::string> find_commit(std::string const& name) const;

  /// Returns the end of a message about a name that find_commit does not know.
  std::string advice_on_missing(std::string const& name) const;

  std::string merge_base(std::string const& one, std::string const& other) const;

  /// Returns the commit's subject and date, with no label.
  Revision describe(std::string const& commit) const;

  /// Returns `from`, and then the commits that lead from it to `to` along first parents.
  std::vector<Revision> first_parents(std::string const& from, std::string const& to) const;

  /// Returns the id and the whole message of each commit that `to` has and `from` lacks, the oldest
  /// first, if the message holds `word` in any case.
  Named<std::string> messages_with(std::string const& word, std::string const& from,
                                   std::string const& to) const;

  /// Returns whether a shallow clone may lack some of the commits that `to` has and `from` lacks.
  bool is_cut_between(std::string const& from, std::string const& to) const;

  /// Returns the bytes of a file in a commit, if it is there. `path` starts from the top.
  std::optional<std::string> file_at(std::string const& commit, Path const& path) const;

 private:
  bool is_shallow() const;
  std::vector<Revision> log(std::vector<std::string> const& words) const;

  Path top_;
  Path git_folder_;
  Path common_folder_;
};

}  // namespace benchdock::host
