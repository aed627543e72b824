// The list of the folder's files is written last, and its presence says that the build is finished.
#include "builds/making/built_tree.hpp"

#include "builds/making/build_cache.hpp"
#include "support/digest.hpp"
#include "support/json.hpp"

namespace benchdock::host {

void fields(BuiltTree& value, auto&& field) {
  field("plugins", value.plugins);
  field("libraries", value.libraries);
  field("executables", value.executables);
  field("hints", value.hints);
  field("missing", value.missing);
  field("source_digest", value.source_digest);
}

namespace {

constexpr char const* contents_name = "contents";

Stamps contents_of(BuildFolder const& folder) {
  return stamps_under(folder.path, {contents_name, BuildCache::record_name, BuildCache::lock_name,
                                    folder.links().filename()});
}

}  // namespace

void save_built_tree(BuiltTree const& tree, std::optional<BuildInputs> const& inputs) {
  auto const& path = tree.folder.path;
  write_file(path / "tree.json", dump(encode(tree)));
  write_stamps(path / "outputs", tree.outside_files);
  if (inputs) {
    write_stamps(path / "inputs", inputs->files);
    write_file(path / "conditions", inputs->conditions);
  }
  write_stamps(path / contents_name, contents_of(tree.folder));
}

BuiltTree read_built_tree(BuildFolder const& folder) {
  auto tree = decode_as<BuiltTree>(Json::parse(read_file(folder.path / "tree.json")));
  tree.folder = folder;
  tree.outside_files = read_stamps(folder.path / "outputs");
  return tree;
}

bool is_up_to_date(BuildFolder const& folder, std::string const& conditions) {
  return read_if_present(folder.path / "conditions") == conditions &&
         are_current(read_stamps(folder.path / "inputs"));
}

std::optional<std::vector<Path>> files_left_by_runs(BuildFolder const& folder) {
  if (!exists(folder.path / contents_name)) return std::nullopt;
  auto present = contents_of(folder);
  for (auto const& [name, stamp] : read_stamps(folder.path / contents_name)) {
    auto const found = present.extract(name);
    if (!found || found.mapped() != stamp) return std::nullopt;
  }
  std::vector<Path> added;
  added.reserve(present.size());
  for (auto const& [name, stamp] : present) added.push_back(folder.path / name);
  return added;
}

std::string edition_of(BuildFolder const& folder) {
  return Digest().add(read_if_present(folder.path / contents_name)).hex();
}

}  // namespace benchdock::host
