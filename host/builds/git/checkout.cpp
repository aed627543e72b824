// The files of a .git folder are described in gitrepository-layout(5). They are written here
// because `git clone` refuses to borrow from a shallow or a partial clone.
#include "builds/git/checkout.hpp"

#include <ranges>

namespace benchdock::host {
namespace {

void write_git_folder(Checkout const& checkout, Path const& folder) {
  auto const& original = checkout.repository.common_folder();
  create_directories(folder / "objects/info");
  create_directory(folder / "refs");
  write_file(folder / "objects/info/alternates", (original / "objects").string() + '\n');
  write_file(folder / "HEAD",
             (checkout.commit.empty() ? "ref: refs/heads/main" : checkout.commit) + '\n');
  write_file(folder / "packed-refs", checkout.tags.empty() ? "" : checkout.tags + '\n');
  auto const hash = checkout.repository.run({"rev-parse", "--show-object-format"});
  write_file(folder / "config",
             "[core]\nrepositoryformatversion = 1\n"
             "[extensions]\nobjectformat = " +
                 hash + '\n');
  if (exists(original / "shallow")) copy(original / "shallow", folder);
}

Environment variables_for(Path const& copy) {
  return {{"GIT_WORK_TREE", copy}, {"GIT_INDEX_FILE", copy / ".git/index"}};
}

/// The user's own repository writes the files, since it has the filters, the store of Git LFS and
/// the remote of a partial clone.
void write_tracked_files(Checkout const& checkout, Path const& folder) {
  auto const variables = variables_for(folder);
  auto const& repository = checkout.repository;
  if (checkout.index) {
    repository.run({"update-index", "-z", "--index-info"}, variables, *checkout.index);
    repository.run({"checkout-index", "--all", "--force", "--index"}, variables);
  } else {
    repository.run({"read-tree", "--reset", "-u", checkout.commit}, variables);
  }
}

/// The user may have checked out another commit of a submodule than the index has. A build that
/// runs `git submodule update` must leave that commit in place.
void record_submodule(Snapshot const& snapshot, std::string const& prefix, Path const& folder) {
  for (auto const& [outer, checkout] : snapshot.checkouts | std::views::reverse) {
    if (outer == prefix || !prefix.starts_with(outer)) continue;
    auto const path = prefix.substr(outer.size(), prefix.size() - outer.size() - 1);
    // This fails if the index has no such submodule.
    checkout.repository.attempt(
        {"update-index", "--cacheinfo", "160000", snapshot.checkouts.at(prefix).commit, path},
        variables_for(folder / outer));
    return;
  }
}

/// Removes the file and the folders that are then empty, as git would. It follows no symbolic link,
/// which could lead to the user's own files.
void remove_from_copy(Path const& folder, Path path) {
  std::error_code error;
  if (canonical((folder / path).parent_path(), error) != (folder / path).parent_path()) return;
  while (!path.empty() && remove(folder / path, error)) path = path.parent_path();
}

/// Symbolic links come last, the deepest first, so that nothing is written through one.
void write_disk_files(Snapshot const& snapshot, Path const& folder) {
  for (bool const links : {false, true}) {
    for (auto const& [path, file] : snapshot.from_disk | std::views::reverse) {
      if (file->is_link() != links) continue;
      create_directories((folder / path).parent_path());
      remove_all(folder / path);
      file->write_to(folder / path);
    }
  }
}

/// A symbolic link with a whole path into the repository would give every revision today's file.
void keep_links_inside(Snapshot const& snapshot, Path const& folder) {
  auto const& top = snapshot.checkouts.at("").repository.top();
  for (auto const& [path, entry] : snapshot.files) {
    auto const link = folder / path;
    if (!entry.starts_with("120000") || !is_symlink(link)) continue;
    auto const target = read_symlink(link);
    if (target.is_relative() || !is_inside(target, top)) continue;
    auto const copy = folder / relative(target, top);
    if (!exists(copy)) continue;
    remove(link);
    create_symlink(copy.lexically_relative(link.parent_path()), link);
  }
}

}  // namespace

void check_out(Snapshot const& snapshot, Path const& folder) {
  for (auto const& [prefix, checkout] : snapshot.checkouts) {
    // An overlay may put a submodule where the revision has a file or a link.
    Path place = folder;
    for (auto const& part : Path(prefix).parent_path()) {
      place /= part;
      if (!is_directory(symlink_status(place))) remove(place);
    }
    write_git_folder(checkout, place / ".git");
    write_tracked_files(checkout, place);
    if (checkout.index) record_submodule(snapshot, prefix, folder);
  }
  for (auto const& path : snapshot.removed) remove_from_copy(folder, path);
  write_disk_files(snapshot, folder);
  keep_links_inside(snapshot, folder);
}

}  // namespace benchdock::host
