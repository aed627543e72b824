// A word is left out only if all of its effect shows in the objects or in the list of libraries.
#include "builds/fingerprints/link_setting.hpp"

#include "builds/command_words.hpp"
#include "builds/fingerprints/fingerprints.hpp"
#include "builds/object.hpp"
#include "support/digest.hpp"
#include "support/elf.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

bool takes_a_folder(std::string_view word) {
  return is_one_of(word,
                   {"-I", "-isystem", "-iquote", "-Wl,-rpath", "-Wl,--rpath", "-Wl,-rpath-link"});
}

bool is_without_effect(std::string_view word) {
  return takes_a_folder(word) ||
         starts_with_any(
             word, {"-L", "-I", "-D", "-U", "-g", "-Wl,-rpath", "-Wl,--rpath=", "-Wl,--build-id",
                    "-fdebug-prefix-map", "-ffile-prefix-map", "-fmacro-prefix-map"}) ||
         (word.starts_with("-W") && !starts_with_any(word, {"-Wl,", "-Wa,"}));
}

class SettingReader {
 public:
  explicit SettingReader(LinkCommand const& command) : command_(command) {}

  std::optional<LinkSetting> read() {
    auto const& words = command_.words;
    digest_.add(Path(words.at(0).text).filename().string());
    for (std::size_t i = 1; i < words.size(); ++i) {
      if (!takes_a_folder(words[i - 1].text) && !add_word(words[i], words[i - 1].text))
        return std::nullopt;
    }
    for (char const* const name : {"stdc++", "c", "m"}) {
      if (is_partly_static_) add_system_library(name);
    }
    // Each object has left the name and the version of its compiler in this section.
    auto const comments = split(ElfFile(command_.output).section(".comment").value_or(""), '\0');
    for (auto const& comment : std::set(comments.begin(), comments.end())) digest_.add(comment);
    setting_.digest = digest_.value();
    return std::move(setting_);
  }

 private:
  /// Returns false if the word may hide further inputs.
  bool add_word(LinkWord const& word, std::string const& previous) {
    auto const& text = word.text;
    if (starts_with_any(text, {"-Wl,@", "-Wl,-l", "-Wl,-L", "-Wl,--library", "-Wl,--just-symbols",
                               "-Wl,--retain-symbols-file"}))
      return false;
    if (word.has_objects() || word.role == LinkWord::Role::source || is_without_effect(text))
      return true;
    if (word.role == LinkWord::Role::shared_library)
      return is_of_system(word.file) || read_start(word.file, SELFMAG) == ELFMAG;
    if (text.starts_with("-l") && word.file.empty()) {
      add_system_library(text.substr(2));
      return true;
    }
    auto const start = text.starts_with("-T") ? 2 : text.find_last_of("=,") + 1;
    auto const file = is_file(word.file) ? word.file : Path(text.substr(start));
    if (!is_file(file)) {
      digest_.add(without_build_folders(text));
      return true;
    }
    digest_.add(text.substr(0, start));
    if (add_foreign_objects(file)) return true;
    // What is left is a script for the linker, or a source in a language that is not known here.
    auto const contents = read_file(file);
    digest_.add(without_build_folders(contents));
    return (start > 0 || is_one_of(previous, {"-T", "-include", "-imacros", "-Xlinker"})) &&
           contents.find("INPUT") == std::string::npos &&
           contents.find("GROUP") == std::string::npos;
  }

  /// Returns whether the file holds any objects.
  bool add_foreign_objects(Path const& file) {
    bool has_any = false;
    for (auto const& object : Object::all_in(file)) {
      has_any |= !object.sections.empty();
      for (auto const& section : object.sections) {
        if (!section.name.starts_with(".debug")) digest_.add(section.bytes());
      }
      for (auto const& symbol : object.symbols()) {
        if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL)
          setting_.foreign_names.insert(object.name_of(symbol));
      }
    }
    return has_any;
  }

  void add_system_library(std::string const& name) {
    for (auto const& folder : system_folders()) {
      auto const archive = folder / (name.starts_with(':') ? name.substr(1) : "lib" + name + ".a");
      if (!is_partly_static_ && is_file(folder / ("lib" + name + ".so"))) return;
      if (is_file(archive) && add_foreign_objects(archive)) return;
    }
  }

  std::vector<Path> const& system_folders() {
    if (!system_folders_.empty()) return system_folders_;
    auto const answer = output_of(concatenate({command_.texts(), {"-print-search-dirs"}}));
    auto const list = answer.substr(answer.find('=', answer.rfind("libraries:")) + 1);
    for (auto const& folder : split(first_line(list) + ":/usr/local/lib", ':'))
      system_folders_.emplace_back(folder);
    return system_folders_;
  }

  LinkCommand const& command_;
  bool is_partly_static_ = std::ranges::any_of(command_.words, [](LinkWord const& word) {
    return starts_with_any(word.text, {"-static", "-Wl,-Bstatic", "-Wl,-static"});
  });
  std::vector<Path> system_folders_;
  Digest digest_;
  LinkSetting setting_;
};

}  // namespace

std::optional<LinkSetting> read_link_setting(LinkCommand const& command) {
  return SettingReader(command).read();
}

}  // namespace benchdock::host
