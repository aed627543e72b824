// Submodules are flattened into the one list of files, so that a single index describes a checkout.
#include "builds/git/snapshots.hpp"

#include <algorithm>

#include "builds/side_files.hpp"
#include "model/results_json.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::string_view submodule_mode = "160000";

std::vector<std::string> records_of(std::string const& listing) {
  auto records = split(listing, '\0');
  std::erase(records, "");
  return records;
}

/// Splits a record such as "MODE BLOB STAGE<tab>PATH" into its words and its path.
std::pair<std::vector<std::string>, std::string> split_record(std::string const& record) {
  auto const tab = record.find('\t');
  return {split(record.substr(0, tab), ' '), record.substr(tab + 1)};
}

void add_index(std::string const& listing, std::string const& prefix, Snapshot& snapshot) {
  for (auto const& record : records_of(listing)) {
    auto const [words, path] = split_record(record);
    snapshot.files[prefix + path] = words.at(0) + " " + words.at(1);
  }
}

/// Returns the paths that `git ls-files` lists. With -t each starts with a tag and a space, so a
/// space at the start of a name is not lost.
std::set<std::string> listed_paths(Repository const& repository, std::vector<std::string> words) {
  words.insert(words.begin(), {"ls-files", "-z", "-t"});
  std::set<std::string> paths;
  for (auto const& record : records_of(repository.run(words))) paths.insert(record.substr(2));
  return paths;
}

/// Returns whether a new file was made by a build or by benchdock. In a copy, the first could pass
/// for being up to date, and the second would only cause needless builds.
bool is_build_product(Path const& top, Path const& path) {
  for (auto folder = path.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (folder.extension() == ".slurm") return true;
    for (char const* const mark : {"CMakeCache.txt", "build.ninja"}) {
      if (std::error_code error; exists(top / folder / mark, error)) return true;
    }
  }
  std::error_code error;
  bool const is_results = is_regular_file(top / path, error) &&
                          read_start(top / path, 64).find(results_format) != std::string::npos;
  return is_results || path.extension() == ".layouts" || is_compiled(top / path);
}

/// Returns the repositories that may hold a submodule's commits. One that today's revision has
/// moved or removed is still kept, by its name, under .git/modules.
std::vector<Repository> find_submodule(Repository const& parent, std::string const& commit,
                                       std::string const& path) {
  std::vector<Path> places{parent.top() / path / ".git"};
  auto const settings = parent.attempt({"config", "-z", "--blob", commit + ":.gitmodules",
                                        "--get-regexp", R"(^submodule\..*\.path$)"});
  for (auto const& record : records_of(settings.out)) {
    std::string_view const start = "submodule.";
    auto const end = ".path\n" + path;
    if (!record.ends_with(end)) continue;
    auto const name = record.substr(start.size(), record.size() - start.size() - end.size());
    for (auto const& folder : {parent.git_folder(), parent.common_folder()})
      places.push_back(folder / "modules" / name);
  }
  std::error_code error;
  auto const top =
      is_directory(parent.top() / path, error) ? parent.top() / path : parent.git_folder();
  std::vector<Repository> found;
  for (auto const& place : places) {
    if (auto repository = Repository::open(place, top)) found.push_back(std::move(*repository));
  }
  return found;
}

/// A symbolic link with a whole path into the repository would give every revision today's file.
void keep_links_inside(Snapshot const& snapshot, Path const& top, Path const& folder) {
  for (auto const& [path, entry] : snapshot.files) {
    auto const link = folder / path;
    if (!is_link_entry(entry) || !is_symlink(link)) continue;
    auto const target = read_symlink(link);
    if (target.is_relative() || !is_inside(target, top)) continue;
    auto const copy = folder / relative(target, top);
    if (!exists(copy)) continue;
    remove(link);
    create_symlink(copy.lexically_relative(link.parent_path()), link);
  }
}

/// Returns whether the path is a symbolic link to a folder outside the repository, such as a build
/// folder on another disk. A build would write through it.
bool leads_to_outer_folder(Path const& top, Path const& path) {
  std::error_code error;
  return is_symlink(top / path, error) && is_directory(top / path, error) &&
         !is_inside(top / path, top);
}

bool lies_at(std::string const& file, std::string const& path) {
  return file == path || file.starts_with(path + "/");
}

}  // namespace

Snapshots::Snapshots(Repository repository, Path left_out)
    : repository_(std::move(repository)), left_out_(std::move(left_out)) {
  create_directory(scratch_.path() / "objects");
}

/// Returns the variables with which git writes only to the scratch folder.
Environment Snapshots::with_new_index() {
  return {{"GIT_OBJECT_DIRECTORY", scratch_.path() / "objects"},
          {"GIT_INDEX_FILE", scratch_.path() / ("index" + std::to_string(indexes_++))}};
}

Snapshot Snapshots::of_commit(std::string const& commit) {
  Snapshot snapshot;
  add_commit(repository_, commit, "", snapshot);
  return snapshot;
}

void Snapshots::add_commit(Repository const& repository, std::string const& commit,
                           std::string const& prefix, Snapshot& snapshot) {
  object_stores_.insert(repository.common_folder() / "objects");
  for (auto const& record :
       records_of(repository.run({"ls-tree", "-r", "-z", "--full-tree", commit}))) {
    auto const [words, path] = split_record(record);
    auto const& object = words.at(2);
    if (words[0] != submodule_mode) {
      snapshot.files[prefix + path] = words[0] + " " + object;
      continue;
    }
    auto const places = find_submodule(repository, commit, path);
    auto const holder = std::ranges::find_if(
        places, [&](Repository const& place) { return place.find_commit(object).has_value(); });
    if (places.empty()) {
      snapshot.empty_submodules.push_back(prefix + path);
    } else if (holder != places.end()) {
      add_commit(*holder, object, prefix + path + "/", snapshot);
    } else {
      throw InputError("the submodule " + prefix + path + " lacks the commit that " +
                       short_commit(commit) + " needs; fetch it with `git -C " +
                       shell_word(places.front().top().string()) + " fetch origin " + object + "`");
    }
  }
}

Snapshot const& Snapshots::of_working_tree() {
  if (!working_tree_) add_working_tree(repository_, "", working_tree_.emplace());
  return *working_tree_;
}

void Snapshots::add_working_tree(Repository const& repository, std::string const& prefix,
                                 Snapshot& snapshot) {
  object_stores_.insert(repository.common_folder() / "objects");
  auto const& top = repository.top();
  auto changed = listed_paths(repository, {"--modified"});
  std::set<std::string> nested;
  for (auto const& record : records_of(repository.run({"ls-files", "-z", "-v", "--stage"}))) {
    auto const [words, path] = split_record(record);
    // Any tag but H marks a file that git does not look at, such as with --assume-unchanged.
    if (std::error_code error; words.at(0) != "H" && exists(top / path, error))
      changed.insert(path);
    if (words.at(1) == submodule_mode) {
      nested.insert(path);
      changed.erase(path);
    } else if (!changed.contains(path)) {
      snapshot.files[prefix + path] = words[1] + " " + words.at(2);
    }
  }
  for (auto const& path : listed_paths(repository, {"--others", "--exclude-standard"})) {
    if (is_inside(top / path, left_out_) || is_build_product(top, path) ||
        leads_to_outer_folder(top, path))
      continue;
    if (path.ends_with('/')) {
      nested.insert(path.substr(0, path.size() - 1));
    } else {
      changed.insert(path);
    }
  }
  add_files(repository, changed, prefix, snapshot);
  for (auto const& path : nested) {
    if (auto const inner = Repository::open(top / path / ".git", top / path)) {
      add_working_tree(*inner, prefix + path + "/", snapshot);
    } else {
      snapshot.empty_submodules.push_back(prefix + path);
    }
  }
}

/// Stores the files as they are on disk, and adds them to the snapshot. Deleted ones are left out.
void Snapshots::add_files(Repository const& repository, std::set<std::string> const& paths,
                          std::string const& prefix, Snapshot& snapshot) {
  std::string input;
  for (auto const& path : paths) {
    std::error_code error;
    auto const kind = symlink_status(repository.top() / path, error);
    if (is_regular_file(kind) || is_symlink(kind)) input += path + '\0';
  }
  if (input.empty()) return;
  auto const variables = with_new_index();
  repository.run({"-c", "core.safecrlf=false", "update-index", "--add", "-z", "--stdin"}, variables,
                 input);
  add_index(repository.run({"ls-files", "-z", "--stage"}, variables), prefix, snapshot);
}

void Snapshots::overlay(Snapshot& snapshot, std::string const& path) {
  auto const [entry, is_new] = overlays_.try_emplace(path);
  auto& taken = entry->second;
  if (is_new) {
    for (auto const& file : of_working_tree().files) {
      if (lies_at(file.first, path)) taken.files.insert(file);
    }
    if (taken.files.empty())
      add_files(repository_, listed_paths(repository_, {"--others", "--", ":(literal)" + path}), "",
                taken);
  }
  if (taken.files.empty())
    throw InputError("overlay: the working tree has no file at " + in_quotes(path));
  std::erase_if(snapshot.files, [&](auto const& file) {
    return lies_at(file.first, path) || lies_at(path, file.first);
  });
  snapshot.files.insert(taken.files.begin(), taken.files.end());
}

void Snapshots::check_out(Snapshot const& snapshot, Path const& folder, Path const& index) {
  std::string listing;
  for (auto const& [path, entry] : snapshot.files) listing += entry + '\t' + path + '\0';
  // The user's objects are out of sight while the tree is written, or git would touch them.
  auto variables = with_new_index();
  repository_.run({"update-index", "-z", "--index-info"}, variables, listing);
  auto const tree = repository_.run({"write-tree", "--missing-ok"}, variables);

  std::string stores;
  for (auto const& store : object_stores_) stores += store.string() + '\n';
  auto const alternates = scratch_.path() / "objects/info/alternates";
  create_directories(alternates.parent_path());
  write_file(alternates, stores);
  variables["GIT_INDEX_FILE"] = index;
  variables["GIT_WORK_TREE"] = folder;
  repository_.run({"read-tree", "--reset", "-u", tree}, variables);
  keep_links_inside(snapshot, repository_.top(), folder);
  remove(alternates);
}

Snapshot Snapshots::checked_out(Path const& index) const {
  Snapshot snapshot;
  add_index(repository_.run({"ls-files", "-z", "--stage"}, {{"GIT_INDEX_FILE", index}}), "",
            snapshot);
  return snapshot;
}

bool Snapshots::working_tree_contains(std::vector<std::string> const& texts) const {
  return repository_
      .attempt({"grep", "--untracked", "--quiet", "-I", "--fixed-strings", "-f", "-"}, {},
               join(texts, "\n"))
      .succeeded;
}

bool Snapshots::contains(Path const& folder, Path const& index,
                         std::vector<std::string> const& texts,
                         std::vector<std::string> const& globs) const {
  std::vector<std::string> words{"grep", "--quiet", "-I", "--fixed-strings", "-f", "-", "--"};
  words.insert(words.end(), globs.begin(), globs.end());
  return !texts.empty() &&
         repository_
             .attempt(words, {{"GIT_INDEX_FILE", index}, {"GIT_WORK_TREE", folder}},
                      join(texts, "\n"))
             .succeeded;
}

}  // namespace benchdock::host
