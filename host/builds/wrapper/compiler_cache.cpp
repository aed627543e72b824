// ccache's own way to share objects between folders, base_dir, makes __FILE__ a relative path that
// leads nowhere when the code runs. So every build is compiled through one stand-in for its folder,
// and the object then gets the folder's real path.
#include "builds/wrapper/compiler_cache.hpp"

#include <unistd.h>

#include <array>

#include "builds/binaries.hpp"
#include "builds/wrapper/relocation.hpp"
#include "support/digest.hpp"

namespace benchdock::host {
namespace {

/// A script or a wrapper such as mpicc may do anything with its arguments.
bool is_plain_compiler(Words const& words) {
  std::error_code error;
  auto const file = canonical(Path(words.at(0)), error);
  return is_compiler_name(file) && is_compiled(file) && words.at(1).starts_with('-');
}

/// Returns whether the word names an output, or a rule for the build tool, which must keep its
/// path.
bool is_about_output(Words const& words, std::size_t index) {
  return std::ranges::any_of(std::array{"-o", "-MF", "-MT", "-MQ"}, [&](char const* option) {
    return words[index - 1] == option || words[index].starts_with(option);
  });
}

/// An object for link-time optimisation is compressed, and cannot be relocated. So its source must
/// not make a string of the stand-in.
bool may_hold_paths(Words const& words, Environment const& variables) {
  Words preprocess{words[0], "-E", "-P"};
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (!is_about_output(words, i) && !words[i].starts_with("-M")) preprocess.push_back(words[i]);
  }
  auto const done = capture_with({.words = preprocess, .variables = variables});
  return !done.succeeded ||
         std::ranges::any_of(std::array<std::string_view, 3>{stand_in_key, "__builtin_FILE",
                                                             "__builtin_source_location"},
                             [&](auto text) { return done.out.find(text) != std::string::npos; });
}

/// Looks for .incbin or .include on a line that has a quote, as inline assembly does. The lines
/// that start with # only name files.
bool has_assembler_input(std::string_view text) {
  for (auto at = text.find(".inc"); at != std::string_view::npos; at = text.find(".inc", at + 1)) {
    auto const rest = text.substr(at, text.find('\n', at) - at);
    if (!rest.starts_with(".incbin") && !rest.starts_with(".include")) continue;
    auto const start = text.rfind('\n', at) + 1;
    if (text[start] != '#' && text.find('"', start) < at + rest.size()) return true;
  }
  return false;
}

/// Leaves out gcc's second line, if that names the current folder, as in `# 1 "/build//"`.
std::string digest_of_source(std::string_view text) {
  auto const second = text.find('\n') + 1;
  auto const line = text.substr(second, text.find('\n', second) - second);
  bool const names_folder = line.starts_with("# ") && line.ends_with("//\"");
  return Digest()
      .add(text.substr(0, second))
      .add(text.substr(second + (names_folder ? line.size() : 0)))
      .hex();
}

}  // namespace

Named<std::string> ccache_variables(Path const& cache, std::int64_t max_bytes,
                                    std::string const& scope) {
  return {{"CCACHE_DIR", cache},
          {"CCACHE_CONFIGPATH", "/dev/null"},
          {"CCACHE_MAXSIZE", std::to_string(std::max<std::int64_t>(max_bytes / 1024, 1)) + "Ki"},
          {"CCACHE_NAMESPACE", scope},
          // The direct mode misses a new header that comes earlier on the include path.
          {"CCACHE_NODIRECT", "1"},
          {"CCACHE_NOHASHDIR", "1"},
          {"CCACHE_PREFIX_CPP", screen_script}};
}

CommandOutput compile_through_cache(WrapperSettings const& settings, Words words,
                                    CompilerCommand const& command) {
  if (settings.ccache.empty() || !command.is_cacheable || !is_plain_compiler(words)) return {};
  BuildFolder const folder{settings.folder};
  for (std::size_t i = 1; i < words.size(); ++i) {
    // The compiler still runs in the real folder, so debug information needs the maps for both.
    if (!is_about_output(words, i) && !words[i].starts_with("-fdebug-prefix-map="))
      words[i] = through_stand_in(words[i], folder);
  }
  Environment variables(settings.ccache_variables.begin(), settings.ccache_variables.end());
  variables["CCACHE_PATH"] = folder.tools() / "bin";
  if (auto const scratch = variable_or_empty("TMPDIR"); !scratch.empty())
    variables["CCACHE_TEMPDIR"] = scratch;
  for (char const* const name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    if (auto const path = variable_or_empty(name); !path.empty())
      variables[name] = through_stand_in(path, folder);
  }
  if (command.uses_lto && may_hold_paths(words, variables)) return {};

  words.insert(words.begin(), settings.ccache);
  auto done = capture_with({.words = words, .variables = variables, .hidden_prefix = "CCACHE_"});
  done.succeeded = done.succeeded && (command.uses_lto || relocate_object(command.output, folder));
  done.errors = through_own_folder(done.errors, folder);
  return done;
}

int screen_preprocessor(Words const& words) {
  auto const done = capture_output(words);
  write_all(STDERR_FILENO, done.errors);
  if (!done.succeeded) return EXIT_FAILURE;
  auto const output = read_compiler_command({words.begin() + 1, words.end()}).output;
  auto const text = output.empty() ? done.out : read_file(output);
  if (has_assembler_input(text)) return EXIT_FAILURE;
  write_file(output.empty() ? "/dev/stdout" : output, digest_of_source(text) + "\n");
  return EXIT_SUCCESS;
}

}  // namespace benchdock::host
