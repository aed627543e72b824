// Neither a harness nor an executable is run here.
#include "planning/catalog/harnesses.hpp"

#include "planning/catalog/search.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace benchdock::host {

Harnesses::Harnesses(std::vector<std::string> const& plugin_path) {
  auto folders = plugin_search_path(plugin_path);
  folders.push_back(install_prefix() / "lib/benchdock/harnesses");
  for (auto const& folder : folders) {
    PluginIndex index({folder});
    for (auto const& name : index.all_names()) {
      auto const& file = *index.find(name);
      if (!file.marks.empty() && find_by_name(files_, name) == nullptr) files_.push_back(file);
    }
  }
}

PluginFile const* Harnesses::of(Path const& executable) const {
  if (!is_executable(executable)) return nullptr;
  auto const bytes = ElfFile(executable).loaded_bytes();
  auto const is_there = [&](std::string const& mark) {
    return bytes.find(mark) != std::string::npos;
  };
  auto const found = std::ranges::find_if(files_, [&](PluginFile const& harness) {
    return std::ranges::any_of(harness.marks, is_there);
  });
  return found != files_.end() ? &*found : nullptr;
}

std::vector<std::string> Harnesses::names() const { return names_of(files_); }

}  // namespace benchdock::host
