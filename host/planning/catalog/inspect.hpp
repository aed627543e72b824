// Reads a plugin's name and version from its file, without running any of its code.
#pragma once

#include "model/plugin_file.hpp"
#include "support/elf.hpp"

namespace benchdock::host {

/// Neither overload throws: the reason why a file is no usable plugin goes in `fault`.
PluginFile inspect_plugin(Path const& path);
PluginFile inspect_plugin(ElfFile const& elf);

}  // namespace benchdock::host
