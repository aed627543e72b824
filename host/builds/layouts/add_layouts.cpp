// Puts a file's bundle together.
#include "builds/layouts/add_layouts.hpp"

#include <fmt/format.h>

#include "builds/fingerprints/take_fingerprints.hpp"
#include "builds/layouts/deferred_link.hpp"
#include "builds/layouts/link_layouts.hpp"
#include "builds/layouts/native_link.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {
namespace {

void add_libraries(LinkCommand const& command, Bundle& bundle) {
  for (auto const& word : command.words) {
    // A file such as libc.so may be a linker script.
    if (word.role != LinkWord::Role::shared_library || read_start(word.file, SELFMAG) != ELFMAG)
      continue;
    for (auto& library : read_bundle(word.file)) {
      if (std::ranges::count(bundle, library.build_id, &FileLayouts::build_id) == 0)
        bundle.push_back(std::move(library));
    }
  }
}

/// A file without fingerprints is still compared, as a whole.
std::string fingerprints_if_any(LinkCommand const& command, LinkCommand const& native) {
  try {
    auto const prints = take_fingerprints(command, native);
    return prints ? pack_fingerprints(*prints) : "";
  } catch (std::exception const&) {
    return {};
  }
}

/// Returns a warning, or an empty string.
std::string add_bundle(LinkCommand const& command, ElfFile const& elf, std::size_t count) {
  if (elf.build_id().empty()) throw InputError("it has no build id; link it with -Wl,--build-id");
  bool const is_library = !elf.is_program() && !elf.is_plugin();
  ScratchFolder const scratch;
  auto const kept = count > 1 ? folder_to_defer_in(command.output) : std::nullopt;
  auto const native = with_native_objects(command, kept.value_or(scratch.path()));
  auto [own, warning] =
      count > 1 && !kept ? link_layouts(native, 0, count, is_library) : LinkedLayouts{};
  own.name = elf.soname().empty() ? command.output.filename().string() : elf.soname();
  own.build_id = elf.build_id();
  own.is_library = is_library;
  own.fingerprints = fingerprints_if_any(command, native);
  if (kept) {
    defer_link(native, *kept);
    own.deferred_link = kept->filename();
    own.deferred_count = count;
  }
  Bundle bundle{std::move(own)};
  add_libraries(command, bundle);
  (is_library ? write_bundle_beside : embed_bundle)(command.output, bundle);
  return warning;
}

}  // namespace

LayoutOutcome add_layouts(std::vector<std::string> const& words, std::size_t count,
                          std::function<bool(Path const&)> const& is_wanted) {
  auto const command = read_link_command(words);
  auto const& output = command.output;
  if (!command.links || read_start(output, SELFMAG) != ELFMAG) return {};
  try {
    ElfFile const elf(output);
    if (!elf.is_linked() || !is_wanted(output)) return {};
    return {add_bundle(command, elf, count)};
  } catch (std::exception const& error) {
    if (count == 1) return {};
    return {fmt::format("{} has only one code layout: {}", output.string(), error.what()), true};
  }
}

}  // namespace benchdock::host
