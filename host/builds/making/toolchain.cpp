// A compiler cache of the user's is looked through, since builds have their own.
#include "builds/making/toolchain.hpp"

#include <algorithm>

#include "builds/wrapper/compiler_command.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "support/words.hpp"

namespace benchdock::host {
namespace {

struct CompilerPair {
  std::string_view c;
  std::string_view cpp;
};

/// A name is matched against these in order, so one that is part of another comes after it.
constexpr CompilerPair compiler_pairs[] = {
    {"clang", "clang++"}, {"gcc", "g++"}, {"icx", "icpx"}, {"cc", "c++"}};

/// Returns the word of a command such as "distcc g++ -m64" that names the compiler itself.
template <class Words>
auto& compiler_word(Words& words) {
  return *std::find_if(words.rbegin(), words.rend() - 1,
                       [](std::string const& word) { return !word.starts_with('-'); });
}

/// Turns the name of a compiler into that of its partner for `language`: g++-13 gives gcc-13.
Words for_language(Words words, Language language) {
  auto& word = compiler_word(words);
  auto const file_name = word.rfind('/') + 1;
  for (auto const& pair : compiler_pairs) {
    for (auto const name : {pair.cpp, pair.c}) {
      if (auto const at = word.find(name, file_name); at != std::string::npos) {
        word.replace(at, name.size(), language == Language::c ? pair.c : pair.cpp);
        return words;
      }
    }
  }
  return words;
}

bool is_ccache(Path const& file) {
  std::error_code error;
  return is_one_of(canonical(file, error).filename().string(), {"ccache", "sccache"});
}

/// Finds a program as find_program does, but passes over a folder such as /usr/lib/ccache.
std::optional<Path> find_compiler(Path const& name) {
  auto found = find_program(name);
  for (auto const& folder : folders_in({}, "PATH")) {
    if (found && !is_ccache(*found)) return found;
    found = find_program(folder / name.filename());
  }
  return found;
}

Words choose_compiler(std::string const& chosen, Language language) {
  bool const is_c = language == Language::c;
  auto words = split_words(chosen.empty() ? variable_or_empty(is_c ? "CC" : "CXX") : chosen);
  if (!words.empty() && is_one_of(Path(words[0]).filename().string(), {"ccache", "sccache"}))
    words.erase(words.begin());
  if (words.empty()) words = {is_c ? "cc" : "c++"};
  if (!chosen.empty()) {
    if (!find_compiler(words[0])) throw InputError("there is no compiler " + in_quotes(words[0]));
    words = for_language(words, language);
  }
  words[0] = find_compiler(words[0]).value_or(words[0]);
  return words;
}

/// Returns the usual names of compilers, and those with a version, such as g++-13, that the PATH
/// has. A cross compiler's name starts otherwise, and is left out.
std::map<std::string, Language> compiler_names() {
  std::map<std::string, Language> plain;
  for (auto const& pair : compiler_pairs)
    plain.insert({{std::string(pair.c), Language::c}, {std::string(pair.cpp), Language::cpp}});
  auto names = plain;
  for (auto const& folder : folders_in({}, "PATH")) {
    std::error_code error;
    for (auto const& entry : std::filesystem::directory_iterator(folder, error)) {
      auto const name = entry.path().filename().string();
      if (auto const found = plain.find(name.substr(0, name.rfind('-')));
          found != plain.end() && is_compiler_name(name))
        names[name] = found->second;
    }
  }
  return names;
}

}  // namespace

Toolchain::Toolchain(CompilerChoice const& choice)
    : choice_(choice),
      c_(choose_compiler(choice.compiler, Language::c)),
      cpp_(choose_compiler(choice.compiler, Language::cpp)) {}

std::string Toolchain::wrapper_name(Language language) const {
  return Path(compiler_word(compiler(language))).filename();
}

Words Toolchain::flags(Language language) const {
  return flags_for_language(split_words(choice_.flags), language == Language::cpp);
}

WrapperSettings Toolchain::wrapper_settings() const {
  WrapperSettings settings{.replaces_compilers = !choice_.compiler.empty(),
                           .flags = split_words(choice_.flags)};
  auto const add = [&](std::string const& name, Words const& words, Language language) {
    set_named(settings.compilers, name, WrappedCompiler{words, language == Language::cpp});
  };
  for (auto const& [name, language] : compiler_names()) {
    if (settings.replaces_compilers) {
      add(name, compiler(language), language);
    } else if (auto const found = find_compiler(name)) {
      add(name, {*found}, language);
    }
  }
  for (auto const language : {Language::c, Language::cpp})
    add(wrapper_name(language), compiler(language), language);
  return settings;
}

}  // namespace benchdock::host
