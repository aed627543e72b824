// Quoting follows the Shell Command Language of POSIX.
#include "support/words.hpp"

#include <utility>

#include "support/error.hpp"
#include "support/escape.hpp"

namespace benchdock::host {

std::vector<Word> scan_words(std::string_view text) {
  std::vector<Word> words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char const c = text[i];
    auto const next = text.substr(i + 1, 1);
    if (quote != '\'' && c == '\\' && next == "\n") {
      ++i;
    } else if (quote == 0 && std::string_view(" \t\r\n").find(c) != std::string_view::npos) {
      is_in_word = false;
    } else {
      auto& word = std::exchange(is_in_word, true) ? words.back() : words.emplace_back();
      bool const escapes = c == '\\' && !next.empty() &&
                           (quote == 0 || (quote == '"' && next.find_first_of("\"\\$`") == 0));
      if (c == quote || (quote == 0 && (c == '\'' || c == '"'))) {
        quote = c == quote ? '\0' : c;
      } else {
        word.text += escapes ? text[++i] : c;
      }
      word.has_quotes = word.has_quotes || escapes || quote != 0;
    }
  }
  if (quote != 0) throw InputError("a quote is not closed in " + in_quotes(text));
  return words;
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  for (auto& word : scan_words(text)) {
    if (!word.text.empty()) words.push_back(std::move(word.text));
  }
  return words;
}

}  // namespace benchdock::host
