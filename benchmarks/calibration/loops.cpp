// Each function sets one kind of work up, and returns what does some units of it.
#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <string>

#include "ordinary.hpp"

namespace calibration {
namespace {

template <class T>
std::vector<T> random_values(std::size_t count, std::uint64_t limit) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(scramble(i * i + 1) % limit);
  return values;
}

std::string json_text() {
  std::string text = "[";
  for (auto const number : random_values<int>(40, 100'000))
    text += R"({"id": )" + std::to_string(number) + R"(, "tags": ["red", "a\"b"], "ok": true},)";
  return text + "null]";
}

Units dot() {
  return repeating(
      [a = random_values<int>(1024, 100), b = random_values<int>(1024, 50)](std::uint64_t n) {
        auto sum = static_cast<std::int64_t>(n);
        for (std::size_t i = 0; i < a.size(); ++i) sum += std::int64_t{a[i]} * b[i];
        return sum;
      });
}

/// Splits JSON into tokens, and adds up its numbers.
Units tokenising() {
  return repeating([text = json_text()](std::uint64_t n) {
    for (char const* at = text.c_str(); *at != '\0'; ++at) {
      if (*at == '"') {
        while (*++at != '"') at += *at == '\\' ? 1 : 0;
      } else if (*at >= '0' && *at <= '9') {
        std::uint64_t number = *at - '0';
        while (at[1] >= '0' && at[1] <= '9') number = number * 10 + (*++at - '0');
        n += number;
      } else if (*at == '{' || *at == '[') {
        n *= 3;
      }
    }
    return n;
  });
}

Units sorting() {
  return repeating([keys = random_values<std::uint32_t>(1U << 16U, 1U << 30U)](std::uint64_t n) {
    std::array<std::uint32_t, 256> part{};
    std::copy_n(&keys[n * part.size() % keys.size()], part.size(), part.begin());
    std::ranges::sort(part);
    return part[9];
  });
}

Units checksum() {
  return repeating([text = json_text()](std::uint64_t n) {
    std::uint32_t low = n;
    std::uint32_t high = 0;
    for (unsigned char const byte : text) high += low += byte;
    return high ^ low;
  });
}

Units histogram() {
  return repeating([bytes = random_values<std::uint8_t>(2048, 256),
                    counts = std::array<int, 256>{}](std::uint64_t n) mutable {
    counts.fill(0);
    for (auto const byte : bytes) ++counts[byte];
    return counts[n % 256];
  });
}

Units varints() {
  return repeating([values = random_values<std::uint32_t>(256, 1U << 22U),
                    out = std::vector<std::uint8_t>(1280)](std::uint64_t n) mutable {
    auto* at = out.data();
    for (auto value : values) {
      for (; value >= 128; value >>= 7U) *at++ = value | 128U;
      *at++ = value;
    }
    return out[n % 256];
  });
}

Units matching() {
  return repeating(
      [text = json_text(), words = std::array<std::string, 2>{"null", "truth"}](std::uint64_t n) {
        auto const& word = words[n % 2];
        return std::search(text.begin(), text.end(), word.begin(), word.end()) - text.begin();
      });
}

Units matrix() {
  constexpr std::size_t size = 24;
  return repeating([a = random_values<float>(size * size, 9),
                    product = std::vector<float>(size * size)](std::uint64_t n) mutable {
    for (std::size_t i = 0; i < product.size(); ++i) {
      float sum = 0;
      for (std::size_t k = 0; k < size; ++k) sum += a[i / size * size + k] * a[k * size + i % size];
      product[i] = sum;
    }
    return product[n % product.size()];
  });
}

Units printing() {
  return repeating([values = random_values<std::uint64_t>(128, 1U << 30U),
                    line = std::string()](std::uint64_t n) mutable {
    line.clear();
    for (auto const value : values) {
      std::array<char, 24> digits{};
      line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value + n % 64).ptr) +=
          ',';
    }
    return line.size();
  });
}

Units bisecting() {
  auto keys = random_values<std::uint32_t>(4096, 1U << 30U);
  std::ranges::sort(keys);
  return repeating([keys](std::uint64_t n) {
    return std::ranges::lower_bound(keys, scramble(n * n) >> 2U) - keys.begin();
  });
}

constexpr Kind loop_table[] = {{"dot", dot, 1, 1},
                               {"tokenising", tokenising, 1, 1},
                               {"sorting", sorting, 1, 1},
                               {"checksum", checksum, 1, 1},
                               {"histogram", histogram, 1, 1},
                               {"varints", varints, 1, 1},
                               {"matching", matching, 1, 1},
                               {"matrix", matrix, 1, 1},
                               {"printing", printing, 1, 1},
                               {"bisecting", bisecting, 10, 1}};

}  // namespace

std::span<Kind const> loop_kinds() { return loop_table; }

}  // namespace calibration
