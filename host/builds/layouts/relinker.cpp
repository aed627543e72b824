// Swaps each of a link's own objects and static libraries for a padded copy.
#include "builds/layouts/relinker.hpp"

#include <algorithm>

#include "builds/layouts/archive.hpp"
#include "support/elf.hpp"
#include "support/process.hpp"

namespace benchdock::host {

Relinker::Relinker(LinkCommand command) {
  ElfFile const output(command.output);
  build_id_ = output.build_id();
  std::set<std::string> linked_functions;
  for (auto const& function : output.functions()) linked_functions.insert(function.name);

  for (auto& word : command.words) inputs_.push_back({std::move(word)});
  read_members(linked_functions);

  auto const spacer = scratch_.path() / "spacer.o";
  write_spacer_object(spacer);
  auto const first =
      std::ranges::find_if(inputs_, [](Input const& input) { return input.word.has_objects(); });
  inputs_.insert(first, {{spacer, LinkWord::Role::object, spacer}, {inspect_object(spacer)}});
}

void Relinker::read_members(std::set<std::string> const& linked_functions) {
  auto const is_linked = [&](std::string const& name) { return linked_functions.contains(name); };
  for (auto& input : inputs_) {
    if (input.word.role == LinkWord::Role::object)
      input.members = {inspect_object(input.word.file)};
    if (input.word.role != LinkWord::Role::archive) continue;
    auto const folder = scratch_.path() / ("archive" + std::to_string(&input - inputs_.data()));
    for (auto const& path : unpack_archive(input.word.file, folder)) {
      auto& member = input.members.emplace_back(inspect_object(path));
      // Most of a large library is often unused, and need not be padded.
      if (member.kind == ObjectKind::native && !linked_functions.empty() &&
          !member.functions.empty() && std::ranges::none_of(member.functions, is_linked)) {
        member.kind = ObjectKind::unpadded;
      }
    }
  }
}

/// Returns the word that stands for the input in this layout, and writes its files in `folder`.
std::string Relinker::place(Input const& input, Path const& folder, std::size_t layout) const {
  if (std::ranges::count(input.members, ObjectKind::native, &ObjectFile::kind) == 0)
    return input.word.text;
  create_directories(folder);
  std::vector<Path> files;
  for (auto const& member : input.members) {
    auto& file = files.emplace_back(member.path);
    if (member.kind != ObjectKind::native) continue;
    file = folder / (std::to_string(files.size()) + ".o");
    write_padded_object(member.path, file, layout);
  }
  if (input.word.role == LinkWord::Role::object) return files.front();
  write_thin_archive(
      folder / input.word.file.filename(), files,
      std::ranges::count(input.members, ObjectKind::intermediate, &ObjectFile::kind) > 0);
  return folder / input.word.file.filename();
}

Path Relinker::link(std::size_t layout) const {
  auto output = scratch_.path() / ("layout" + std::to_string(layout));
  auto const folder = Path(output) += ".inputs";
  std::vector<std::string> words;
  for (auto const& input : inputs_) {
    // Looking for undefined symbols takes a fifth of a small link, and once is enough.
    if (layout > 0 && input.word.role == LinkWord::Role::check) continue;
    words.push_back(place(input, folder / std::to_string(words.size()), layout));
  }
  // An RPATH, unlike a RUNPATH, would keep a worker from loading the layouts of the file's
  // libraries.
  words.insert(words.end(), {"-Wl,--strip-debug", "-Wl,--enable-new-dtags",
                             "-Wl,--build-id=0x" + build_id_, "-o", output});
  output_of(std::move(words));
  remove_all(folder);
  return output;
}

std::set<std::string> Relinker::aligned_functions() const {
  std::set<std::string> names;
  for (auto const& input : inputs_) {
    for (auto const& member : input.members)
      names.insert(member.aligned_functions.begin(), member.aligned_functions.end());
  }
  return names;
}

}  // namespace benchdock::host
