// An option that is not known here does no harm: a command that then fails is run again as it was.
#include "builds/wrapper/compiler_command.hpp"

#include "support/elf.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::string_view own_processor = own_machine == EM_X86_64 ? "x86_64" : "aarch64";

enum class InputKind { c, cpp, c_header, cpp_header, other };

InputKind kind_of_input(Path const& file, std::string const& language) {
  auto const name = language != "none" ? language : file.extension().string();
  if (is_one_of(name, {"c", ".c"})) return InputKind::c;
  if (is_one_of(name, {"c++", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP"}))
    return InputKind::cpp;
  if (is_one_of(name, {"c-header", ".h"})) return InputKind::c_header;
  if (is_one_of(name, {"c++-header", ".hh", ".hp", ".hpp", ".hxx", ".h++", ".H", ".HPP", ".tcc"}))
    return InputKind::cpp_header;
  return InputKind::other;
}

bool takes_next_word(std::string_view option) {
  return is_one_of(option, {"-o",         "-x",          "-D",        "-U",
                            "-I",         "-L",          "-l",        "-B",
                            "-T",         "-u",          "-z",        "-e",
                            "-MF",        "-MT",         "-MQ",       "-MJ",
                            "-include",   "-imacros",    "-isystem",  "-iquote",
                            "-idirafter", "-isysroot",   "--sysroot", "-include-pch",
                            "-Xlinker",   "-Xassembler", "-Xclang",   "-Xpreprocessor",
                            "-mllvm",     "-target",     "--param",   "-specs",
                            "-dumpbase",  "-dumpdir",    "-aux-info", "-wrapper"});
}

/// Returns whether the option makes the compiler read or write files that the preprocessed source
/// does not show. `value` is the next word if the option takes one, and otherwise empty.
bool uses_other_files(std::string const& option, std::string const& value) {
  if (option == "-include") return is_file(value + ".gch") || is_file(value + ".pch");
  if (is_one_of(option, {"-o", "-MF", "-MT", "-MQ", "-imacros", "-D"}) || option.starts_with("-D"))
    return false;
  for (std::string_view const start :
       {"-B", "--coverage", "-fauto-profile", "-fbranch-probabilities", "-fdump", "-fmodule",
        "-fopt-info", "-fplugin", "-fprofile", "-fsave", "-ftest-coverage", "-ftime-trace",
        "-gsplit-dwarf", "-save-temps", "-specs", "-v", "-Xclang"}) {
    if (option.starts_with(start)) return true;
  }
  auto const& last = value.empty() ? option : value;
  return is_file(last.substr(last.rfind('=') + 1));
}

}  // namespace

CompilerCommand read_compiler_command(Words const& arguments) {
  CompilerCommand command;
  std::vector<InputKind> inputs;
  Path last_input;
  std::string language = "none";
  bool only_compiles = false;
  bool is_other = false;
  bool is_self_contained = true;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    auto const& word = arguments[i];
    if (word == "-" || !word.starts_with('-')) {
      inputs.push_back(kind_of_input(last_input = word, language));
      command.names_c |= language == "c" || language == "c-header";
      is_other |= word == "-" || word.starts_with("/dev/");
      continue;
    }
    auto const value = takes_next_word(word) && i + 1 < arguments.size() ? arguments[++i] : "";
    if (word.starts_with("-o")) command.output = word.substr(2) + value;
    if (word.starts_with("-x")) language = word.substr(2) + value;
    if (word.starts_with("-flto") || word == "-fno-lto") command.uses_lto = word != "-fno-lto";
    only_compiles |= word == "-c";
    is_other |= is_one_of(word, {"-E", "-S", "-M", "-MM", "-fsyntax-only", "-###", "--version"});
    is_self_contained &= !uses_other_files(word, value);
  }

  auto const count = [&](InputKind kind) { return std::ranges::count(inputs, kind); };
  auto const headers = count(InputKind::c_header) + count(InputKind::cpp_header);
  command.has_inputs = !inputs.empty();
  command.has_code = count(InputKind::other) < std::ssize(inputs);
  command.has_cpp = count(InputKind::cpp) + count(InputKind::cpp_header) > 0;
  is_other |= inputs.empty() || command.output == "-" || is_stream(command.output);
  if (is_other) return command;
  command.stage = only_compiles || headers == std::ssize(inputs) ? Stage::compile : Stage::link;
  command.is_cacheable =
      only_compiles && inputs.size() == 1 && command.has_code && headers == 0 && is_self_contained;
  if (command.is_cacheable && command.output.empty())
    command.output = last_input.filename().replace_extension(".o");
  return command;
}

bool is_compiler_name(Path const& file) {
  auto parts = split(file.filename().string(), '-');
  if (parts.size() > 1 && parts.back().find_first_not_of("0123456789.") == std::string::npos)
    parts.pop_back();
  bool const is_native = parts.size() == 1 || (parts.size() > 1 && parts[0] == own_processor &&
                                               std::ranges::count(parts, "linux") > 0);
  return is_native &&
         is_one_of(parts.back(), {"cc", "c++", "gcc", "g++", "clang", "clang++", "icx", "icpx"});
}

}  // namespace benchdock::host
