// Tells the sanitizers apart by the symbols that their code imports.
#include "engine/sanitizers.hpp"

#include <fmt/format.h>

#include "support/elf.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

struct Sanitizer {
  char const* flag;           // as in -fsanitize=FLAG
  char const* stem;           // as in libSTEM.so and __STEM_init
  char const* clang_runtime;  // as in libclang_rt.NAME-x86_64.so
};

/// The runtimes of the others include UBSan's, so it comes last.
constexpr Sanitizer sanitizers[] = {{"address", "asan", "asan"},
                                    {"hwaddress", "hwasan", "hwasan"},
                                    {"thread", "tsan", "tsan"},
                                    {"leak", "lsan", "asan"},
                                    {"undefined", "ubsan", "ubsan_standalone"}};

#ifdef __aarch64__
constexpr char const* clang_architecture = "aarch64";
#else
constexpr char const* clang_architecture = "x86_64";
#endif

struct SanitizerUse {
  Sanitizer const* sanitizer = nullptr;
  std::string gcc_runtime;  // empty if the file links none, as with clang
};

/// Finds the sanitizer that a file uses. `names` chooses the symbols that are searched.
SanitizerUse sanitizer_in(Path const& path, std::set<std::string> (ElfFile::*names)()
                                                const = &ElfFile::imported_symbols) {
  try {
    ElfFile const elf(path);
    auto const symbols = (elf.*names)();
    auto const libraries = elf.needed_libraries();
    for (auto const& sanitizer : sanitizers) {
      for (auto const& library : libraries) {
        if (library.starts_with(fmt::format("lib{}.so", sanitizer.stem)))
          return {&sanitizer, library};
      }
      auto const prefix = fmt::format("__{}_", sanitizer.stem);
      auto const next = symbols.lower_bound(prefix);
      if (next != symbols.end() && next->starts_with(prefix)) return {&sanitizer};
    }
    return {};
  } catch (InputError const&) {
    return {};
  }
}

}  // namespace

std::optional<std::string> sanitizer_warning(PluginRecord const& plugin) {
  std::vector<std::string> paths{plugin.path};
  for (auto const& library : plugin.libraries) paths.push_back(library.path);
  for (auto const& path : paths) {
    auto const* const sanitizer = sanitizer_in(path).sanitizer;
    if (sanitizer == nullptr) continue;
    if (sanitizer_in("/proc/self/exe", &ElfFile::defined_symbols).sanitizer != nullptr) break;
    return fmt::format(
        "{} was built with -fsanitize={}, so its times say little; build it without sanitizers to "
        "measure it",
        path, sanitizer->flag);
  }
  return std::nullopt;
}

std::optional<std::string> sanitizer_advice(Path const& plugin, std::string const& evidence) {
  auto const shows = [&](std::string const& text) {
    return evidence.find(text) != std::string::npos;
  };
  for (auto const& sanitizer : sanitizers) {
    std::string const stem = sanitizer.stem;
    bool const lacks_symbol = shows("undefined symbol: __" + stem + "_");
    bool const is_late =
        (stem == "asan" && shows("ASan runtime does not come first")) ||
        (shows("static TLS") && (shows("lib" + stem + ".so") || shows("libclang_rt." + stem)));
    if (!lacks_symbol && !is_late && !shows("missing: libclang_rt." + stem)) continue;
    // If the plugin itself is not sanitized, one of its libraries is.
    auto const use = sanitizer_in(plugin);
    auto const& needed = use.sanitizer != nullptr ? *use.sanitizer : sanitizer;
    auto runtime = use.gcc_runtime;
    if (runtime.empty() && (use.sanitizer != nullptr || lacks_symbol || shows("libclang_rt"))) {
      runtime = fmt::format(
          "$(clang++ -print-file-name=libclang_rt.{}-{}.so), naming the clang++ that built it",
          needed.clang_runtime, clang_architecture);
    } else if (runtime.empty()) {
      runtime = "$(g++ -print-file-name=lib" + stem + ".so)";
    }
    return fmt::format(
        "it was built with -fsanitize={}, whose runtime must be loaded first; add --env "
        "LD_PRELOAD={}",
        needed.flag, runtime);
  }
  return std::nullopt;
}

}  // namespace benchdock::host
