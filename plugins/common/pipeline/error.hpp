// Error handling for pipelines and the plugins built on them.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <exception>
#include <stdexcept>

namespace pipeline {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void fail(fmt::format_string<Arguments...> format,
                                                 Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Throws an error that starts with `what`, unless the value is in the range.
inline void check_setting(char const* what, std::int64_t value, std::int64_t minimum,
                          std::int64_t maximum = INT64_MAX) {
  if (value < minimum) fail("{}: expected at least {}, got {}", what, minimum, value);
  if (value > maximum) fail("{}: expected at most {}, got {}", what, maximum, value);
}

/// Runs `action`, and returns the exception that it throws, or null.
template <class Action>
std::exception_ptr attempt(Action action) {
  try {
    action();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace pipeline
