// The messages between the host and a worker, which is always the same executable.
//
//   host                       worker
//   job              ->
//                    <-        phase ...
//                    <-        ready (Traits)
//   grant            ->
//                    <-        slice            (and so on, until a grant of 0)
//                    <-        done             (at any time; then another job, or the end of
//                    input)
#pragma once

#include "model/slice.hpp"
#include "worker/call/request.hpp"
#include "worker/runtime/registry.hpp"

namespace benchdock::host {

inline constexpr std::string_view worker_flag = "--worker";
inline constexpr int worker_descriptor = 3;

/// A worker's exit code when its end of the connection has been closed or replaced.
inline constexpr int exit_lost_connection = 113;

enum class MessageKind : std::uint32_t { job, grant, phase, ready, slice, done, backtrace };

struct MessageHeader {
  std::uint32_t magic = 0x6B636F64;
  MessageKind kind = MessageKind::job;
  std::uint64_t size = 0;
};

struct Message {
  MessageKind kind;
  std::string payload;
};

/// For bytes that no worker would have sent.
struct ProtocolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string frame(MessageKind kind, std::string_view payload);

/// Cuts a stream of bytes into messages.
class MessageReader {
 public:
  void feed(std::string_view bytes) { pending_ += bytes; }
  std::optional<Message> next();

 private:
  std::string pending_;
};

/// Exactly one of `describe`, `task` and `call` is given.
struct Job {
  PluginSources sources;
  std::vector<int> cpus;
  int memory_node = -1;
  std::optional<std::string> describe;
  std::optional<Task> task;
  std::optional<CallRequest> call;
};

/// The payload of `done`. A description or a call that failed has its cause in `ending`.
struct Done {
  WorkerResult worker_result;
  std::optional<PluginInfo> plugin;
  std::optional<CallReply> reply;
};

std::string pack(Job const& job);
std::string pack(Traits const& traits);
std::string pack(Done const& done);
std::string pack(Grant const& grant);
std::string pack(Slice const& slice);
std::string pack(Phase phase);

/// Each throws ProtocolError for a payload that `pack` could not have made.
Job unpack_job(std::string_view payload);
Traits unpack_traits(std::string_view payload);
Done unpack_done(std::string_view payload);
Grant unpack_grant(std::string_view payload);
Slice unpack_slice(std::string_view payload);
Phase unpack_phase(std::string_view payload);

}  // namespace benchdock::host
