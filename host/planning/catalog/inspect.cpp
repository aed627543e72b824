// Reads and checks the ELF note in which a plugin states its name, version and ABI version.
#include "planning/catalog/inspect.hpp"

#include <benchdock/abi.h>
#include <fmt/format.h>

#include <benchdock/abi_programs.h>
#include <algorithm>
#include <cstring>

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/loaders.hpp"
#include "support/suite.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

void read_plugin_note(ElfFile const& elf, PluginFile& file) {
  auto const payload = elf.note("benchdock", BD_NOTE_TYPE);
  if (!payload) {
    if (elf.is_program()) throw InputError("it is an executable; name it with --program");
    elf.require_loadable();
    throw InputError(
        "it has no benchdock note, so it is no plugin; one of its source files needs "
        "BENCHDOCK_PLUGIN, or in C, BENCHDOCK_PLUGIN_NOTE");
  }
  constexpr auto start = offsetof(bd_note, abi_major);
  bd_note note{};
  std::memcpy(reinterpret_cast<char*>(&note) + start, payload->data(),
              std::min(payload->size(), sizeof note - start));
  std::string const name(note.name, strnlen(note.name, sizeof note.name));
  file.name = name;
  file.version.assign(note.version, strnlen(note.version, sizeof note.version));
  file.optimised = (note.flags & BD_NOTE_UNOPTIMISED) == 0;

  auto const marks = elf.note("benchdock", BD_MARKS_NOTE_TYPE).value_or("");
  file.marks = split(marks.substr(0, marks.find('\0')), '\n');
  std::erase(file.marks, "");
  elf.require_loadable();
  if (note.abi_major != BENCHDOCK_ABI_MAJOR || note.abi_minor > BENCHDOCK_ABI_MINOR) {
    throw InputError(fmt::format(
        "it needs {} ABI version {}.{}, and this benchdock has {}.{}; use a benchdock that has it, "
        "or rebuild the plugin with this one's SDK",
        note.abi_major >= BENCHDOCK_ABI_MAJOR ? "the newer" : "the", note.abi_major, note.abi_minor,
        BENCHDOCK_ABI_MAJOR, BENCHDOCK_ABI_MINOR));
  }
  if (!is_plain_name(name)) {
    throw InputError("its name " + in_quotes(name) +
                     " is ill-formed; use letters, digits, _ and -");
  }
}

PluginFile inspect_script(Path const& path, Loader const& loader) {
  auto const declared = declaration_in(path);
  if (!declared) {
    read_file(path);  // This throws if the file cannot be read at all.
    throw InputError("it declares no plugin; it needs a line such as " + loader.example +
                     ", with the name and the version written out");
  }
  PluginFile file{path, declared->name, declared->version};
  if (!is_plain_name(file.name))
    file.fault =
        "its name " + in_quotes(file.name) + " is ill-formed; use letters, digits, _ and -";
  return file;
}

}  // namespace

PluginFile inspect_plugin(ElfFile const& elf) {
  PluginFile file;
  try {
    read_plugin_note(elf, file);
  } catch (InputError const& error) {
    file.fault = error.what();
  }
  return file;
}

PluginFile inspect_plugin(Path const& path) {
  try {
    if (auto const* const loader = loader_of(path)) return inspect_script(path, *loader);
    auto file = inspect_plugin(ElfFile(path));
    file.path = path;
    file.configuration = suite_of(path).configuration;
    if (!file.configuration.empty() && !file.name.empty())
      file.name += "-" + Digest().add(name_suffix(file.configuration)).hex();
    return file;
  } catch (InputError const& error) {
    return {.path = path, .fault = error.what()};
  }
}

}  // namespace benchdock::host
