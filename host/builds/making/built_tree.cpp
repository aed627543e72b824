// Everything is copied, because a later build may write into a file that a hard link would share.
#include "builds/making/built_tree.hpp"

#include "builds/side_files.hpp"
#include "model/plugin_file.hpp"
#include "support/json.hpp"

namespace benchdock::host {

void fields(BuiltTree& value, auto&& field) {
  field("workspace", value.workspace);
  field("plugins", value.plugins);
  field("libraries", value.libraries);
  field("executables", value.executables);
  field("hints", value.hints);
  field("missing", value.missing);
}

namespace {

bool is_build_systems_own(Path const& path) {
  return std::ranges::any_of(path, [](Path const& part) {
    return part == "CMakeFiles" || part == "_deps" || part.string().starts_with('.');
  });
}

}  // namespace

void save_built_tree(BuiltTree& tree, Workspace const& workspace, Snapshot const& snapshot) {
  using std::filesystem::copy_options;
  auto const place_of = [&](Path const& file) {
    auto place = tree.folder / file.lexically_relative(workspace.folder);
    create_directories(place.parent_path());
    return place;
  };
  for (auto const& [path, entry] : snapshot.files) {
    auto const file = workspace.source() / path;
    // The build may have removed it.
    if (exists(symlink_status(file))) copy(file, place_of(file), copy_options::copy_symlinks);
  }
  for (auto const& file : made_files(workspace, snapshot)) {
    auto const path = file.lexically_relative(workspace.folder);
    bool const is_library =
        is_shared_object_name(file) && is_compiled(file) && !is_plugin_file(file);
    // An executable may read data that the build has put beside it.
    bool const may_be_data =
        *path.begin() == "source" || (!tree.executables.empty() && !is_build_systems_own(path));
    bool const is_data = file.extension() == ".layouts" || (may_be_data && !is_compiled(file));
    bool const is_wanted = is_library || is_data || std::ranges::count(tree.plugins, path) > 0 ||
                           std::ranges::count(tree.executables, path) > 0;
    if (!is_wanted || !exists(file)) continue;
    // A link with a whole path would lead to whichever revision the workspace holds later.
    bool const keeps_link =
        is_symlink(file) && (read_symlink(file).is_relative() || is_directory(file));
    copy(file, place_of(file), keeps_link ? copy_options::copy_symlinks : copy_options::none);
    if (is_library) tree.libraries.push_back(path);
  }
  tree.workspace = workspace.folder;
  write_file(tree.folder / "tree.json", dump(encode(tree)));
}

BuiltTree read_built_tree(Path const& folder) {
  auto tree = decode_as<BuiltTree>(Json::parse(read_file(folder / "tree.json")));
  tree.folder = folder;
  return tree;
}

}  // namespace benchdock::host
