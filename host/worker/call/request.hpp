// `benchdock call`: one call of an op, which a worker performs.
#pragma once

#include "model/slice.hpp"

namespace benchdock::host {

struct CallRequest {
  std::string op;
  std::string impl;  // empty for the op's default
  int threads = 1;
  int device = 0;
  std::optional<std::int64_t> take;  // at most this many elements of a stream
  Named<std::string> arguments;      // as they were typed
  Named<std::string> files;          // for outputs; none to print them all
  std::string folder;                // where relative paths start
};

struct CallReply {
  int exit_code = 0;
  std::string text;  // for standard output, or the error
};

CallReply perform_call(CallRequest const& request, SupervisorChannel& channel);

void fields(CallRequest& value, auto&& field) {
  field("op", value.op);
  field("impl", value.impl);
  field("threads", value.threads);
  field("device", value.device);
  field("take", value.take);
  field("arguments", value.arguments);
  field("files", value.files);
  field("folder", value.folder);
}

void fields(CallReply& value, auto&& field) {
  field("exit_code", value.exit_code);
  field("text", value.text);
}

}  // namespace benchdock::host
