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

using Arguments = std::vector<std::string>;

Arguments concatenate(std::initializer_list<Arguments> parts) {
  Arguments all;
  for (auto const& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Arguments words_of(std::string const& variable) { return split_words(variable_or_empty(variable)); }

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
Arguments architecture_flags(Path const& nvcc) {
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
  Arguments flags;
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
Arguments compile_command(Path const& source, Toolchain const& toolchain) {
  auto const language = language_of(source);
  Arguments const common{"-O3", "-DNDEBUG", "-I" + (install_prefix() / "include").string(), source};
  // Without the map, __FILE__ would make two sides differ by where their sources lie.
  Arguments const code{"-g1", "-fPIC", "-ffunction-sections", "-fvisibility=hidden",
                       "-fmacro-prefix-map=" + source.parent_path().string() + "=."};
  if (!is_cuda(source)) {
    bool const is_c = language == Language::c;
    return concatenate({toolchain.compiler(language),
                        {is_c ? "-std=gnu17" : "-std=gnu++20"},
                        common,
                        code,
                        words_of("CPPFLAGS"),
                        words_of(is_c ? "CFLAGS" : "CXXFLAGS"),
                        toolchain.flags(language)});
  }
  return concatenate(
      {{find_nvcc(), "-std=c++17", "-Xcompiler=-fPIC,-ffunction-sections,-fvisibility=hidden"},
       architecture_flags(find_nvcc()),
       common,
       words_of("CUDAFLAGS"),
       toolchain.flags(language)});
}

Arguments libraries_for(Path const& source) {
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

std::optional<std::string> source_key(Path const& source, Toolchain const& toolchain) {
  auto const command = concatenate({compile_command(source, toolchain), {"-E"}});
  if (!find_program(command[0])) return std::nullopt;
  auto const preprocessed = capture_output(command);
  if (!preprocessed.succeeded) return std::nullopt;
  auto digest = toolchain.identity().add(preprocessed.out);
  for (auto const& word : libraries_for(source)) {
    if (is_regular_file(Path(word))) digest.add(read_file(word));
  }
  return digest.hex();
}

void compile_plugin(Path const& source, Path const& plugin, Toolchain const& toolchain,
                    std::size_t layouts, BuildLog& log, Path const& folder) {
  auto const object = plugin.parent_path() / (source.filename() += ".o");
  log.run(concatenate({compile_command(source, toolchain), {"-c", "-o", object}}), folder);

  auto const language = language_of(source);
  auto const exports = install_prefix() / "lib/cmake/benchdock/exports.map";
  // The compiler's flags come again, as some, such as -fopenmp, also choose libraries.
  auto const flags = is_cuda(source)
                         ? Arguments{}
                         : concatenate({words_of(language == Language::c ? "CFLAGS" : "CXXFLAGS"),
                                        toolchain.flags(language)});
  log.run(concatenate({{own_executable(), "link", "--layouts", std::to_string(layouts), "--"},
                       toolchain.compiler(language),
                       {"-shared", "-O3", object, "-o", plugin, "-Wl,--build-id", "-Xlinker",
                        "--version-script=" + exports.string()},
                       flags,
                       libraries_for(source)}),
          folder);
  remove(object);
}

}  // namespace benchdock::host
