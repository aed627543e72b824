// A path that the user gives stands for each side's own executable of that name.
#include "sides/programs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "builds/binaries.hpp"
#include "planning/catalog/harnesses.hpp"
#include "planning/command_cases.hpp"
#include "sides/folders.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Path path_of(ProgramEntry const& entry) {
  return resolve_path(entry.path->text, entry.path->location.source->folder);
}

/// Returns the name that the program has in ids.
std::string program_name(std::string name) {
  std::ranges::replace_if(name, [](char c) { return !is_plain_name({&c, 1}); }, '_');
  return name == commands_plugin ? name + "_" : name;
}

/// Returns the file whose path ends most like `wanted`, if any has its name.
std::optional<Path> closest_to(Path const& wanted, std::vector<Path> const& files) {
  auto const likeness = [&](Path const& file) {
    std::vector<Path> const one(wanted.begin(), wanted.end());
    std::vector<Path> const other(file.begin(), file.end());
    return std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first -
           one.rbegin();
  };
  auto const best = std::ranges::max_element(files, {}, likeness);
  return best != files.end() && likeness(*best) > 0 ? std::optional(*best) : std::nullopt;
}

std::vector<Path> executables_under(Path const& folder, std::vector<Side> const& others = {}) {
  return files_under(
      folder,
      [](Path const& file) { return ::access(file.c_str(), X_OK) == 0 && is_executable(file); },
      others);
}

class ProgramFinder {
 public:
  ProgramFinder(std::vector<Side> const& sides, Selection const& selection,
                std::vector<std::string> const& plugin_path)
      : sides_(sides), selection_(selection), plugin_path_(plugin_path) {}

  std::vector<PluginFile> find(Side const& side, bool searches_folders) {
    found_.clear();
    bool const names_any = !selection_.manifest.programs.empty();
    auto own = side.build.executables;
    if (side.kind == Side::Kind::folder &&
        (searches_folders || names_any || !selection_.commands.empty()))
      own = executables_under(side.path, sides_);
    if (is_runnable(side.path)) {
      add_lone_executable(side.path);
    } else if (names_any) {
      for (auto const& entry : selection_.manifest.programs) add_named(entry, side, own);
    } else if (side.revision || searches_folders) {
      for (auto const& file : own) add_if_recognised(file, {});
    }
    if (!selection_.commands.empty()) add_commands(side, own);
    return std::move(found_);
  }

 private:
  Harnesses const& harnesses() {
    return harnesses_ ? *harnesses_ : harnesses_.emplace(plugin_path_);
  }

  void add(Path const& file, ProgramEntry const& entry, Harness const& harness, bool is_named) {
    auto arguments = entry.arguments;
    std::ranges::copy(selection_.program_arguments, std::back_inserter(arguments));
    Program const program{.path = file,
                          .harness = harness.plugin,
                          .harness_file = harness.plugin_file,
                          .arguments = merged_arguments(harness.declared.arguments, arguments),
                          .directory = entry.directory,
                          .ignores_failure = entry.ignores_failure,
                          .is_named = is_named,
                          .figures = harness.declared.figures,
                          .params = entry.values,
                          .files = entry.files,
                          .variables = harness.declared.variables};
    for (auto const& other : found_) {
      if (!entry.is_declared() && is_same_file(other.path, file) &&
          (other.program->arguments == entry.arguments || entry.arguments.empty()))
        return;
    }
    auto const wanted = program_name(file.filename());
    auto name = wanted;
    for (int copy = 2; find_by_name(found_, name) != nullptr; ++copy)
      name = fmt::format("{}_{}", wanted, copy);
    found_.push_back({.path = file, .name = name, .program = program});
  }

  bool add_if_recognised(Path const& file, ProgramEntry const& entry, bool is_named = false) {
    auto const* const harness = harnesses().of(file);
    if (harness != nullptr) add(file, entry, *harness, is_named);
    return harness != nullptr;
  }

  void add(Path const& file, ProgramEntry const& entry) {
    if (std::error_code error; !exists(file, error))
      throw InputError("there is no program " + file.string());
    if (entry.is_declared()) {
      if (!is_runnable(file))
        throw InputError(file.string() +
                         " is neither a compiled executable for this machine, nor a script that "
                         "starts with #! and may be run");
      return add(file, entry, harnesses().for_entry(entry), true);
    }
    if (add_if_recognised(file, entry, true)) return;
    throw InputError(fmt::format(
        "{} is {}; to read the figures that it prints, declare `figures` in a manifest; to time it "
        "as a command, use `benchdock exec`{}",
        file.string(),
        is_executable(file)
            ? "not recognised by any harness (" + join(harnesses().names(), ", ") + ")"
            : "not a compiled executable for this machine",
        is_plugin_file(file) ? ", or load it with --plugin" : ""));
  }

  /// Sides such as bench.old and bench hold one program, so all take the last one's name and entry.
  void add_lone_executable(Path const& file) {
    auto const last = std::find_if(sides_.rbegin(), sides_.rend(),
                                   [](Side const& side) { return is_runnable(side.path); });
    auto const& entries = selection_.manifest.programs;
    auto const entry = std::ranges::find_if(entries, [&](ProgramEntry const& of) {
      return entries.size() == 1 || path_of(of).filename() == last->path.filename();
    });
    add(file, entry != entries.end() ? *entry : ProgramEntry{});
    found_.back().name = program_name(last->path.filename());
  }

  /// Returns the side's copy of a folder of the repository, or else `fallback`.
  static Path own_folder(Path const& folder, Side const& side, Path const& fallback) {
    if (folder.empty() || !side.revision || !is_inside(folder, side.repository)) return folder;
    auto const copy =
        (side.build.folder.source() / relative(folder, side.repository)).lexically_normal();
    return is_directory(copy) ? copy : fallback;
  }

  /// A revision's compiled programs come only from its build, but its scripts from its sources.
  std::optional<Path> own_script(Path const& path, Side const& side) const {
    if (!side.revision) return closest_to(path, files_under(side.path, is_script_file, sides_));
    auto const copy = side.build.folder.source() / relative(path, side.repository);
    return is_script_file(copy) ? std::optional(copy) : std::nullopt;
  }

  void add_named(ProgramEntry entry, Side const& side, std::vector<Path> const& own) {
    auto const path = path_of(entry);
    bool const has_own = side.revision ? is_inside(path, side.repository) : is_directory(side.path);
    auto file = has_own ? closest_to(path, own) : std::nullopt;
    if (has_own && entry.is_declared() && (!file || is_script_file(path)))
      file = own_script(path, side);
    if (file) {
      entry.directory = own_folder(entry.directory, side, file->parent_path());
      add(*file, entry);
    } else if (is_directory(path) && !entry.is_declared()) {
      auto const files = has_own ? own : executables_under(path);
      if (std::ranges::count_if(
              files, [&](Path const& each) { return add_if_recognised(each, entry); }) == 0 &&
          !has_own)
        throw InputError("the folder " + path.string() + " holds no program with benchmarks");
    } else if (!has_own) {
      // An interpreter from outside finds its scripts there.
      if (entry.is_declared()) entry.directory = own_folder(entry.directory, side, entry.directory);
      add(path, entry);
    }
  }

  void add_commands(Side const& side, std::vector<Path> const& own) {
    auto& added =
        found_.emplace_back(PluginFile{.name = commands_plugin, .commands = selection_.commands});
    for (auto& given : added.commands) {
      auto const original =
          std::exchange(given.directory, own_folder(given.directory, side, side.working_folder));
      for (auto const& word : possible_programs({given})) {
        // A whole path names that very file, unless it leads into the repository.
        auto const path = resolve_path(word, original);
        bool const may_be_own =
            !word.starts_with('/') || (side.revision && is_inside(path, side.repository));
        auto file = may_be_own ? closest_to(word, own) : std::nullopt;
        if (!file && !side.revision && word.find('/') != std::string::npos && is_executable(path))
          file = path;
        if (file) set_named(added.executables, word, *file);
      }
    }
  }

  std::vector<Side> const& sides_;
  Selection const& selection_;
  std::vector<std::string> const& plugin_path_;
  std::optional<Harnesses> harnesses_;
  std::vector<PluginFile> found_;
};

}  // namespace

void find_programs(std::vector<Side>& sides, Selection const& selection,
                   std::vector<std::string> const& plugin_path, bool searches_folders) {
  ProgramFinder finder(sides, selection, plugin_path);
  for (auto& side : sides) side.programs = finder.find(side, searches_folders);
  for (auto const& entry : selection.manifest.programs) {
    auto const path = path_of(entry);
    auto const has_it = [&](Side const& side) {
      return std::ranges::any_of(side.programs, [&](PluginFile const& file) {
        return file.path.filename() == path.filename() || is_same_file(file.path, path);
      });
    };
    if ((entry.is_declared() || !is_directory(path)) && !is_runnable(sides.back().path) &&
        std::ranges::none_of(sides, has_it))
      throw InputError("no side has a program named " + path.filename().string() +
                       advice_on_building(sides.back()));
  }
}

std::set<std::string> named_executables(Selection const& selection) {
  std::set<std::string> names;
  for (auto const& entry : selection.manifest.programs) names.insert(path_of(entry).filename());
  for (auto const& word : possible_programs(selection.commands)) {
    if (!word.starts_with('-') && Path(word).has_filename()) names.insert(Path(word).filename());
  }
  return names;
}

std::string scope_of(ProgramEntry const& entry) {
  auto const path = path_of(entry);
  std::error_code error;
  return is_directory(path, error) ? "*" : program_name(path.filename());
}

bool may_need_no_build(Selection const& selection) {
  return !selection.commands.empty() ||
         std::ranges::any_of(selection.manifest.programs, [](ProgramEntry const& entry) {
           auto const path = path_of(entry);
           return entry.is_declared() &&
                  (is_script_file(path) || entry.path->text.starts_with('/'));
         });
}

std::string advice_on_building(Side const& side) {
  if (!side.revision) return "";
  std::string advice;
  if (!side.build.hints.empty()) {
    advice =
        "\nThese look as if they would turn benchmarks on; try one under `build` in "
        "benchdock.yaml:";
    for (auto const& hint : side.build.hints) advice += "\n    " + hint;
  }
  return advice + "\nThe build's log is " + side.build.folder.log().string();
}

}  // namespace benchdock::host
