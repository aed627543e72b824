// Whatever cannot be shown to be alike on both sides counts as changed.
#include "reach/side_pair.hpp"

#include <algorithm>

#include "builds/stamps.hpp"
#include "support/elf.hpp"

namespace benchdock::host {

SidePair::SidePair(SideTrees trees, LayoutStore& store) : trees_(std::move(trees)) {
  for (auto const& files : trees_.linked_files()) {
    if (files[0] == files[1] || read_start(files[1], SELFMAG) != ELFMAG) continue;
    auto const* const before = store.fingerprints_of(files[0]);
    auto const* const after = store.fingerprints_of(files[1]);
    if (before == nullptr || after == nullptr) continue;
    auto& changed =
        changed_.emplace_back(ChangedFile{files, compare_fingerprints(*before, *after)});
    // The same code is the same, whatever made it. It may still have had functions left out.
    if (before->code == after->code) changed.change.reaches_all.clear();
    for (std::size_t const which : {0, 1}) {
      ElfFile const elf(files[which]);
      for (std::size_t i = 0; i < changed.change.functions.size(); ++i) {
        for (auto const address : changed.change.functions[i].addresses[which]) {
          if (auto const offset = elf.offset_of_code(address)) {
            changed.by_offset[which].emplace(*offset, i);
          } else {
            changed.change.reaches_all = "it has a function outside its code";
          }
        }
      }
    }
  }
}

void SidePair::add_breakpoints(std::size_t which, Breakpoints& breakpoints) const {
  for (auto const& changed : changed_) {
    for (auto const& [offset, function] : changed.by_offset[which])
      breakpoints[changed.files[which]].insert(offset);
  }
}

Reach SidePair::reach_of(TracePair traces, bool has_interpreter) {
  Reach reach;
  for (std::size_t const which : {1, 0}) {
    add_changed_code(which, traces, has_interpreter, reach);
    auto const detours = detours_of(1 - which, traces);
    for (auto const& [path, file] : traces[which]->files) {
      if (is_compiled_script(path) || !differs(which, path, file, traces, detours)) continue;
      reach.files.insert(
          {.file = trees_.shown(which, path),
           .reason = file.is_run && !file.is_read ? "it is compared as a whole" : ""});
    }
  }
  return reach;
}

void SidePair::add_changed_code(std::size_t which, TracePair traces, bool has_interpreter,
                                Reach& reach) {
  auto const& trace = *traces[which];
  for (auto const& changed : changed_) {
    auto const& path = changed.files[which];
    if (!trace.files.contains(path) || !trace.files.at(path).is_run) continue;
    auto const reason = changed.change.reaches_all.empty()
                            ? use_of_exports(changed, which, trace, has_interpreter)
                            : changed.change.reaches_all;
    if (reason) reach.files.insert({.file = trees_.shown(1, changed.files[1]), .reason = *reason});
    if (!trace.hits.contains(path)) continue;
    for (auto const offset : trace.hits.at(path)) {
      for (auto [next, end] = changed.by_offset[which].equal_range(offset); next != end; ++next) {
        auto const& function = changed.change.functions[next->second];
        auto const& addresses = function.addresses[1];
        reach.functions.push_back(
            {changed.files[1], function.symbol, addresses.empty() ? 0 : addresses.front()});
      }
    }
  }
}

/// No breakpoint shows that another file reads this one's data, or binds to one of its symbols.
std::optional<std::string> SidePair::use_of_exports(ChangedFile const& changed, std::size_t which,
                                                    Trace const& trace, bool has_interpreter) {
  if (changed.change.exports.empty()) return std::nullopt;
  bool looks_up_names = has_interpreter;
  for (auto const& [path, file] : trace.files) {
    if (!file.is_run) continue;
    auto const& symbols = contents_.dynamic_symbols(path);
    looks_up_names |= trees_.twin_of(which, path).value_or(path) != path &&
                      (symbols.contains("dlsym") || symbols.contains("dlvsym"));
    if (path == changed.files[which]) continue;
    for (auto const& name : changed.change.exports) {
      if (symbols.contains(name))
        return "it has changed " + name + ", which " + Path(path).filename().string() +
               " also has or uses";
    }
  }
  if (!looks_up_names) return std::nullopt;
  return "it has changed " + *changed.change.exports.begin() +
         ", which can be looked up by its name";
}

SidePair::Detours SidePair::detours_of(std::size_t which, TracePair traces) const {
  Detours detours;
  for (auto const& [path, file] : traces[which]->files) {
    if (traces[1 - which]->real_paths.contains(file.real_path) || is_compiled_script(path) ||
        trees_.twin_of(which, path) || trees_.twin_of(which, file.real_path))
      continue;
    auto& existing = detours[Path(path).filename()];
    if (file.has_existed()) existing = path;
  }
  return detours;
}

bool SidePair::differs(std::size_t which, std::string const& path, UsedFile const& file,
                       TracePair traces, Detours const& others_detours) {
  auto const& others = *traces[1 - which];
  auto const by_name = trees_.twin_of(which, path);
  if (by_name && !file.is_run &&
      !have_same_marks(path, *by_name, trees_.side(which).revision.has_value()))
    return true;
  if (others.real_paths.contains(file.real_path)) return false;
  auto twin = trees_.twin_of(which, file.real_path);
  std::error_code error;
  // A link on the way may lead elsewhere on the other side.
  if (by_name && (!twin || exists(*by_name, error))) twin = by_name;
  if (!twin) {
    if (!file.has_existed() || (!file.is_listed && is_directory(Path(path), error))) return false;
    // Such a file is the side's own all the same if the other went elsewhere, as to its own cache.
    if (auto const found = others_detours.find(Path(path).filename());
        found != others_detours.end())
      twin = found->second;
    if (!twin) return !others_detours.empty() || trees_.is_named_after_side(which, path);
  }
  auto const real_twin = weakly_canonical(*twin, error);
  if (!file.has_existed()) {
    if (!exists(real_twin, error) || others.written.contains(real_twin)) return false;
    if (traces[which]->written.contains(file.real_path)) return true;
  } else if (stamp_of(path) != file.stamp) {
    return true;
  }
  auto const pair =
      which == 0 ? FilePair{file.real_path, real_twin} : FilePair{real_twin, file.real_path};
  if (file.is_listed && !have_same_names(pair[0], pair[1])) return true;
  if (file.is_read) return !contents_.have_same_bytes(pair[0], pair[1]);
  return std::ranges::count(changed_, pair, &ChangedFile::files) == 0 &&
         !contents_.have_same_code(pair[0], pair[1]);
}

bool SidePair::has_more_to_reach(bool has_interpreter) {
  if (!leftovers_) {
    std::map<FilePair, bool> have_changed;
    for (auto const& [files, change, by_offset, have_run] : changed_) {
      have_changed[files] = !by_offset[0].empty() || !by_offset[1].empty() ||
                            !change.reaches_all.empty() || !change.exports.empty();
    }
    leftovers_ = find_leftovers(trees_, contents_, have_changed);
  }
  return *leftovers_ == Leftovers::code_or_data ||
         (*leftovers_ == Leftovers::programs && has_interpreter);
}

void SidePair::note_run(Trace const& trace) {
  for (auto& changed : changed_) {
    auto const hits = trace.hits.find(changed.files[1]);
    if (hits == trace.hits.end()) continue;
    for (auto const& [offset, function] : changed.by_offset[1]) {
      if (hits->second.contains(offset)) changed.have_run.insert(function);
    }
  }
}

std::vector<FunctionPlace> SidePair::new_code(bool has_run) const {
  std::vector<FunctionPlace> places;
  for (auto const& changed : changed_) {
    for (std::size_t i = 0; i < changed.change.functions.size(); ++i) {
      auto const& [symbol, addresses, is_new_code] = changed.change.functions[i];
      if (is_new_code && changed.have_run.contains(i) == has_run)
        places.push_back(
            {changed.files[1], symbol, addresses[1].empty() ? 0 : addresses[1].front()});
    }
  }
  return places;
}

}  // namespace benchdock::host
