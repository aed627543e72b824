// Reads the pages of the manual.
#pragma once

#include <regex>

#include "support/product.hpp"

namespace manual {

/// What stands between two fences.
struct Block {
  std::string language;
  std::string text;
};

struct Page {
  std::string prose;  // without the blocks
  std::vector<Block> blocks;
};

/// `path` starts from the top of the checkout.
inline Page read_page(product::Path const& path) {
  auto const text = product::read_text(product::source_folder() / path);
  Page page;
  std::size_t done = 0;
  for (auto start = text.find("```"); start != std::string::npos; start = text.find("```", done)) {
    auto const body = text.find('\n', start) + 1;
    auto const end = text.find("```", body);
    if (body == 0 || end == std::string::npos)
      throw std::runtime_error(path.string() + " has a block that never ends");
    page.prose += text.substr(done, start - done);
    page.blocks.push_back(
        {text.substr(start + 3, body - start - 4), text.substr(body, end - body)});
    done = end + 3;
  }
  page.prose += text.substr(done);
  return page;
}

/// The first block of the page that has `mark` in it.
inline std::string block_with(product::Path const& path, std::string const& mark) {
  for (auto const& block : read_page(path).blocks) {
    if (block.text.find(mark) != std::string::npos) return block.text;
  }
  throw std::runtime_error(path.string() + " has no block with " + mark);
}

/// The first group of each match.
inline product::Words find_all(std::string const& text, char const* pattern) {
  std::regex const expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1),
          std::sregex_token_iterator()};
}

}  // namespace manual
