// The commands follow make's built-in rules, so CXXFLAGS, LDLIBS and the like have their usual
// effect.
#include "builds/making/source_plugin.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/plugin_file.hpp"
#include "support/loaders.hpp"
#include "support/suite.hpp"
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

Words flags_of_variables(Language language) {
  return words_of(language == Language::c ? "CFLAGS" : "CXXFLAGS");
}

/// Returns the flags that decide the code. The wrapper adds the side's own to those of C and C++.
Words code_flags(PluginSource const& source) {
  Words const optimised{"-O3", "-DNDEBUG"};
  if (is_cuda(source.file)) {
    return concatenate({{"-std=c++17"},
                        optimised,
                        architecture_flags(find_nvcc()),
                        words_of("CUDAFLAGS"),
                        source.flags});
  }
  auto const language = language_of(source.file);
  return concatenate({{language == Language::c ? "-std=gnu17" : "-std=gnu++20"},
                      optimised,
                      words_of("CPPFLAGS"),
                      flags_of_variables(language),
                      source.flags});
}

/// Returns the start of a command that compiles with the source's flags. `sdk` has the headers.
Words compiler_for(PluginSource const& source, BuildSite const& site, Path const& sdk) {
  auto const language = language_of(source.file);
  if (is_cuda(source.file)) {
    return concatenate(
        {{find_nvcc(), "-I" + sdk.string(),
          "-Xcompiler=-fPIC,-ffunction-sections,-fdata-sections,-fvisibility=hidden"},
         code_flags(source),
         site.toolchain.flags(language)});
  }
  return concatenate({{site.folder.tools() / "bin" / site.toolchain.wrapper_name(language),
                       "-I" + sdk.string(), "-fPIC", "-fvisibility=hidden"},
                      code_flags(source)});
}

/// Returns the words that link the source's own libraries. As in a build tree of CMake's, the
/// plugin finds a shared library again where the linker has found it.
Words own_libraries(PluginSource const& source) {
  Words words;
  auto const search = [&](Path const& folder) {
    words.insert(words.end(),
                 {"-Xlinker", "-rpath", "-Xlinker", resolve_path(folder, source.folder)});
  };
  for (auto const& library : source.libraries) {
    bool const is_shared = is_shared_object_name(library);
    if (is_shared || library.ends_with(".a") || library.ends_with(".o") ||
        library.find('/') != std::string::npos) {
      words.push_back(resolve_path(library, source.folder));
      if (is_shared) search(Path(library).parent_path());
    } else {
      words.push_back(library.starts_with('-') ? library : "-l" + library);
    }
  }
  auto const all = concatenate({source.flags, source.libraries});
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].starts_with("-L")) continue;
    auto const folder = all[i] == "-L" && i + 1 < all.size() ? all[i + 1] : all[i].substr(2);
    if (is_cuda(source.file)) words.push_back("-L" + folder);
    search(folder);
  }
  return words;
}

Words libraries_for(PluginSource const& source) {
  auto libraries = concatenate(
      {own_libraries(source), words_of("LDFLAGS"), words_of("LDLIBS"), {"-pthread", "-lm"}});
  if (!is_cuda(source.file)) return libraries;
  auto const toolkit = canonical(find_nvcc()).parent_path().parent_path();
  return concatenate({libraries,
                      {"-L" + (toolkit / "lib64").string(), "-L" + (toolkit / "lib").string(),
                       "-lcudart_static", "-ldl", "-lrt"}});
}

void link_plugin(PluginSource const& source, Path const& object, Path const& plugin,
                 BuildSite const& site) {
  auto const language = language_of(source.file);
  auto const exports = install_prefix() / "lib/cmake/benchdock/exports.map";
  // The compiler's flags come again, as some, such as -fopenmp, also choose libraries.
  auto const flags = is_cuda(source.file) ? Words{}
                                          : concatenate({flags_of_variables(language), source.flags,
                                                         site.toolchain.flags(language)});
  site.log.run(
      concatenate({{own_executable(), "link", "--layouts", std::to_string(site.layouts), "--"},
                   site.toolchain.compiler(language),
                   {"-shared", "-O3", object, "-o", plugin, "-Wl,--build-id", "-Xlinker",
                    "--version-script=" + exports.string()},
                   flags,
                   libraries_for(source)}),
      source.folder);
}

std::string definitions_of(Defines const& defines) {
  std::string text;
  for (auto const& [name, value] : defines) text += fmt::format("#define {} {}\n", name, value);
  return text;
}

/// Returns whether the macro may be meant for the standard library or the SDK.
bool is_for_headers(Defines::value_type const& define) {
  auto const& name = define.first;
  return name.starts_with('_') || name.starts_with("BENCHDOCK") || name == "NDEBUG";
}

/// Returns the text after the white space and the comments that it starts with.
std::string_view after_comments(std::string_view text) {
  while (true) {
    text = trim(text);
    std::string_view const end = text.starts_with("//") ? "\n" : text.starts_with("/*") ? "*/" : "";
    if (end.empty()) return text;
    auto const at = text.find(end, 2);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + end.size());
  }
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

void compile_plugin(PluginSource const& source, Path const& plugin, BuildSite const& site,
                    Path const& header) {
  auto const& file = source.file;
  create_directories(plugin.parent_path());
  auto const object = plugin.parent_path() / (file.filename() += ".o");
  auto command = compiler_for(source, site, site.folder.tools() / "include");
  // Revisions have paths of one length. Other sources would differ by where they lie.
  if (!is_cuda(file) && !is_inside(file, site.folder.path))
    command.push_back("-fmacro-prefix-map=" + file.parent_path().string() + "=.");
  if (!header.empty()) command.insert(command.end(), {"-include", header});
  // These come after the SDK where they can, so that a name such as T or N is free to use.
  if (!source.defines.empty() || !source.configuration.empty()) {
    auto const defines = plugin.parent_path() / (file.filename() += ".defines.h");
    write_file(defines, definitions_of(source.defines) + definitions_of(source.configuration));
    command.insert(command.end(), {"-include", defines});
  }
  site.log.run(concatenate({command, {"-c", file, "-o", object}}), source.folder);
  link_plugin(source, object, plugin, site);
  auto flags = concatenate({code_flags(source), site.toolchain.flags(language_of(file))});
  for (auto const& [name, value] : source.defines)
    flags.push_back(fmt::format("-D{}={}", name, value));
  write_suite_index(plugin, file, flags, source.configuration);
}

/// A macro, a pragma or one of the project's own headers may be meant to affect the standard
/// headers, so only a source that has none of those before the SDK will do.
std::optional<std::string> header_to_precompile(PluginSource const& source) {
  if (is_cuda(source.file) || language_of(source.file) != Language::cpp ||
      std::ranges::any_of(source.defines, is_for_headers) ||
      std::ranges::any_of(source.configuration, is_for_headers))
    return std::nullopt;
  constexpr std::string_view directive = "#include <";
  auto const text = read_file(source.file);
  for (auto rest = after_comments(text); rest.starts_with(directive);) {
    rest.remove_prefix(directive.size());
    auto const name = rest.substr(0, rest.find('>'));
    if (is_one_of(name, {"benchdock/plugin.hpp", "benchdock/cases.hpp"})) return std::string(name);
    rest = after_comments(rest.substr(std::min(name.size() + 1, rest.size())));
  }
  return std::nullopt;
}

Path precompiled_header_in(BuildFolder const& folder) { return folder.build() / "sdk.hpp"; }

void precompile_header(std::string const& header, PluginSource const& source,
                       BuildSite const& site) {
  auto const file = precompiled_header_in(site.folder);
  write_file(file, "#include <" + header + ">\n");
  // The SDK's own path keeps this folder out of the plugins' debug information.
  site.log.run(concatenate({compiler_for(source, site, install_prefix() / "include"),
                            {"-c", "-x", "c++-header", file, "-o", file.string() + ".gch"}}),
               source.folder);
}

}  // namespace benchdock::host
