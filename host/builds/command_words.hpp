// Puts the words of a compiler's command together, and takes them apart.
#pragma once

#include <algorithm>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

using Words = std::vector<std::string>;

Words concatenate(std::initializer_list<Words> parts);

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, word) > 0;
}

/// Replaces each word @FILE with the words in that file. Throws InputError.
Words expand_response_files(Words const& words, int depth = 0);

}  // namespace benchdock::host
