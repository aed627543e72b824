// Wrappers on the PATH reach every build system, even a Makefile that names gcc outright, and they
// can put flags last, which CXXFLAGS cannot.
#include "builds/making/toolchain.hpp"

#include <algorithm>

#include "builds/side_files.hpp"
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

/// A wrapper creates this file when it runs.
constexpr char const* used_mark = ".used";

/// Returns the word of a command such as "ccache g++ -m64" that names the compiler itself.
template <class Words>
auto& compiler_word(Words& words) {
  return *std::find_if(words.rbegin(), words.rend() - 1,
                       [](std::string const& word) { return !word.starts_with('-'); });
}

/// Turns the name of a compiler into that of its partner for `language`: g++-13 gives gcc-13.
std::vector<std::string> for_language(std::vector<std::string> words, Language language) {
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

std::vector<std::string> choose_compiler(std::string const& chosen, Language language) {
  bool const is_c = language == Language::c;
  auto words = split_words(chosen.empty() ? variable_or_empty(is_c ? "CC" : "CXX") : chosen);
  if (words.empty()) words = {is_c ? "cc" : "c++"};
  if (!chosen.empty()) {
    if (!find_program(words[0])) throw InputError("there is no compiler " + in_quotes(words[0]));
    words = for_language(words, language);
  }
  words[0] = find_program(words[0]).value_or(words[0]);
  return words;
}

}  // namespace

Toolchain::Toolchain(CompilerChoice const& choice)
    : choice_(choice),
      c_(choose_compiler(choice.compiler, Language::c)),
      cpp_(choose_compiler(choice.compiler, Language::cpp)) {}

std::vector<std::string> Toolchain::flags(Language language) const {
  auto words = split_words(choice_.flags);
  std::erase_if(words, [&](std::string const& word) {
    bool const is_standard = word.starts_with("-std=") || word.starts_with("-stdlib=");
    return is_standard && (word.find("++") != std::string::npos) != (language == Language::cpp);
  });
  return words;
}

Digest Toolchain::identity() const {
  Digest digest;
  digest.add(choice_.compiler)
      .add(choice_.flags)
      .add(own_executable().string())
      .add(build_id_of(own_executable()));
  for (auto words : {c_, cpp_}) {
    words.emplace_back("--version");
    digest.add(shell_words(words));
    if (find_program(words[0])) digest.add(capture_output(words).out);
  }
  for (char const* const name :
       {"BENCHDOCK_PLUGIN_PATH", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "LDLIBS", "CPATH",
        "LIBRARY_PATH", "PKG_CONFIG_PATH", "CMAKE_GENERATOR", "CMAKE_PREFIX_PATH",
        "CMAKE_TOOLCHAIN_FILE", "CUDACXX", "CUDAFLAGS", "CUDAARCHS"}) {
    digest.add(variable_or_empty(name));
  }
  return digest;
}

std::string Toolchain::wrapper_script(Language language, std::vector<std::string> const& compiler,
                                      Path const& folder, std::size_t layouts,
                                      std::set<std::string> const& executables) const {
  std::string named = "-shared";
  for (auto const& name : executables) named += fmt::format("|{0}|*/{0}", shell_word(name));
  // The PATH is put back first, or a tool such as ccache would find this script again. -g1
  // gives profiles their lines and inlined functions. It changes no code, and a project's own -g
  // wins.
  return fmt::format(R"(#!/bin/sh
PATH={path}
: >{mark}
which=--only-benchmarks links=
for word; do
  case $word in
    -|-c|-E|-S|-M|-MM|-fsyntax-only) links=; break ;;
    {named}) which= links=yes ;;
    -o*|*.o|@*) links=yes ;;
  esac
done
[ -z "$links" ] ||
  exec {benchdock} link --layouts {layouts} $which -- {compiler} -g1 -Wl,--build-id,--enable-new-dtags "$@" -ffunction-sections {flags}
exec {compiler} -g1 "$@" -ffunction-sections {flags}
)",
                     fmt::arg("path", shell_word(variable_or_empty("PATH"))),
                     fmt::arg("mark", shell_word((folder / used_mark).string())),
                     fmt::arg("benchdock", shell_word(own_executable().string())),
                     fmt::arg("layouts", layouts), fmt::arg("named", named),
                     fmt::arg("compiler", shell_words(compiler)),
                     fmt::arg("flags", shell_words(flags(language))));
}

Environment Toolchain::write_wrappers(Path const& folder, std::size_t layouts,
                                      std::set<std::string> const& executables) const {
  create_directories(folder);
  auto const write = [&](std::string const& name, Language language,
                         std::vector<std::string> const& words) {
    write_file(folder / name, wrapper_script(language, words, folder, layouts, executables));
    permissions(folder / name, std::filesystem::perms::owner_all);
  };
  Environment variables;
  for (auto const language : {Language::c, Language::cpp}) {
    for (auto const& pair : compiler_pairs) {
      std::string const name(language == Language::c ? pair.c : pair.cpp);
      if (!choice_.compiler.empty()) {
        write(name, language, compiler(language));
      } else if (auto const found = find_program(name)) {
        write(name, language, {*found});
      }
    }
    auto const name = Path(compiler_word(compiler(language))).filename();
    write(name, language, compiler(language));
    variables[language == Language::c ? "CC" : "CXX"] = name;
  }
  auto const prefix = install_prefix();
  std::error_code error;  // An earlier build may have made the link.
  create_symlink(own_executable(), folder / "benchdock", error);
  prepend_to(variables, "PATH", folder);
  prepend_to(variables, "CMAKE_PREFIX_PATH", prefix);
  prepend_to(variables, "PKG_CONFIG_PATH", prefix / "lib/pkgconfig");
  append_to(variables, "CPATH", prefix / "include");
  return variables;
}

void Toolchain::require_wrappers_used(Path const& folder) const {
  if (choice_ == CompilerChoice{} || exists(folder / used_mark)) return;
  throw InputError(
      "the build names its compiler by a path of its own, so a side's `compiler` and `flags` have "
      "no effect; let it use CC and CXX");
}

}  // namespace benchdock::host
