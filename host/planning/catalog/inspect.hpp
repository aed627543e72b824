// Reads a plugin's name and version from its file, without running any of its code.
#pragma once

#include "model/plugin_file.hpp"
#include "support/elf.hpp"

namespace benchdock::host {

/// Neither overload throws. If the file is not a usable plugin, `fault` gives the reason.
PluginFile inspect_plugin(Path const& path);
PluginFile inspect_plugin(ElfFile const& elf);

}  // namespace benchdock::host
