// The sides are searched together, since one may lie within another, or tell what another lacks.
#include "sides/contents.hpp"

#include <algorithm>

#include "builds/binaries.hpp"
#include "sides/folders.hpp"
#include "sides/own_libraries.hpp"
#include "sides/plugins.hpp"
#include "sides/programs.hpp"
#include "support/elf.hpp"

namespace benchdock::host {
namespace {

std::vector<Path> shared_objects_of(Side const& side, std::vector<Side> const& sides) {
  switch (side.kind) {
    case Side::Kind::file:
      return is_runnable(side.path) ? std::vector<Path>{} : std::vector{side.path};
    case Side::Kind::folder:
      return files_under(side.path, is_shared_object_name, sides);
    case Side::Kind::revision: {
      auto files = side.build.plugins;
      files.insert(files.end(), side.build.libraries.begin(), side.build.libraries.end());
      return files;
    }
    default:
      return side.compiled;
  }
}

}  // namespace

std::vector<std::string> find_contents(std::vector<Side>& sides, SelectionRequest const& request,
                                       Selection const& selection,
                                       std::vector<Path> const& library_path, LayoutStore& store) {
  for (auto& side : sides) side.shared_objects = shared_objects_of(side, sides);
  // Build trees that have plugins stand for those alone, whatever executables lie beside them.
  bool const has_plugins = std::ranges::any_of(sides, [](Side const& side) {
    return std::ranges::any_of(side.shared_objects, is_plugin_file);
  });
  find_programs(sides, selection, request.plugin_path, !has_plugins);
  auto warnings = choose_plugins(sides);
  for (auto const& side : sides) {
    if (side.kind == Side::Kind::folder) require_benchmarks(side);
  }
  find_own_libraries(sides, library_path, store);
  return warnings;
}

}  // namespace benchdock::host
