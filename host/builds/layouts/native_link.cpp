// With link-time optimisation, one more link is asked to keep the objects that it generates.
#include "builds/layouts/native_link.hpp"

#include <set>

#include "builds/command_words.hpp"
#include "builds/layouts/archive.hpp"
#include "builds/object.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace benchdock::host {
namespace {

Path new_folder(Path const& path) {
  create_directories(path);
  return path;
}

void compile_sources(LinkCommand& command, Path const& folder) {
  Words options;
  for (auto const& word : command.words) {
    if (word.role == LinkWord::Role::other) options.push_back(word.text);
  }
  for (auto& word : command.words) {
    if (word.role != LinkWord::Role::source) continue;
    // GCC finds a source's profile by the name of the output, so it would compile other code here.
    if (std::ranges::any_of(options,
                            [](auto const& option) { return option.starts_with("-fprofile-use"); }))
      throw InputError("with -fprofile-use, compile the sources in a command of their own");
    auto const object =
        new_folder(folder / ("source" + std::to_string(&word - command.words.data()))) /
        (word.file.filename() += ".o");
    output_of(concatenate({options,
                           {"-w", "-ffunction-sections", "-fdata-sections", "-c", "-x",
                            word.language, word.text, "-o", object}}));
    word = {object, LinkWord::Role::object, object};
  }
}

IntermediateCode intermediate_code_in(LinkWord const& word) {
  for (auto const& object :
       word.has_objects() ? Object::all_in(word.file) : std::vector<Object>()) {
    if (object.intermediate != IntermediateCode::none) return object.intermediate;
  }
  return IntermediateCode::none;
}

std::vector<LinkWord> optimise(LinkCommand const& command, bool is_gcc, Path const& folder) {
  output_of(concatenate(
      {command.texts(),
       {is_gcc ? "-save-temps" : "-Wl,-plugin-opt=obj-path=" + (folder / "lto.o").string(),
        "-ffunction-sections", "-fdata-sections", "-o", folder / "lto"}}));
  std::vector<LinkWord> generated;
  for (auto const& path : std::set<Path>(std::filesystem::directory_iterator(folder), {})) {
    // GCC also keeps objects that have only debug information.
    if (Object const object(path);
        !object.sections.empty() && object.intermediate == IntermediateCode::none &&
        (!is_gcc || path.filename().string().find(".ltrans") != std::string::npos))
      generated.push_back({path, LinkWord::Role::object, path});
  }
  return generated;
}

/// Returns an archive of the members that have machine code, or an empty word if there are none.
LinkWord native_part_of(LinkWord const& word, Path const& folder) {
  auto members = word.role == LinkWord::Role::archive ? unpack_archive(word.file, folder)
                                                      : std::vector<Path>();
  std::erase_if(members, [](Path const& member) {
    return Object(member).intermediate != IntermediateCode::none;
  });
  if (members.empty()) return {};
  auto const archive = new_folder(folder) / word.file.filename();
  write_thin_archive(archive, members, false);
  return {archive, LinkWord::Role::archive, archive};
}

}  // namespace

LinkCommand with_native_objects(LinkCommand command, Path const& folder) {
  compile_sources(command, folder);
  std::vector<LinkWord> words;
  bool is_optimised = false;
  for (auto const& word : command.words) {
    auto const kind = intermediate_code_in(word);
    if (kind == IntermediateCode::none) {
      words.push_back(word);
      continue;
    }
    if (!std::exchange(is_optimised, true)) {
      auto const generated =
          optimise(command, kind == IntermediateCode::gcc, new_folder(folder / "optimised"));
      if (generated.empty()) return command;
      words.insert(words.end(), generated.begin(), generated.end());
    }
    auto rest =
        native_part_of(word, folder / ("rest" + std::to_string(&word - command.words.data())));
    if (!rest.text.empty()) words.push_back(std::move(rest));
  }
  command.words = std::move(words);
  return command;
}

}  // namespace benchdock::host
