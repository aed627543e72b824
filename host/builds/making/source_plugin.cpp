// The commands follow make's built-in rules, so CXXFLAGS, LDLIBS and the like have their usual
// effect.
#include "builds/making/source_plugin.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/plugin_file.hpp"
#include "support/loaders.hpp"
#include "support/text.hpp"
#include "support/words.hpp"

namespace benchdock::host {
namespace {

Words words_of(std::string const& variable) { return split_words(variable_or_empty(variable)); }

bool is_cuda(Path const& source) { return source.extension() == ".cu"; }

Language language_of(Path const& source) {
  return source.extension() == ".c" ? Language::c : Language::cpp;
}

Path find_nvcc() {
  for (auto const& name : {variable_or_empty("CUDACXX"), std::string("nvcc"),
                           std::string("/usr/local/cuda/bin/nvcc")}) {
    if (auto const found = find_program(name)) return *found;
  }
  throw InputError("a .cu file needs the CUDA toolkit; put nvcc on the PATH or name it in CUDACXX");
}

/// Takes the GPUs from CUDAARCHS, or else chooses them as benchdock_cuda.cmake does.
Words architecture_flags(Path const& nvcc) {
  auto chosen = split(variable_or_empty("CUDAARCHS"), ';');
  std::erase(chosen, "");
  if (chosen.empty()) {
    auto const known = split(capture_output({nvcc, "--list-gpu-arch"}).out, '\n');
    for (std::string const number : {"70", "75", "80", "90"}) {
      if (std::ranges::count(known, "compute_" + number) > 0 && (number != "75" || chosen.empty()))
        chosen.push_back(number + "-real");
    }
    if (!chosen.empty()) chosen.back().resize(2);
  }
  Words flags;
  for (auto const& item : chosen) {
    if (item == "native" || item.starts_with("all")) return {"-arch=" + item};
    auto const number = item.substr(0, item.find('-'));
    if (!item.ends_with("-virtual"))
      flags.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", number));
    if (!item.ends_with("-real"))
      flags.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", number));
  }
  return flags;
}

/// Returns the command that compiles the source, without -c or an output.
Words compile_command(Path const& source, BuildFolder const& folder, Toolchain const& toolchain) {
  auto const language = language_of(source);
  Words const common{"-O3", "-DNDEBUG", "-I" + (folder.tools() / "include").string(), source};
  if (is_cuda(source)) {
    return concatenate(
        {{find_nvcc(), "-std=c++17",
          "-Xcompiler=-fPIC,-ffunction-sections,-fdata-sections,-fvisibility=hidden"},
         architecture_flags(find_nvcc()),
         common,
         words_of("CUDAFLAGS"),
         toolchain.flags(language)});
  }
  bool const is_c = language == Language::c;
  Words code{"-fPIC", "-fvisibility=hidden"};
  // Revisions have paths of one length. Other sources would differ by where they lie.
  if (!is_inside(source, folder.path))
    code.push_back("-fmacro-prefix-map=" + source.parent_path().string() + "=.");
  return concatenate({{folder.tools() / "bin" / toolchain.wrapper_name(language)},
                      {is_c ? "-std=gnu17" : "-std=gnu++20"},
                      common,
                      code,
                      words_of("CPPFLAGS"),
                      words_of(is_c ? "CFLAGS" : "CXXFLAGS")});
}

Words libraries_for(Path const& source) {
  auto libraries = concatenate({words_of("LDFLAGS"), words_of("LDLIBS"), {"-pthread", "-lm"}});
  if (!is_cuda(source)) return libraries;
  auto const toolkit = canonical(find_nvcc()).parent_path().parent_path();
  return concatenate({libraries,
                      {"-L" + (toolkit / "lib64").string(), "-L" + (toolkit / "lib").string(),
                       "-lcudart_static", "-ldl", "-lrt"}});
}

}  // namespace

bool is_source_or_script(Path const& file) {
  return is_source_name(file) || loader_of(file) != nullptr;
}

bool is_plugin_source(Path const& file) {
  if (is_marked_script(file)) return true;
  return is_source_name(file) &&
         read_if_present(file).find("BENCHDOCK_PLUGIN") != std::string::npos;
}

void compile_plugin(Path const& source, Path const& plugin, BuildSite const& site,
                    Path const& start) {
  auto const& [folder, toolchain, layouts, variables, log] = site;
  create_directories(plugin.parent_path());
  auto const object = plugin.parent_path() / (source.filename() += ".o");
  log.run(concatenate({compile_command(source, folder, toolchain), {"-c", "-o", object}}), start);

  auto const language = language_of(source);
  auto const exports = install_prefix() / "lib/cmake/benchdock/exports.map";
  // The compiler's flags come again, as some, such as -fopenmp, also choose libraries.
  auto const flags = is_cuda(source)
                         ? Words{}
                         : concatenate({words_of(language == Language::c ? "CFLAGS" : "CXXFLAGS"),
                                        toolchain.flags(language)});
  log.run(concatenate({{own_executable(), "link", "--layouts", std::to_string(layouts), "--"},
                       toolchain.compiler(language),
                       {"-shared", "-O3", object, "-o", plugin, "-Wl,--build-id", "-Xlinker",
                        "--version-script=" + exports.string()},
                       flags,
                       libraries_for(source)}),
          start);
}

}  // namespace benchdock::host
