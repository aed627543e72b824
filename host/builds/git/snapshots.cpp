// Nothing here writes a file, in the user's repository or elsewhere.
#include "builds/git/snapshots.hpp"

#include <algorithm>

#include "builds/binaries.hpp"
#include "model/results_json.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::string_view submodule_mode = "160000";
constexpr std::string_view executable_mode = "100755";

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

Checkout checkout_of(Repository const& repository, std::string const& commit) {
  return {
      .repository = repository,
      .commit = commit,
      .tags = repository.run({"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"})};
}

void add_commit(Repository const& repository, std::string const& commit, std::string const& prefix,
                Snapshot& snapshot) {
  snapshot.checkouts.emplace(prefix, checkout_of(repository, commit));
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
      snapshot.missing_submodules[prefix + path] = object;
    } else if (holder != places.end()) {
      add_commit(*holder, object, prefix + path + "/", snapshot);
    } else {
      throw InputError("the submodule " + prefix + path + " lacks the commit that " +
                       short_commit(commit) + " needs; fetch it with `git -C " +
                       shell_word(places.front().top().string()) + " fetch origin " + object + "`");
    }
  }
}

bool is_file_or_link(Path const& path) {
  std::error_code error;
  auto const kind = symlink_status(path, error);
  return is_regular_file(kind) || is_symlink(kind);
}

/// Takes the file as it is on disk, in place of what the snapshot has at `path`.
void add_from_disk(Path const& file, std::string const& path, bool is_executable,
                   Snapshot& snapshot) {
  if (is_file_or_link(file)) {
    auto const& added = snapshot.from_disk[path] = std::make_shared<DiskFile>(file, is_executable);
    snapshot.files[path] = added->entry();
  } else if (snapshot.files.erase(path) > 0) {
    snapshot.removed.insert(path);
  }
}

/// Returns the tracked files that differ from the index. `unwatched` has the blobs of those that
/// git was told not to look at, as with --assume-unchanged.
std::set<std::string> edited_files(Repository const& repository,
                                   std::map<std::string, std::string> const& unwatched) {
  auto edited = listed_paths(repository, {"--modified"});
  for (auto const& [path, blob] : unwatched) {
    if (repository.attempt({"hash-object", "--", path}).out != blob) edited.insert(path);
  }
  return edited;
}

}  // namespace

std::string Snapshot::digest() const {
  Digest digest;
  for (auto const& [path, entry] : files) digest.add(path).add(entry);
  return digest.hex();
}

Snapshot Snapshots::of_commit(std::string const& commit) const {
  Snapshot snapshot;
  add_commit(repository_, commit, "", snapshot);
  return snapshot;
}

Snapshot const& Snapshots::of_working_tree() {
  if (!working_tree_) {
    Snapshot snapshot;
    add_working_tree(repository_, "", snapshot);
    working_tree_ = std::move(snapshot);
  }
  return *working_tree_;
}

void Snapshots::add_working_tree(Repository const& repository, std::string const& prefix,
                                 Snapshot& snapshot) const {
  auto const& top = repository.top();
  auto checkout = checkout_of(repository, repository.find_commit("HEAD").value_or(""));
  auto& index = checkout.index.emplace();
  std::map<std::string, std::string> nested;  // other repositories, with a submodule's commit
  std::map<std::string, std::string> unwatched;
  for (auto const& record : records_of(repository.run({"ls-files", "-z", "-v", "--stage"}))) {
    auto const [words, path] = split_record(record);
    auto const entry = words.at(1) + " " + words.at(2);
    index += entry + '\t' + path + '\0';
    if (words[1] == submodule_mode) {
      nested[path] = words[2];
      continue;
    }
    snapshot.files[prefix + path] = entry;
    if (words[0] != "H" && is_file_or_link(top / path)) unwatched[path] = words[2];
  }
  snapshot.checkouts.emplace(prefix, std::move(checkout));

  // With core.fileMode=false, only the index knows that a script is executable.
  bool const trusts_modes =
      repository.attempt({"config", "--bool", "core.fileMode"}).out != "false";
  for (auto const& path : edited_files(repository, unwatched)) {
    if (nested.contains(path)) continue;
    add_from_disk(top / path, prefix + path,
                  !trusts_modes && snapshot.files[prefix + path].starts_with(executable_mode),
                  snapshot);
  }
  for (auto const& path : listed_paths(repository, {"--others", "--exclude-standard"})) {
    if (is_inside(top / path, left_out_) || is_build_product(top, path) ||
        leads_to_outer_folder(top, path))
      continue;
    if (path.ends_with('/')) {
      nested.try_emplace(path.substr(0, path.size() - 1));
    } else {
      add_from_disk(top / path, prefix + path, false, snapshot);
    }
  }
  for (auto const& [path, commit] : nested) {
    if (auto const inner = Repository::open(top / path / ".git", top / path)) {
      add_working_tree(*inner, prefix + path + "/", snapshot);
    } else if (!commit.empty()) {
      snapshot.missing_submodules[prefix + path] = commit;
    }
  }
}

/// Returns what the working tree has at `path`, with every file taken from disk.
Snapshot Snapshots::part_of_working_tree(std::string const& path) {
  auto const& top = repository_.top();
  auto part = of_working_tree();
  auto const lies_elsewhere = [&](auto const& item) { return !lies_at(item.first, path); };
  std::erase_if(part.checkouts, lies_elsewhere);
  std::erase_if(part.from_disk, lies_elsewhere);
  std::erase_if(part.missing_submodules, lies_elsewhere);
  // A sparse checkout has files that are not on disk.
  std::erase_if(part.files, [&](auto const& item) {
    return lies_elsewhere(item) || !is_file_or_link(top / item.first);
  });
  for (auto const& [name, entry] : part.files) {
    if (!part.from_disk.contains(name))
      part.from_disk[name] =
          std::make_shared<DiskFile>(top / name, entry.starts_with(executable_mode));
  }
  if (part.files.empty()) {
    for (auto const& name : listed_paths(repository_, {"--others", "--", ":(literal)" + path}))
      add_from_disk(top / name, name, false, part);
  }
  if (part.files.empty())
    throw InputError("overlay: the working tree has no file at " + in_quotes(path));
  return part;
}

void Snapshots::overlay(Snapshot& snapshot, std::string const& path) {
  if (!overlays_.contains(path)) overlays_.emplace(path, part_of_working_tree(path));
  auto const& part = overlays_.at(path);
  auto const is_in_the_way = [&](auto const& item) {
    return lies_at(item.first, path) || lies_at(path, item.first);
  };
  for (auto const& item : snapshot.files) {
    if (is_in_the_way(item)) snapshot.removed.insert(item.first);
  }
  // A submodule of the working tree comes with its own checkout, which has these files too.
  for (auto const& name : working_tree_->removed) {
    if (lies_at(name, path)) snapshot.removed.insert(name);
  }
  auto const replace = [&](auto member) {
    std::erase_if(snapshot.*member, is_in_the_way);
    (snapshot.*member).insert((part.*member).begin(), (part.*member).end());
  };
  replace(&Snapshot::checkouts);
  replace(&Snapshot::from_disk);
  replace(&Snapshot::files);
  replace(&Snapshot::missing_submodules);
}

void require_same_missing_submodules(Snapshot const& one, Snapshot const& other) {
  std::map<std::string, std::string> differing;
  std::ranges::set_symmetric_difference(one.missing_submodules, other.missing_submodules,
                                        std::inserter(differing, differing.end()));
  if (differing.empty()) return;
  throw InputError("the submodule " + differing.begin()->first +
                   " differs between the sides, but this clone lacks it; get it with `git "
                   "submodule update --init --recursive`, in a checkout of a revision that has it");
}

}  // namespace benchdock::host
