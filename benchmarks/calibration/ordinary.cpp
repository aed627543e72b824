// Each function sets one kind of work up, and returns what does some units of it.
#include "ordinary.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <numeric>
#include <queue>
#include <random>
#include <unordered_map>

namespace calibration {
namespace {

std::vector<std::string> numbers_as_text(std::size_t count) {
  std::vector<std::string> texts(count);
  for (std::size_t i = 0; i < count; ++i) texts[i] = std::to_string(scramble(i) / 1e3);
  return texts;
}

Units parsing() {
  return repeating([texts = numbers_as_text(4096)](std::uint64_t n) {
    return std::strtod(texts[n % texts.size()].c_str(), nullptr);
  });
}

Units formatting() {
  return repeating([](std::uint64_t n) {
    std::array<char, 64> text{};
    return std::snprintf(text.data(), text.size(), "%lu: %.3f", n % 1000, scramble(n) / 7.0);
  });
}

/// Looks text up in a hash table of about 3 MiB.
Units hashing() {
  auto const keys = numbers_as_text(1U << 15U);
  std::unordered_map<std::string, int> table;
  for (auto const& key : keys) table[key] = 1;
  return repeating(
      [keys, table](std::uint64_t n) { return table.at(keys[scramble(n) % keys.size()]); });
}

/// Searches a tree of about 1 MiB, which is near the size of a second-level cache.
Units searching() {
  std::map<std::uint64_t, int> tree;
  for (std::uint64_t i = 0; i < 20'000; ++i) tree[scramble(i)] = 1;
  return repeating(
      [tree](std::uint64_t n) { return tree.lower_bound(scramble(n * n)) == tree.end(); });
}

/// Sums one column of a 512 KiB matrix. Its long stride makes lines compete for cache sets.
Units striding() {
  constexpr std::size_t rows = 512;
  constexpr std::size_t columns = 256;
  return repeating([matrix = std::vector<std::uint32_t>(rows * columns, 1)](std::uint64_t n) {
    std::uint32_t sum = 0;
    for (std::size_t row = 0; row < rows; ++row) sum += matrix[row * columns + n * 17 % columns];
    return sum;
  });
}

/// Copies 16 KiB blocks between two buffers of 2 MiB.
Units copying() {
  constexpr std::size_t block = 16U << 10U;
  std::vector<char> const buffer(128 * block, 1);
  return repeating([from = buffer, to = buffer](std::uint64_t n) mutable {
    auto const at = n * block % from.size();
    std::memcpy(&to[at], &from[at], block);
    return to[at];
  });
}

/// Appends to a log that is sorted and emptied whenever it is full: a cost of the code's own that
/// comes about every 15 ms.
Units logging() {
  return repeating([log = std::vector<std::uint64_t>()](std::uint64_t n) mutable {
    std::array<char, 64> line{};
    log.push_back(scramble(n + std::snprintf(line.data(), line.size(), "%.9f", scramble(n) / 7.0)));
    if (log.size() == 60'000) {
      std::ranges::sort(log);
      log.clear();
    }
    return log.size();
  });
}

Units writing() {
  return repeating([sink = ::open("/dev/null", O_WRONLY)](std::uint64_t n) {
    return ::write(sink, &n, sizeof n);
  });
}

Units queueing() {
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> queue;
  for (std::uint64_t i = 0; i < 10'000; ++i) queue.push(scramble(i));
  return repeating([queue](std::uint64_t n) mutable {
    auto const first = queue.top();
    queue.pop();
    queue.push(first + scramble(n));
    return first;
  });
}

Units scanning() {
  std::string text;
  for (auto const& number : numbers_as_text(8192)) (text += number) += ' ';
  return repeating([text](std::uint64_t n) {
    auto const start = text.begin() + static_cast<std::ptrdiff_t>(n * 256 % (text.size() - 256));
    return std::count(start, start + 256, '7');
  });
}

constexpr Kind ordinary_table[] = {
    {"parsing", parsing, 100, 1},    {"formatting", formatting, 20, 1},
    {"hashing", hashing, 500, 1},    {"searching", searching, 200, 1},
    {"striding", striding, 100, 1},  {"copying", copying, 100, 1},
    {"logging", logging, 50, 1},     {"writing", writing, 10, 1},
    {"queueing", queueing, 1000, 1}, {"scanning", scanning, 50, 1}};

}  // namespace

std::span<Kind const> ordinary_kinds() { return ordinary_table; }

}  // namespace calibration
