// Links the layouts, several at once, checks their balance, and stores them.
#include "builds/layouts/add_layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <boost/core/demangle.hpp>
#include <future>

#include "builds/layouts/balance.hpp"
#include "builds/layouts/bundle.hpp"
#include "builds/layouts/relinker.hpp"
#include "support/error.hpp"
#include "support/machine.hpp"

namespace benchdock::host {
namespace {

/// The build tool may be running other jobs, and a link can take much memory.
constexpr std::size_t max_links_at_once = 4;

/// The rest is commonly start-up code and the system's static libraries.
constexpr double min_balanced_share = 0.75;

std::vector<Path> link_all(Relinker const& relinker, std::size_t count) {
  std::vector<Path> files(count);
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> threads(std::min(usable_cpu_count(), max_links_at_once));
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (auto layout = next++; layout < count; layout = next++)
        files[layout] = relinker.link(layout);
    });
  }
  for (auto& thread : threads) thread.get();
  return files;
}

std::string warn_of_imbalance(Path const& output, std::vector<Path> const& layouts,
                              Relinker const& relinker) {
  std::vector<std::vector<FunctionSymbol>> functions;
  functions.reserve(layouts.size());
  for (auto const& layout : layouts) functions.push_back(ElfFile(layout).functions());
  auto const balance = check_balance(functions, relinker.aligned_functions());
  if (balance.share >= min_balanced_share) return {};
  return fmt::format(
      "only {:.0f}% of the code of {} takes every offset in its layouts, and {} does not; compile "
      "it "
      "with -ffunction-sections, so that an aligned function cannot hold the others in place",
      100 * balance.share, output.string(),
      boost::core::demangle(balance.example.c_str()).substr(0, 80));
}

void add_libraries(LinkCommand const& command, Bundle& bundle) {
  for (auto const& word : command.words) {
    // A file such as libc.so may be a linker script.
    if (word.role != LinkWord::Role::shared_library || read_start(word.file, SELFMAG) != ELFMAG)
      continue;
    for (auto& library : read_bundle(word.file)) {
      if (std::ranges::count(bundle, library.build_id, &FileLayouts::build_id) == 0)
        bundle.push_back(std::move(library));
    }
  }
}

}  // namespace

LayoutOutcome add_layouts(std::vector<std::string> const& words, std::size_t count,
                          std::function<bool(Path const&)> const& is_wanted) {
  auto const command = read_link_command(words);
  auto const& output = command.output;
  if (count < 2 || !command.links || read_start(output, SELFMAG) != ELFMAG) return {};
  try {
    ElfFile const elf(output);
    if (!elf.is_linked() || !is_wanted(output)) return {};
    bool const is_library = !elf.is_program() && !elf.is_plugin();
    Relinker const relinker(command);
    auto const layouts = link_all(relinker, count);
    Bundle bundle{pack_layouts(layouts, is_library ? output : Path())};
    bundle.front().name = elf.soname().empty() ? output.filename().string() : elf.soname();
    bundle.front().build_id = elf.build_id();
    add_libraries(command, bundle);
    (is_library ? write_bundle_beside : embed_bundle)(output, bundle);
    return {warn_of_imbalance(output, layouts, relinker)};
  } catch (std::exception const& error) {
    return {fmt::format("{} has only one code layout: {}", output.string(), error.what()), true};
  }
}

}  // namespace benchdock::host
