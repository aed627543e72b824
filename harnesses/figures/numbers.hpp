// Reads a number as programs print them, in any of the usual conventions.
#pragma once

#include <string_view>

namespace figures {

struct Number {
  double value = 0;
  double step = 0;  // what its last digit is worth
};

/// Returns '.' or ',' if the text is a number only with that decimal mark, and otherwise 0.
char decimal_mark_of(std::string_view text);

/// `declared` is the only decimal mark that is allowed, and `likely` settles a text that could have
/// either. Both may be 0. Throws std::runtime_error with words such as "is not a number".
Number read_number(std::string_view text, char declared = 0, char likely = 0);

}  // namespace figures
