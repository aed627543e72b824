// Whatever is added here is only tried. If the command then fails, it runs again as the build gave
// it, with the side's flags alone. So a valid command stays valid, and an error is the build's own.
#include "builds/wrapper/wrapper.hpp"

#include <unistd.h>

#include "builds/build_folder.hpp"
#include "builds/layouts/add_layouts.hpp"
#include "builds/layouts/deferred_link.hpp"
#include "builds/wrapper/compiler_cache.hpp"
#include "builds/wrapper/compiler_command.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Path used_mark(Path const& folder) { return BuildFolder{folder}.tools() / "used"; }

/// Takes the wrappers off the PATH, or a compiler that is itself a script would find them again.
void leave_wrappers(BuildFolder const& folder) {
  auto path = split(variable_or_empty("PATH"), ':');
  std::erase(path, (folder.tools() / "bin").string());
  ::setenv("PATH", join(path, ":").c_str(), 1);
  ::setenv(wrapped_variable, "1", 1);
  // A deferred link comes after the build, whose files must then stay as they are.
  if (!exists(used_mark(folder.path))) write_file(used_mark(folder.path), "");
}

/// Returns the name of the compiler's own file: cc may be gcc or clang.
std::string real_name_of(WrappedCompiler const& compiler) {
  std::error_code error;
  return canonical(Path(compiler.words.front()), error).filename();
}

/// -g1 gives profiles their lines and inlined functions. It changes no code, and a project's own -g
/// wins. The maps keep the build's folder out of debug information, so that equal code gives equal
/// files.
Words first_flags(WrapperSettings const& settings, WrappedCompiler const& compiler) {
  BuildFolder const own{settings.folder};
  Words flags{"-g1"};
  // gcc would ask for each part of each header's path, and stop for the tracer each time.
  if (auto const name = real_name_of(compiler);
      name.find("gcc") != std::string::npos ||
      (name.find("g++") != std::string::npos && !name.starts_with("clang")))
    flags.emplace_back("-fno-canonical-system-headers");
  auto const map = [&](Path const& from, Path const& to) {
    if (!to.empty()) flags.push_back("-fdebug-prefix-map=" + from.string() + "=" + to.string());
  };
  for (auto const& folder : {own, BuildFolder{own.stand_in()}}) {
    map(folder.source(), settings.repository);
    map(folder.build(), "/benchdock-build");
    map(folder.tools(), install_prefix());
  }
  map(own.source().lexically_relative(own.build()), settings.repository);
  return flags;
}

/// Returns the side's own flags, which come last in a command so that they win.
Words side_flags(WrapperSettings const& settings, WrappedCompiler const& compiler,
                 CompilerCommand const& command) {
  if (!command.has_inputs || settings.flags.empty()) return {};
  auto flags = flags_for_language(settings.flags,
                                  command.has_cpp || (compiler.is_for_cpp && !command.names_c));
  // Flags for the linker would turn the making of a precompiled header into a link.
  if (command.stage == Stage::compile)
    std::erase_if(
        flags, [](auto const& flag) { return flag.starts_with("-Wl,") || flag.starts_with("-l"); });
  // Under -Werror, clang refuses a flag that is meant for another stage. gcc never does.
  if (is_one_of(split(real_name_of(compiler), '-').at(0), {"clang", "clang++", "icx", "icpx"}))
    flags.emplace_back("-Qunused-arguments");
  return flags;
}

Words with_layouts(Words const& link, WrapperSettings const& settings, Path const& output) {
  if (!variable_or_empty(linking_variable).empty()) return link;
  Words start{own_executable(), "link", "--layouts", std::to_string(settings.layouts)};
  if (std::ranges::count(settings.executables, output.filename().string()) == 0)
    start.emplace_back("--only-benchmarks");
  return concatenate({start, {"--"}, link});
}

int pass_on(CommandOutput const& done) {
  if (!done.out.empty()) write_all(STDOUT_FILENO, done.out + "\n");
  if (!done.errors.empty()) write_all(STDERR_FILENO, done.errors + "\n");
  return done.succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_compiler(WrapperSettings const& settings, WrappedCompiler const& compiler,
                 Words const& arguments) {
  auto const expanded = expand_response_files(arguments);
  auto const command = read_compiler_command(expanded);
  auto const flags = side_flags(settings, compiler, command);
  Words const sections{"-ffunction-sections", "-fdata-sections"};
  if (command.stage == Stage::other || (command.stage == Stage::compile && !command.has_code))
    become_program(
        concatenate({compiler.words, arguments, command.has_code ? sections : Words{}, flags}));

  // With link-time optimisation, a link generates code too.
  auto const extended = [&](Words const& given) {
    return concatenate({compiler.words, first_flags(settings, compiler), given, sections, flags});
  };
  auto done = compile_through_cache(
      settings, extended(expanded),
      read_compiler_command(
          concatenate({{compiler.words.begin() + 1, compiler.words.end()}, expanded, flags})));
  if (!done.succeeded) {
    done = capture_output(command.stage == Stage::compile
                              ? extended(arguments)
                              : with_layouts(extended(concatenate({{"-Wl,--build-id"}, arguments})),
                                             settings, command.output));
  }
  if (done.succeeded) return pass_on(done);
  auto const plain = capture_output(concatenate({compiler.words, arguments, flags}));
  if (plain.succeeded && command.stage == Stage::link)
    report_lost_layouts(command.output.string() + " has only one code layout: " + done.errors);
  return pass_on(plain);
}

}  // namespace

int run_wrapped(WrapperSettings const& settings, Words const& command) {
  BuildFolder const folder{settings.folder};
  Path const program = command.at(0);
  bool const is_ours =
      !program.has_parent_path() || is_same_file(program.parent_path(), folder.tools() / "bin");
  auto const* const known =
      is_ours ? find_named(settings.compilers, program.filename().string()) : nullptr;
  // CMake has chosen its flags for the compiler at this path, so another cannot take its place.
  if (known == nullptr && (settings.replaces_compilers || !is_compiler_name(program)))
    become_program(command);
  leave_wrappers(folder);
  bool const is_for_cpp = program.filename().string().find("++") != std::string::npos;
  return run_compiler(settings, known != nullptr ? *known : WrappedCompiler{{program}, is_for_cpp},
                      {command.begin() + 1, command.end()});
}

bool was_wrapper_used(Path const& folder) { return exists(used_mark(folder)); }

Words flags_for_language(Words flags, bool is_cpp) {
  std::erase_if(flags, [&](std::string const& word) {
    bool const is_standard = word.starts_with("-std=") || word.starts_with("-stdlib=");
    return is_standard && (word.find("++") != std::string::npos) != is_cpp;
  });
  return flags;
}

}  // namespace benchdock::host
