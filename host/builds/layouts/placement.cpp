// Address bits 4 and 5 are swept, and the bits above them are drawn at random for each layout.
#include "builds/layouts/placement.hpp"

#include <algorithm>
#include <array>
#include <benchdock/random.hpp>

#include "model/layouts.hpp"
#include "support/digest.hpp"

namespace benchdock::host {
namespace {

constexpr std::uint64_t step_bytes = 16;
constexpr std::uint64_t line_bytes = 64;
constexpr std::uint64_t page_bytes = 4096;

/// In this order, even two layouts are balanced over 32 bytes.
constexpr std::array<std::uint64_t, sweep_length> sweep_steps{0, 2, 1, 3};

/// An edit displaces the sections after it only as far as the next anchor. More anchors and longer
/// gaps vary the layouts more, but spread the code over more pages than the shipped build has.
constexpr std::uint64_t sections_for_each_anchor = 32;
constexpr std::uint64_t max_gap_lines = 3;

}  // namespace

Placement place_section(std::string_view name, std::uint64_t alignment, std::size_t layout,
                        bool is_anchor) {
  auto const draws_for = [&](std::string const& purpose) {
    return Random(Digest().add(name).add(purpose).value());
  };
  auto const step = (draws_for("first step")() + sweep_steps[layout % sweep_length]) % sweep_length;
  // Code that is aligned to less than a step, as with -Os, can also start within one.
  auto const within_step =
      draws_for("sweep " + std::to_string(layout / sweep_length))() % step_bytes;
  auto random = draws_for("layout " + std::to_string(layout));
  is_anchor = random() % sections_for_each_anchor == 0 || is_anchor;
  auto const lines = random() % (is_anchor ? page_bytes / line_bytes : max_gap_lines + 1);

  alignment = std::max<std::uint64_t>(alignment, 1);
  auto const padding = lines * line_bytes + step * step_bytes + within_step;
  return {std::max(alignment, is_anchor ? page_bytes : line_bytes), padding - padding % alignment};
}

}  // namespace benchdock::host
