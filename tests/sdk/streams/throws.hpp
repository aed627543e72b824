// Expects a statement to fail with a message that holds some text.
#pragma once

#include <gmock/gmock.h>

#include <functional>

/// The message of what `action` throws.
inline std::string error_of(std::function<void()> const& action) {
  try {
    action();
  } catch (std::exception const& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

#define EXPECT_ERROR(statement, text) \
  EXPECT_THAT(error_of([&] { statement; }), testing::HasSubstr(text))
