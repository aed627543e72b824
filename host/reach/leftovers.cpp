// Nearly every commit changes a source or a document, so those cannot count as data.
#include "reach/leftovers.hpp"

#include <algorithm>
#include <ranges>

#include "builds/command_words.hpp"
#include "support/elf.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns whether the file is named like one that only builds and people read.
bool is_for_building(Path const& inner) {
  auto const is_of_a_tool = [](Path const& part) {
    return is_one_of(part.string(),
                     {"CMakeFiles", ".cmake", ".deps", ".github", ".gitignore", ".gitattributes",
                      ".gitmodules", ".clang-format", ".clang-tidy", ".ninja_deps", ".ninja_log",
                      "BUILD", "WORKSPACE", "Makefile", "CMakeLists.txt", "CMakeCache.txt",
                      "compile_commands.json", "benchdock.yaml"});
  };
  auto const ending = lower(inner.extension().string());
  return std::ranges::any_of(inner, is_of_a_tool) || is_compiled_script(inner.string()) ||
         is_one_of(ending,
                   {".c",   ".cc",  ".cpp", ".cxx",   ".cu",    ".cuh",   ".h",      ".hh", ".hpp",
                    ".hxx", ".inc", ".inl", ".s",     ".o",     ".a",     ".d",      ".md", ".rst",
                    ".mk",  ".pc",  ".bzl", ".bazel", ".cmake", ".ninja", ".layouts"}) ||
         (is_one_of(ending, {"", ".txt"}) &&
          is_one_of(inner.stem().string(), {"README", "LICENSE", "COPYING", "CHANGELOG",
                                            "ChangeLog", "NEWS", "AUTHORS", "CONTRIBUTORS"}));
}

/// A static program imports nothing, and may do anything.
bool may_start_programs(Path const& file, FileContents& contents) {
  auto const& symbols = contents.dynamic_symbols(file);
  return (is_executable(file) && ElfFile(file).interpreter().empty()) ||
         std::ranges::any_of(symbols, [](std::string const& name) {
           return name.starts_with("exec") || name.starts_with("posix_spawn") ||
                  is_one_of(name, {"system", "popen", "fork", "vfork", "dlopen"});
         });
}

}  // namespace

Leftovers find_leftovers(SideTrees& trees, FileContents& contents,
                         std::map<FilePair, bool> const& have_changed) {
  auto const differs = [&](FilePair const& files) {
    if (have_changed.contains(files)) return have_changed.at(files);
    return !is_for_building(trees.within(1, files[1]).value_or(files[1].filename())) &&
           !contents.have_same_code(files[0], files[1]);
  };
  if (trees.has_unknown_files() || std::ranges::any_of(trees.linked_files(), differs))
    return Leftovers::code_or_data;
  bool const starts_programs =
      std::ranges::any_of(trees.linked_files(), [&](FilePair const& files) {
        return files[0] != files[1] && may_start_programs(files[1], contents);
      });
  auto found = Leftovers::none;
  for (auto const& files : trees.all_files() | std::views::values) {
    bool const is_program = !starts_programs && std::ranges::any_of(files, is_executable);
    if ((is_program && found == Leftovers::programs) || !differs(files)) continue;
    if (!is_program) return Leftovers::code_or_data;
    found = Leftovers::programs;
  }
  return found;
}

}  // namespace benchdock::host
