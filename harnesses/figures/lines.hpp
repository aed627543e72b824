// Cuts a program's output into lines of plain text, and holds only one of them at a time.
#pragma once

#include <functional>
#include <istream>
#include <string>

namespace figures {

/// A longer line is passed over.
inline constexpr std::size_t max_line_bytes = std::size_t{64} << 20U;

/// A line ends at \n or \r. It has no colour codes, is valid UTF-8, and is not empty.
void for_each_line(std::istream& stream, std::function<void(std::string_view)> const& take);

/// Returns the line, or a short piece of it around `offset`, for a message.
std::string excerpt(std::string_view line, std::size_t offset = 0);

}  // namespace figures
