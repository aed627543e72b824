// Reads arbitrary bytes as a worker's messages. The only allowed failure is a ProtocolError.
#include "protocol/messages.hpp"

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  using namespace benchdock::host;
  std::string_view const bytes(reinterpret_cast<char const*>(data), size);
  MessageReader reader;
  reader.feed(bytes);
  try {
    while (auto const message = reader.next()) {
      if (message->kind == MessageKind::phase) unpack_phase(message->payload);
      if (message->kind == MessageKind::ready) unpack_traits(message->payload);
      if (message->kind == MessageKind::slice) unpack_slice(message->payload);
      if (message->kind == MessageKind::done) unpack_job_result(message->payload);
    }
  } catch (ProtocolError const&) {
    return 0;
  }
  return 0;
}
