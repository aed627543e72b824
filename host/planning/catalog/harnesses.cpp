// Neither a harness nor an executable is run here.
#include "planning/catalog/harnesses.hpp"

#include <ranges>

#include "planning/catalog/search.hpp"
#include "support/elf.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Path installed_harnesses() { return install_prefix() / "lib/benchdock/harnesses"; }

/// Returns the plugin that reads `figures`.
Harness figures_harness() { return {"figures", "figures", installed_harnesses() / "figures.so"}; }

/// A folder of plugins may hold manifests too, which are not to be read as harnesses.
bool declares_marks(Path const& file) {
  constexpr std::size_t max_bytes = 1 << 16;
  return ("\n" + read_start(file, max_bytes)).find("\nmarks:") != std::string::npos;
}

}  // namespace

Harnesses::Harnesses(std::vector<std::string> const& plugin_path) {
  auto folders = plugin_search_path(plugin_path);
  folders.push_back(installed_harnesses());
  for (auto const& folder : folders) {
    for (auto const& file : libraries_at(folder)) {
      if (!file.marks.empty() && find_by_name(marked_, file.name) == nullptr)
        marked_.push_back({file.name, file.name, file.path, {.marks = file.marks}});
    }
    std::error_code error;
    for (Path const& file : std::filesystem::directory_iterator(folder, error)) {
      if ((file.extension() == ".yaml" || file.extension() == ".yml") && is_file(file))
        files_.try_emplace(file.stem(), file);
    }
  }
  for (auto const& [name, file] : files_) {
    if (declares_marks(file)) marked_.push_back(declared_in(file, 0));
  }
}

Harness const* Harnesses::of(Path const& executable) const {
  if (!is_executable(executable)) return nullptr;
  auto const bytes = ElfFile(executable).loaded_bytes();
  auto const is_there = [&](std::string const& mark) {
    return bytes.find(mark) != std::string::npos;
  };
  auto const found = std::ranges::find_if(marked_, [&](Harness const& harness) {
    return std::ranges::any_of(harness.declared.marks, is_there);
  });
  return found != marked_.end() ? &*found : nullptr;
}

std::vector<std::string> Harnesses::names() const { return names_of(marked_); }

Harness Harnesses::for_entry(ProgramEntry const& entry) const {
  auto harness = entry.harness ? named(*entry.harness, 0) : figures_harness();
  std::ranges::copy(entry.figures, std::back_inserter(harness.declared.figures));
  return harness;
}

Harness Harnesses::named(Node const& name, int depth) const {
  constexpr int max_depth = 8;
  auto const refusal = [&](std::string const& message) {
    return DiagnosticError(describe({name.location, message}));
  };
  if (depth > max_depth) throw refusal("these harnesses build on each other without end");
  if (!is_plain_name(name.text)) {
    auto const file = resolve_path(name.text, name.location.source->folder);
    if (!is_file(file)) throw refusal("there is no file " + file.string());
    return declared_in(file, depth);
  }
  if (auto const* const found = find_by_name(marked_, name.text)) return *found;
  if (files_.contains(name.text)) return declared_in(files_.at(name.text), depth);
  auto known = names();
  std::ranges::copy(files_ | std::views::keys, std::back_inserter(known));
  std::set const distinct(known.begin(), known.end());
  throw refusal("there is no harness " + in_quotes(name.text) +
                suggest(name.text, {distinct.begin(), distinct.end()}));
}

Harness Harnesses::declared_in(Path const& file, int depth) const {
  auto own = read_declaration(file);
  auto harness = own.harness ? named(*own.harness, depth + 1) : figures_harness();
  harness.name = file.stem();
  auto& all = harness.declared;
  all.marks = std::move(own.marks);
  all.arguments = merged_arguments(all.arguments, own.arguments);
  for (auto const& [name, value] : own.variables) set_named(all.variables, name, value);
  std::ranges::move(own.figures, std::back_inserter(all.figures));
  return harness;
}

std::vector<std::string> merged_arguments(std::vector<std::string> declared,
                                          std::vector<std::string> const& own) {
  auto const option_of = [](std::string const& word) { return word.substr(0, word.find('=')); };
  std::erase_if(declared, [&](std::string const& word) {
    return word.starts_with('-') && std::ranges::count(own, option_of(word), option_of) > 0;
  });
  declared.insert(declared.end(), own.begin(), own.end());
  return declared;
}

}  // namespace benchdock::host
