// Links the layouts, several at once, and checks their balance.
#include "builds/layouts/link_layouts.hpp"

#include <fmt/format.h>

#include <atomic>
#include <boost/core/demangle.hpp>
#include <future>

#include "builds/layouts/balance.hpp"
#include "builds/layouts/relinker.hpp"
#include "support/machine.hpp"

namespace benchdock::host {
namespace {

/// The build tool may be running other jobs, and a link can take much memory.
constexpr std::size_t max_links_at_once = 4;

/// The rest is commonly start-up code and the system's static libraries.
constexpr double min_balanced_share = 0.75;

std::vector<Path> link_all(Relinker const& relinker, std::size_t first, std::size_t count) {
  std::vector<Path> files(count);
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> threads(std::min(usable_cpu_count(), max_links_at_once));
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (auto layout = next++; layout < count; layout = next++)
        files[layout] = relinker.link(first + layout);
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

}  // namespace

LinkedLayouts link_layouts(LinkCommand const& command, std::size_t first, std::size_t count,
                           bool keeps_as_linked) {
  Relinker const relinker(command);
  auto const layouts = link_all(relinker, first, count);
  return {pack_layouts(layouts, keeps_as_linked ? command.output : Path()),
          first == 0 ? warn_of_imbalance(command.output, layouts, relinker) : ""};
}

}  // namespace benchdock::host
