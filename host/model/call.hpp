// The request and the reply for `benchdock call`, which runs one op on the user's own data.
#pragma once

#include <array>
#include <optional>

#include "support/scalar.hpp"

namespace benchdock::host {

/// A parsed argument. It is a scalar, the path of a .npy file, or else a list of arguments.
struct CallArgument {
  std::optional<Scalar> scalar;
  std::string npy_path;
  std::vector<CallArgument> items;
};

struct CallRequest {
  std::string op;
  std::string impl;  // empty for the op's default
  int threads = 1;
  int device = 0;
  std::optional<std::int64_t> take;  // the most elements to read from an output that is a stream
  Named<CallArgument> arguments;
  Named<std::string> files;  // maps outputs to paths; if empty, the reply holds the outputs as JSON
};

enum class CallStatus { ok, bad_input, failed };
constexpr auto names(CallStatus /*tag*/) { return std::array{"ok", "bad_input", "failed"}; }

struct CallReply {
  CallStatus status = CallStatus::ok;
  std::string text;  // the outputs as JSON, or the error message
};

void fields(CallArgument& value, auto&& field) {
  field("scalar", value.scalar);
  field("npy_path", value.npy_path);
  field("items", value.items);
}

void fields(CallRequest& value, auto&& field) {
  field("op", value.op);
  field("impl", value.impl);
  field("threads", value.threads);
  field("device", value.device);
  field("take", value.take);
  field("arguments", value.arguments);
  field("files", value.files);
}

void fields(CallReply& value, auto&& field) {
  field("status", value.status);
  field("text", value.text);
}

}  // namespace benchdock::host
