// Pairs the sides' files by the plugins that they belong to, and puts names to changed functions.
#include "engine/reach/side_changes.hpp"

#include <algorithm>

#include "engine/work/command_work.hpp"
#include "planning/command_cases.hpp"
#include "profiler/debug_info.hpp"
#include "profiler/symbol_table.hpp"
#include "reach/mix_ups.hpp"
#include "reach/run_watch.hpp"
#include "sides/checks.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// A change to a common header can reach thousands of functions.
constexpr std::size_t max_changes = 200;

std::vector<FilePair> named_pairs(Catalog const& baseline, Catalog const& candidate) {
  std::vector<FilePair> pairs;
  for (auto const* const after : candidate.loaded()) {
    for (auto const* const before : baseline.loaded()) {
      if (before->name != after->name) continue;
      if (!after->path.empty()) pairs.push_back({before->path, after->path});
      for (auto const& [word, file] : after->executables) {
        if (auto const* const twin = find_named(before->executables, word))
          pairs.push_back({*twin, file});
      }
      for (auto const& library : after->libraries) {
        auto const is_namesake = [&](LoadedFile const& other) {
          return Path(other.path).filename() == Path(library.path).filename();
        };
        // Many scripts share a name.
        if (std::ranges::count_if(before->libraries, is_namesake) == 1 &&
            std::ranges::count_if(after->libraries, is_namesake) == 1)
          pairs.push_back(
              {std::ranges::find_if(before->libraries, is_namesake)->path, library.path});
      }
    }
  }
  return pairs;
}

/// Returns the files that the user has named by a path that is the same for all the sides.
std::vector<Path> files_named_for(Subject const& member) {
  std::vector<Path> files;
  for (auto const& [name, path] : member.instance.paths) files.emplace_back(path);
  if (member.plugin().commands.empty()) return files;
  auto const& setup = member.launcher.setup(member.instance);
  auto const task = std::get<CommandTask>(command_work().task(member, setup, {}));
  if (!task.input.empty()) files.push_back(task.input);
  for (auto const& word : possible_programs({command_of(member.instance, member.plugin())})) {
    if (word.starts_with('/') && !is_inside(word, setup.repository) && !is_directory(Path(word)))
      files.emplace_back(word);
  }
  return files;
}

bool has_interpreter(Subject const& member) {
  return !member.plugin().commands.empty() || member.plugin().listing.is_printed ||
         !member.launcher.worker_program(member.instance).empty();
}

bool is_standard(std::string const& function) {
  return function.starts_with("std::") || function.starts_with("__gnu_cxx::") ||
         function.starts_with("benchdock::");
}

Change change_of(FunctionPlace const& place) {
  return {plain_function_name(place.symbol), place.file.filename()};
}

}  // namespace

SideChanges::SideChanges(Catalogs& catalogs, LayoutStore& store) : sides_(catalogs.sides()) {
  std::vector<Breakpoints> breakpoints(sides_.size());
  for (std::size_t side = 1; side < sides_.size(); ++side) {
    SideTrees trees(sides_[0], sides_[side], named_pairs(catalogs.of(0), catalogs.of(side)));
    auto const& pair = pairs_.try_emplace(side, std::move(trees), store).first->second;
    pair.add_breakpoints(0, breakpoints[0]);
    pair.add_breakpoints(1, breakpoints[side]);
  }
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    create_directory(folder_of(side));
    write_breakpoints(breakpoints_beside(folder_of(side) / "record"), breakpoints[side]);
  }
}

std::vector<Change> SideChanges::reached_by(Subject const& candidate, TracePair traces) {
  std::scoped_lock const lock(mutex_);
  auto const side = candidate.instance.side;
  auto& pair = pairs_.at(side);
  auto const& plugin = candidate.plugin();
  auto reach = pair.reach_of(traces, has_interpreter(candidate));
  auto const add_if = [&](bool holds, char const* reason) {
    if (holds)
      reach.files.insert({.file = plugin.path.empty() ? "." : pair.trees().shown(1, plugin.path),
                          .reason = reason});
  };
  add_if(sides_[0].variables != sides_[side].variables, "the sides have different variables");
  add_if(sides_[0].compiler != sides_[side].compiler,
         "the sides have different compilers or flags");
  add_if(traces[0]->has_unknown_inputs || traces[1]->has_unknown_inputs,
         "it asks a server, or does something else that a trace cannot follow");

  std::set<Change> functions;
  for (auto const& place : reach.functions) functions.insert(change_of(place));
  std::vector changes(functions.begin(), functions.end());
  changes.insert(changes.end(), reach.files.begin(), reach.files.end());
  std::ranges::stable_partition(changes,
                                [](Change const& of) { return !is_standard(of.function); });
  changes.resize(std::min(changes.size(), max_changes));
  return changes;
}

std::optional<std::string> SideChanges::find_mix_up(Subject const& member,
                                                    TracedMember const& traced) {
  std::scoped_lock const lock(mutex_);
  auto const own = member.instance.side;
  auto message = host::find_mix_up(sides_, sides_[own], traced.samples().worker_result.files);
  for (auto& [side, pair] : pairs_) {
    if (!message && (own == 0 || own == side))
      message = find_wrong_file(pair, own == 0 ? 0 : 1, traced.trace(), files_named_for(member));
  }
  return message;
}

bool SideChanges::has_more_to_reach(Subject const& candidate) {
  std::scoped_lock const lock(mutex_);
  return pairs_.at(candidate.instance.side).has_more_to_reach(has_interpreter(candidate));
}

void SideChanges::note_run(std::size_t side, Trace const& trace) {
  std::scoped_lock const lock(mutex_);
  pairs_.at(side).note_run(trace);
}

/// A function has also run if a clone of it has, or if it is inlined in one that has.
std::vector<Change> SideChanges::not_benchmarked() const {
  auto const family_of = [](std::string const& symbol) {
    return symbol.substr(0, symbol.find('.'));
  };
  std::set<Change> missed;
  for (auto const& [side, pair] : pairs_) {
    auto const not_run = pair.new_code(false);
    std::set<std::string> have_run;
    std::map<Path, DebugInfo> files;
    for (auto const& [file, symbol, address] : not_run.empty() ? not_run : pair.new_code(true)) {
      have_run.insert(family_of(symbol));
      have_run.merge(files.try_emplace(file, file).first->second.inlined_at(address));
    }
    for (auto const& place : not_run) {
      if (auto change = change_of(place);
          !have_run.contains(family_of(place.symbol)) && !is_standard(change.function) &&
          !have_run.contains(change.function.substr(change.function.rfind(':') + 1)))
        missed.insert(std::move(change));
    }
  }
  return {missed.begin(), missed.end()};
}

}  // namespace benchdock::host
