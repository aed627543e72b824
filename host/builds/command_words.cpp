// Response files are described in gcc(1), under @file.
#include "builds/command_words.hpp"

#include "support/words.hpp"

namespace benchdock::host {

Words concatenate(std::initializer_list<Words> parts) {
  Words all;
  for (auto const& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Words expand_response_files(Words const& words, int depth) {
  constexpr int max_depth = 8;
  Words expanded;
  for (auto const& word : words) {
    if (!word.starts_with('@') || depth == max_depth || !is_file(word.substr(1))) {
      expanded.push_back(word);
      continue;
    }
    auto const inner = split_words(read_file(word.substr(1)));
    std::ranges::move(expand_response_files(inner, depth + 1), std::back_inserter(expanded));
  }
  return expanded;
}

}  // namespace benchdock::host
