// Wrappers on the PATH reach every build system, even a Makefile that names gcc outright, and they
// can put flags last, which CXXFLAGS cannot.
#include "builds/wrapper/tools.hpp"

#include "builds/build_folder.hpp"
#include "builds/internal_commands.hpp"
#include "builds/wrapper/compiler_cache.hpp"
#include "support/escape.hpp"
#include "support/json.hpp"

namespace benchdock::host {
namespace {

constexpr char const* launcher_script = "benchdock-compile";

void write_script(Path const& file, Words const& command) {
  write_file(file, "#!/bin/sh\nexec " + shell_words(command) + " \"$@\"\n");
  permissions(file, std::filesystem::perms::owner_all);
}

/// benchdock's own prefix may be /usr/local, and also hold an installed copy of the project. So a
/// build gets a prefix with the SDK alone.
void link_sdk(Path const& tools) {
  for (Path const part : {"include/benchdock", "lib/benchdock", "lib/cmake/benchdock",
                          "lib/pkgconfig/benchdock.pc"}) {
    create_directories((tools / part).parent_path());
    create_symlink(install_prefix() / part, tools / part);
  }
  create_symlink(own_executable(), tools / "bin/benchdock");
}

}  // namespace

Environment install_tools(WrapperSettings const& settings) {
  auto const tools = BuildFolder{settings.folder}.tools();
  create_directories(tools / "bin");
  link_sdk(tools);
  auto const settings_file = tools / "wrapper.json";
  write_file(settings_file, dump(encode(settings)));
  auto const wrapper = wrapper_command(settings_file);
  for (auto const& [name, compiler] : settings.compilers)
    write_script(tools / "bin" / name, concatenate({wrapper, {name}}));
  write_script(tools / "bin" / launcher_script, wrapper);
  write_script(tools / "bin" / screen_script, screen_command());

  // A ccache that the project itself puts before the wrappers would hide their work, and could give
  // stale objects.
  Environment variables{{"CCACHE_DISABLE", "1"}};
  // These reach a compiler that a CMake project names by its whole path.
  for (std::string const language : {"C", "CXX"}) {
    for (char const* const stage : {"_COMPILER_LAUNCHER", "_LINKER_LAUNCHER"})
      variables["CMAKE_" + language + stage] = launcher_script;
  }
  prepend_to(variables, "PATH", tools / "bin");
  prepend_to(variables, "CMAKE_PREFIX_PATH", tools);
  prepend_to(variables, "PKG_CONFIG_PATH", tools / "lib/pkgconfig");
  append_to(variables, "CPATH", tools / "include");
  return variables;
}

}  // namespace benchdock::host
