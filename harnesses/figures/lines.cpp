// Most lines are ASCII without any code, and need no cleaning.
#include "lines.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace figures {
namespace {

constexpr char escape = '\x1B';

std::string plain_text(std::string_view bytes) {
  // These are ECMA-48's control sequences, its operating system commands, and its short escapes.
  static RE2 const code(R"(\x1B(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1B]*\x07?|[ -/]*[0-~]))");
  using nlohmann::json;
  std::string text = json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace));
  RE2::GlobalReplace(&text, code, "");
  return text;
}

bool is_plain(std::string_view bytes) {
  return std::ranges::none_of(bytes, [](unsigned char c) { return c == escape || c >= 0x80; });
}

}  // namespace

void for_each_line(std::istream& stream, std::function<void(std::string_view)> const& take) {
  std::string line;
  bool is_too_long = false;
  auto const end_line = [&] {
    if (!std::exchange(is_too_long, false) && !line.empty())
      is_plain(line) ? take(line) : take(plain_text(line));
    line.clear();
  };
  std::string block(std::size_t{1} << 16U, '\0');
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0) {
    auto const end = block.begin() + stream.gcount();
    for (auto next = block.begin(); next != end;) {
      auto const stop = std::find_if(next, end, [](char c) { return c == '\n' || c == '\r'; });
      is_too_long = is_too_long || line.size() + (stop - next) > max_line_bytes;
      if (!is_too_long) line.append(next, stop);
      if (stop == end) break;
      end_line();
      next = stop + 1;
    }
  }
  end_line();
}

std::string excerpt(std::string_view line, std::size_t offset) {
  constexpr std::size_t length = 200;
  auto const from = offset - std::min(offset, length / 2);
  return (from > 0 ? "..." : "") + std::string(line.substr(from, length)) +
         (from + length < line.size() ? "..." : "");
}

}  // namespace figures
