// Decides where a section of code or data lies in each layout.
//
// The place depends only on the section's name and the layout's number. So a function that two
// builds share has the same offset in its 64-byte line in both, whatever else was edited, and that
// part of its luck cancels within each round.
#pragma once

#include <cstdint>
#include <string_view>

namespace benchdock::host {

/// The linker aligns the section, and its contents start `padding` bytes later.
struct Placement {
  std::uint64_t alignment = 1;
  std::uint64_t padding = 0;
};

/// The contents keep the `alignment` that they ask for. If `is_anchor` is true, the name also fixes
/// the offset within a page, as it does for one section in 32 anyway.
Placement place_section(std::string_view name, std::uint64_t alignment, std::size_t layout,
                        bool is_anchor);

}  // namespace benchdock::host
