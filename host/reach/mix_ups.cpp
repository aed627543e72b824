// A file is wrong only if it stands for one that makes a difference to the comparison.
#include "reach/mix_ups.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "builds/binaries.hpp"
#include "builds/command_words.hpp"
#include "support/elf.hpp"
#include "support/loaders.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

bool is_package(Path const& folder, Path const& script) {
  return is_file(folder / ("__init__" + script.extension().string()));
}

/// Returns whether the two scripts are imported under one name, and the first is in a package or
/// has been installed.
bool is_same_module(Path const& used, Path const& own) {
  auto outer = used.parent_path();
  auto inner = own.parent_path();
  bool is_in_package = false;
  for (; outer.has_relative_path() && outer.filename() == inner.filename() &&
         !outer.string().ends_with("-packages");
       outer = outer.parent_path(), inner = inner.parent_path())
    is_in_package |= is_package(outer, used);
  return (is_in_package || outer.string().ends_with("-packages")) && !is_package(outer, used) &&
         !is_package(inner, own);
}

bool can_run(Path const& file) {
  return is_file(file) && (::access(file.c_str(), X_OK) == 0 || is_compiled(file));
}

/// Returns the longer texts in a script, or among the constants of an executable or a library.
std::set<std::string> texts_in(Path const& file) {
  constexpr std::size_t min_length = 8;
  auto bytes = read_start(file, SELFMAG) == ELFMAG ? ElfFile(file).section(".rodata").value_or("")
                                                   : read_file(file);
  std::ranges::replace_if(bytes, [](char c) { return c < ' ' || c > '~'; }, '\0');
  std::set<std::string> texts;
  for (auto const& text : split(bytes, '\0')) {
    if (trim(text).size() >= min_length) texts.emplace(trim(text));
  }
  return texts;
}

/// Returns whether two files of one name are versions of one thing, as a project's `sort` and the
/// system's need not be. A file that is too small to tell is taken for none of the system's.
bool are_akin(Path const& own, Path const& used) {
  constexpr std::size_t min_texts = 3;
  auto const texts = texts_in(own);
  if (texts.size() < min_texts)
    return file_size(own) > 0 && !is_inside(used, "/usr/bin") && !is_inside(used, "/bin") &&
           (!is_inside(used, "/usr/lib") || used.string().find("-packages/") != std::string::npos);
  auto const others = texts_in(used);
  return 3 * std::ranges::count_if(texts,
                                   [&](auto const& text) { return others.contains(text); }) >=
         std::ssize(texts);
}

class MixUpFinder {
 public:
  MixUpFinder(SidePair& pair, std::size_t which, Trace const& trace)
      : trees_(pair.trees()), contents_(pair.contents()), which_(which), trace_(trace) {}

  std::optional<std::string> check(std::string const& path, UsedFile const& file) {
    Path const& used = file.real_path;
    if (auto const own = trees_.twin_of(1 - which_, used);
        own && is_inside(used, other().path) && is_passed_over(*own, used, file)) {
      return fmt::format(
          "{} used {} in place of its own {}; build each side in a folder of its own", side().label,
          path, own->string());
    }
    if (side().revision && is_inside(used, side().repository) && !is_inside(used, side().path)) {
      auto const own = side().build.folder.source() / relative(used, side().repository);
      if (is_passed_over(own, used, file)) {
        return fmt::format(
            "{} used {} from the working tree, in place of its own copy; lead there by a relative "
            "path, or list the file under `overlay`",
            side().label, path);
      }
    }
    auto const [first, last] = trees_.all_files().equal_range(Path(path).filename());
    for (auto const& [name, pair] : std::ranges::subrange(first, last)) {
      if (is_installed_copy(used, file, pair)) {
        return fmt::format(
            "{} used {}, an installed copy of {}, which differs between the sides; let it find its "
            "own copy first, or use --measure all if that is meant",
            side().label, path, trees_.shown(1, pair[1]));
      }
    }
    return std::nullopt;
  }

 private:
  Side const& side() const { return trees_.side(which_); }
  Side const& other() const { return trees_.side(1 - which_); }

  bool are_alike(Path const& one, Path const& another, UsedFile const& file) {
    return file.is_read ? contents_.have_same_bytes(one, another)
                        : contents_.have_same_code(one, another);
  }

  bool has_used(Path const& own) const {
    std::error_code error;
    return is_file(own) && trace_.real_paths.contains(canonical(own, error));
  }

  bool is_passed_over(Path const& own, Path const& used, UsedFile const& file) {
    return is_file(own) && !has_used(own) && !are_alike(own, used, file);
  }

  bool is_installed_copy(Path const& used, UsedFile const& file, FilePair const& pair) {
    auto const is_its_copy = [&](Path const& own) {
      if (!is_file(own)) return false;
      if (file_size(own) > 0 && contents_.have_same_bytes(own, used)) return true;
      bool const stands_for_it =
          loader_of(own) != nullptr
              ? is_same_module(used, own)
              : can_run(used) && can_run(own) && is_compiled(own) == is_compiled(used);
      return stands_for_it && are_akin(own, used);
    };
    return !has_used(pair[which_]) && !is_same_file(used, pair[1 - which_]) &&
           !are_alike(pair[0], pair[1], file) && std::ranges::any_of(pair, is_its_copy);
  }

  SideTrees& trees_;
  FileContents& contents_;
  std::size_t which_;
  Trace const& trace_;
};

}  // namespace

std::optional<std::string> find_wrong_file(SidePair& pair, std::size_t which, Trace const& trace,
                                           std::vector<Path> const& shared) {
  auto const& side = pair.trees().side(which);
  if (!side.is_folder()) return std::nullopt;
  MixUpFinder finder(pair, which, trace);
  for (auto const& [path, file] : trace.files) {
    auto const& used = file.real_path;
    // An interpreter only asks about a script of which it has kept a compiled copy.
    bool const is_used = file.is_read || file.is_run || loader_of(used) != nullptr;
    if (!is_used || !is_file(used) || is_compiled_script(used) ||
        (is_inside(used, side.path) && pair.trees().within(which, used)) ||
        std::ranges::any_of(shared, [&](Path const& named) { return is_inside(used, named); }))
      continue;
    if (auto message = finder.check(path, file)) return message;
  }
  return std::nullopt;
}

}  // namespace benchdock::host
