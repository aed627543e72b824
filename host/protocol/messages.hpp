// The messages between the supervisor and a worker, which both come from one build.
//
//   supervisor          worker
//   job           ->
//                 <-    phase          whenever the worker moves on; there is no answer
//                 <-    ready          the case is set up
//   grant         ->
//                 <-    slice          grants and slices alternate, until a grant of 0 iterations
//                 <-    done           may come at any time; another job may follow it
//
// A second socket carries lookups. The worker sends a plugin's name and a zero byte as one packet,
// and gets back those bytes and then a packed PluginFile. Any thread or forked child may ask at any
// time, so an answer can reach the wrong asker, who then asks again.
#pragma once

#include <csignal>
#include <stdexcept>

#include "protocol/job.hpp"

namespace benchdock::host {

/// The two roles are the values for the worker executable's first argument. `serve SUPERVISOR_PID`
/// does jobs. `reap RUN_ID` is the reaper: it reads process group ids from standard input as pid_t
/// values, where a negated id means that the group has ended. At the end of the input it kills the
/// remaining groups, and every process whose environment has RUN_ID in `run_variable`.
inline constexpr char const* serve_role = "serve";
inline constexpr char const* reap_role = "reap";
inline constexpr char const* run_variable = "BENCHDOCK_RUN";

/// A worker starts with these descriptors besides the standard ones.
inline constexpr int worker_socket_descriptor = 3;
inline constexpr int worker_lookup_descriptor = 4;
inline constexpr int worker_executable_descriptor = 5;

inline constexpr std::size_t max_lookup_bytes = 64 << 10;

/// The supervisor sends this signal to ask for a backtrace from a worker that it is about to kill.
inline constexpr int backtrace_signal = SIGQUIT;

/// A worker's exit code when its end of the connection has been closed or replaced.
inline constexpr int exit_lost_connection = 113;

enum class MessageKind : std::uint32_t {
  job,
  grant,
  phase,
  ready,
  slice,
  done,
  stack_overflow,
  backtrace
};

struct MessageHeader {
  std::uint32_t magic = 0x6B636F64;
  MessageKind kind = MessageKind::job;
  std::uint64_t size = 0;
};

struct Message {
  MessageKind kind;
  std::string payload;
};

/// Thrown when the bytes received are not a valid message, or the message comes out of turn.
struct ProtocolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Returns the bytes to send for a message: a MessageHeader, and then the payload.
std::string frame(MessageKind kind, std::string_view payload);

/// Cuts a stream of bytes into messages.
class MessageReader {
 public:
  void feed(std::string_view bytes) { pending_ += bytes; }
  std::optional<Message> next();

 private:
  std::string pending_;
};

std::string pack(Job const& job);
std::string pack(Traits const& traits);
std::string pack(JobResult const& done);
std::string pack(PluginFile const& file);
std::string pack(Grant const& grant);
std::string pack(Slice const& slice);
std::string pack(Phase phase);

/// Each unpack function throws ProtocolError for a payload that `pack` could not have made.
Job unpack_job(std::string_view payload);
Traits unpack_traits(std::string_view payload);
JobResult unpack_job_result(std::string_view payload);
PluginFile unpack_plugin_file(std::string_view payload);
Grant unpack_grant(std::string_view payload);
Slice unpack_slice(std::string_view payload);
Phase unpack_phase(std::string_view payload);

}  // namespace benchdock::host
