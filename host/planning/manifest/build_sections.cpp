// Checks the keys and values of the two sections. Whether the things that they name exist is left
// to the build.
#include "planning/manifest/build_sections.hpp"

#include "model/layouts.hpp"
#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr ManifestKey build_table[] = {
    {"cmake", "arguments to add to a Release configuration"},
    {"targets", "the CMake targets to build; by default, all"},
    {"command",
     "in place of CMake: run by sh in the source folder, with CC, CXX and BENCHDOCK_BUILD_DIR set"},
    {"outputs", "the plugins and programs to measure; by default, every one that the build made"},
    {"overlay", "files and folders that every revision takes from the working tree"},
    {"source", "the project's source folder, by a path from this file"},
    {"layouts", "how many code layouts to link; 1 turns them off"},
};

constexpr ManifestKey side_table[] = {
    {"from", "a side, as on the command line; by default, what the command selects"},
    {"compiler", "the compiler to build it with, such as clang++"},
    {"flags", "compiler flags, which come after the project's own"},
    {"env", "variables for its workers"},
};

std::vector<std::string> read_words(NodePtr const& list, std::string_view expected) {
  std::vector<std::string> words;
  for (auto const& item : items_of(list)) words.push_back(word_of(*item, expected));
  return words;
}

std::vector<std::string> read_relative_paths(NodePtr const& list) {
  auto const items = items_of(list);
  auto paths = read_words(list, "a path");
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (Path(paths[i]).is_absolute())
      throw Diagnostic(
          items[i]->location,
          "expected a path from the source folder, as each revision is built elsewhere");
  }
  return paths;
}

NamedSide read_named_side(Field const& field, Diagnostics& diagnostics) {
  NamedSide side{word_of(*field.key, "a side's name")};
  if (field.value->kind == Node::Kind::missing) return side;
  Keys const keys(*field.value, "a side", names_of(side_table), diagnostics);
  keys.read("from", [&](NodePtr const& value) {
    word_of(*value, "a side, such as main");
    side.from = value;
  });
  keys.read("compiler", [&](auto const& v) { side.compiler.compiler = word_of(*v, "a compiler"); });
  keys.read("flags", [&](NodePtr const& value) {
    auto const flags = read_words(value, "compiler flags");
    // Text is split as a shell would split it, but each item of a list is one word.
    side.compiler.flags = value->kind == Node::Kind::list ? shell_words(flags) : join(flags, " ");
  });
  keys.read("env", [&](auto const& v) { side.variables = read_variables(v); });
  return side;
}

}  // namespace

std::span<ManifestKey const> build_keys() { return build_table; }
std::span<ManifestKey const> side_keys() { return side_table; }

Recipe read_recipe(Node const& map, Diagnostics& diagnostics) {
  Keys const keys(map, "build", names_of(build_table), diagnostics);
  Recipe recipe{map.location.source->folder};
  keys.read("source", [&](auto const& v) {
    recipe.source = resolve_path(word_of(*v, "a folder"), recipe.manifest_folder);
  });
  keys.read("cmake", [&](auto const& v) { recipe.cmake = read_words(v, "an argument for CMake"); });
  keys.read("targets", [&](auto const& v) { recipe.targets = read_words(v, "a target"); });
  keys.read("command", [&](auto const& v) { recipe.command = word_of(*v, "a command"); });
  keys.read("outputs", [&](auto const& v) { recipe.outputs = read_relative_paths(v); });
  keys.read("overlay", [&](auto const& v) { recipe.overlay = read_relative_paths(v); });
  keys.read("layouts", [&](auto const& v) { recipe.layouts = read_integer(*v, 1, max_layouts); });
  for (std::string const key : {"cmake", "targets"}) {
    if (keys["command"] && keys[key])
      diagnostics.add(keys[key]->location, "`" + key + "` is for CMake, which `command` replaces");
  }
  return recipe;
}

std::vector<NamedSide> read_named_sides(Node const& map, Diagnostics& diagnostics) {
  std::vector<NamedSide> sides;
  for (auto const& field : fields_of(map, "a map from names to sides")) {
    diagnostics.attempt([&] {
      auto side = read_named_side(field, diagnostics);
      if (find_by_name(sides, side.name) != nullptr)
        throw Diagnostic(field.key->location,
                         "the side " + in_quotes(side.name) + " is given twice");
      sides.push_back(std::move(side));
    });
  }
  return sides;
}

}  // namespace benchdock::host
