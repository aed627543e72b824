// A fake worker runtime that only carries error messages, which is all that streams and functions
// need between plugins.
#pragma once

#include <benchdock/error.hpp>

inline void use_message_runtime() {
  static thread_local std::string message;
  static bd_host const table{
      .size = sizeof(bd_host),
      .get_extension = [](char const*) -> void const* { return nullptr; },
      .fail = [](bd_status status, char const* text) { return message = text, status; },
      .message = [] { return message.c_str(); }};
  benchdock::detail::host = &table;
}
