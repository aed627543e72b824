// Splits a command line into words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace benchdock::host {

struct Word {
  std::string text;
  bool has_quotes = false;
};

/// Both take quotes and backslashes off, and throw InputError if a quote is not closed.
std::vector<Word> scan_words(std::string_view text);
std::vector<std::string> split_words(std::string_view text);

}  // namespace benchdock::host
