// Swaps each of a link's own objects and static libraries for a padded copy.
#include "builds/layouts/relinker.hpp"

#include <algorithm>

#include "builds/layouts/archive.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace benchdock::host {
namespace {

bool is_lto(ObjectFile const& object) {
  return object.kind == ObjectKind::gcc_lto || object.kind == ObjectKind::llvm_lto;
}

Path new_folder(Path const& path) {
  create_directories(path);
  return path;
}

}  // namespace

Relinker::Relinker(LinkCommand command) {
  ElfFile const output(command.output);
  build_id_ = output.build_id();
  if (build_id_.empty()) throw InputError("it has no build id; link it with -Wl,--build-id");
  std::set<std::string> linked_functions;
  for (auto const& function : output.functions()) linked_functions.insert(function.name);

  for (auto& word : command.words) inputs_.push_back({std::move(word)});
  compile_sources();
  read_members(linked_functions);
  optimise_once();

  auto const spacer = scratch_.path() / "spacer.o";
  write_spacer_object(spacer);
  auto const first = std::ranges::find_if(inputs_, [](Input const& input) {
    return input.word.role == LinkWord::Role::object || input.word.role == LinkWord::Role::archive;
  });
  inputs_.insert(first, {{spacer, LinkWord::Role::object, spacer}, {inspect_object(spacer)}});
}

std::vector<std::string> Relinker::texts() const {
  std::vector<std::string> words;
  words.reserve(inputs_.size());
  for (auto const& input : inputs_) words.push_back(input.word.text);
  return words;
}

void Relinker::compile_sources() {
  std::vector<std::string> options;
  for (auto const& input : inputs_) {
    if (input.word.role == LinkWord::Role::other) options.push_back(input.word.text);
  }
  for (auto& input : inputs_) {
    auto& word = input.word;
    if (word.role != LinkWord::Role::source) continue;
    // GCC finds a source's profile by the name of the output, so it would compile other code here.
    if (std::ranges::any_of(options,
                            [](auto const& option) { return option.starts_with("-fprofile-use"); }))
      throw InputError("with -fprofile-use, compile the sources in a command of their own");
    auto const object =
        new_folder(scratch_.path() / ("source" + std::to_string(&input - inputs_.data()))) /
        (word.file.filename() += ".o");
    auto words = options;
    words.insert(words.end(), {"-w", "-ffunction-sections", "-fdata-sections", "-c", "-x",
                               word.language, word.text, "-o", object});
    output_of(std::move(words));
    word = {object, LinkWord::Role::object, object};
  }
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

/// With link-time optimisation the objects hold no machine code. So one more link is asked to keep
/// the objects that it generates, and those take the place of the intermediate code.
void Relinker::optimise_once() {
  auto const first = std::ranges::find_if(
      inputs_, [](Input const& input) { return std::ranges::any_of(input.members, is_lto); });
  if (first == inputs_.end()) return;
  bool const is_gcc = std::ranges::find_if(first->members, is_lto)->kind == ObjectKind::gcc_lto;
  auto const folder = new_folder(scratch_.path() / "optimised");
  auto words = texts();
  words.insert(words.end(),
               {is_gcc ? "-save-temps" : "-Wl,-plugin-opt=obj-path=" + (folder / "lto.o").string(),
                "-ffunction-sections", "-fdata-sections", "-o", folder / "lto"});
  output_of(std::move(words));

  std::vector<Input> generated;
  for (auto const& path : std::set<Path>(std::filesystem::directory_iterator(folder), {})) {
    auto object = inspect_object(path);
    // ThinLTO makes an object for each source, even for one that has only data.
    if (object.kind == ObjectKind::native || (!is_gcc && object.kind == ObjectKind::unpadded))
      generated.push_back({{path, LinkWord::Role::object, path}, {std::move(object)}});
  }
  // If the linker kept none, each layout is optimised again, and only the spacer shifts its code.
  if (generated.empty()) return;
  inputs_.insert(first, generated.begin(), generated.end());
  for (auto& input : inputs_) {
    if (std::erase_if(input.members, is_lto) > 0 && input.members.empty()) input.word = {};
  }
  std::erase_if(inputs_, [](Input const& input) { return input.word.text.empty(); });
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
  write_thin_archive(folder / input.word.file.filename(), files,
                     std::ranges::any_of(input.members, is_lto));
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
