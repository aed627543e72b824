// Tells a link's inputs from its options, and finds the libraries that -l names.
#include "builds/layouts/link_command.hpp"

#include <algorithm>

#include "builds/command_words.hpp"
#include "model/plugin_file.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

using Role = LinkWord::Role;

/// Gives each of the linker's own arguments a word that starts with -Wl, and joins -L, -l, -o and
/// -x with their values.
Words normalise(Words const& words) {
  Words plain;
  for (std::size_t i = 0; i < words.size(); ++i) {
    auto const& word = words[i];
    bool const has_next = i + 1 < words.size();
    if (has_next && is_one_of(word, {"-L", "-l", "-o", "-x"})) {
      plain.push_back(word + words[++i]);
    } else if (has_next && word == "-Xlinker" && words[i + 1].find(',') == std::string::npos) {
      plain.push_back("-Wl," + words[++i]);
    } else if (word.starts_with("-Wl,")) {
      for (auto const& part : split(word.substr(4), ',')) plain.push_back("-Wl," + part);
    } else {
      plain.push_back(word);
    }
  }
  return plain;
}

bool drops_symbols(std::string_view word) {
  return is_one_of(word, {"-s", "-Wl,-s", "-Wl,--strip-all", "-Wl,-x", "-Wl,--discard-all"});
}

/// Returns how many words, from this one on, the other links must go without.
std::size_t words_to_drop(std::string_view word) {
  if (is_one_of(word, {"-Wl,-Map", "-Wl,--Map", "-Wl,--dependency-file", "-MF", "-MT", "-MQ"}))
    return 2;
  return word.starts_with("-Wl,-Map=") || word.starts_with("-Wl,--Map=") ||
                 word.starts_with("-Wl,--dependency-file=") || drops_symbols(word) ||
                 is_one_of(word, {"-MD", "-MMD", "-MP"})
             ? 1
             : 0;
}

Role role_of(Path const& file) {
  if (!is_file(file)) return Role::other;
  auto const extension = file.extension().string();
  if (is_one_of(extension, {".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".s", ".S"}))
    return Role::source;
  if (is_one_of(extension, {".o", ".obj"})) return Role::object;
  if (is_shared_object_name(file)) return Role::shared_library;
  return is_one_of(read_start(file, 8), {"!<arch>\n", "!<thin>\n"}) && !is_of_system(file)
             ? Role::archive
             : Role::other;
}

/// Returns the file that -lNAME stands for, if a folder of -L has it.
Path find_library(std::string const& name, Words const& words, bool is_static) {
  for (auto const& word : words) {
    if (!word.starts_with("-L")) continue;
    Path const folder = word.substr(2);
    if (name.starts_with(':') && is_file(folder / name.substr(1))) return folder / name.substr(1);
    if (!is_static && is_file(folder / ("lib" + name + ".so")))
      return folder / ("lib" + name + ".so");
    if (is_file(folder / ("lib" + name + ".a"))) return folder / ("lib" + name + ".a");
  }
  return {};
}

}  // namespace

std::vector<std::string> LinkCommand::texts() const {
  Words all(words.size());
  std::ranges::transform(words, all.begin(), &LinkWord::text);
  return all;
}

bool is_of_system(Path const& file) {
  return std::ranges::any_of(
      std::array{"/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/cuda"},
      [&](char const* folder) { return is_inside(file, folder); });
}

LinkCommand read_link_command(std::vector<std::string> const& words) {
  auto const plain = normalise(expand_response_files(words));
  LinkCommand command;
  bool is_static = std::ranges::count(plain, "-static") > 0;
  std::string language = "none";
  for (std::size_t i = 0; i < plain.size(); ++i) {
    auto const& word = plain[i];
    if (is_one_of(word, {"-c", "-E", "-S", "-r", "-M", "-MM", "-fsyntax-only"}))
      command.links = false;
    if (is_one_of(word, {"-Wl,-Bstatic", "-Wl,-Bdynamic"})) is_static = word == "-Wl,-Bstatic";
    command.drops_symbols |= drops_symbols(word);
    if (word.starts_with("-o")) {
      command.output = word.substr(2);
    } else if (i > 0 && word.starts_with("-x")) {
      language = word.substr(2);
    } else if (word == "-Wl,-z" && i + 1 < plain.size() && plain[i + 1] == "-Wl,defs") {
      command.words.push_back({"-Wl,-z,defs", Role::check});
      ++i;
    } else if (auto const count = words_to_drop(word); count > 0) {
      i += count - 1;
    } else {
      bool const is_value =
          i == 0 || is_one_of(plain[i - 1], {"-include", "-Wl,-soname", "-Wl,--soname", "-Wl,-h",
                                             "-Wl,--exclude-libs"});
      auto const file = is_value                   ? Path()
                        : word.starts_with("-l")   ? find_library(word.substr(2), plain, is_static)
                        : word.starts_with("-Wl,") ? Path(word.substr(4))
                                                   : Path(word);
      bool const is_source = language != "none" && file == word && is_file(file);
      command.words.push_back({word, is_source ? Role::source : role_of(file), file, language});
    }
  }
  return command;
}

}  // namespace benchdock::host
