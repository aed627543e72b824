// On x86-64, a call is repeated by stepping back over the `syscall` instruction.
#include "profiler/system_calls.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include <cerrno>

namespace benchdock::host {

#if defined(__x86_64__)

namespace {

constexpr unsigned syscall_instruction_bytes = 2;

/// Returns whether the descriptor is one such as /dev/zero, which always has all that is asked for.
bool is_memory_device(pid_t thread, std::uint64_t descriptor) {
  struct stat about{};
  return ::stat(fmt::format("/proc/{}/fd/{}", thread, descriptor).c_str(), &about) == 0 &&
         S_ISCHR(about.st_mode) && major(about.st_rdev) == 1;
}

/// Moves a transfer's buffer past the bytes that are done. Returns false if it is whole, or if it
/// is of a kind that may be short anyway.
bool skip_done_bytes(pid_t thread, Registers& call) {
  auto const number = call.orig_rax;
  auto& buffer = number == SYS_getrandom ? call.rdi : call.rsi;
  auto& count = number == SYS_getrandom ? call.rsi : call.rdx;
  if (static_cast<std::int64_t>(call.rax) <= 0 || call.rax >= count) return false;
  bool const must_be_whole =
      number == SYS_write || number == SYS_sendto || number == SYS_getrandom ||
      (number == SYS_recvfrom && (call.r10 & MSG_WAITALL) != 0) ||
      ((number == SYS_read || number == SYS_pread64) && is_memory_device(thread, call.rdi));
  buffer += call.rax;
  count -= call.rax;
  return must_be_whole;
}

}  // namespace

std::optional<RepeatedCall> repeat_if_cut_short(pid_t thread, Registers const& registers) {
  auto again = registers;
  if (!is_in_system_call(registers) ||
      (static_cast<std::int64_t>(registers.rax) != -EINTR && !skip_done_bytes(thread, again)))
    return std::nullopt;
  again.rax = again.orig_rax;
  again.rip -= syscall_instruction_bytes;
  write_registers(thread, again);
  return RepeatedCall{registers};
}

void finish_repeat(pid_t thread, RepeatedCall const& call) {
  auto const done = static_cast<std::int64_t>(call.original.rax);
  auto const ended = read_registers(thread);
  if (done < 0 || !ended) return;
  auto whole = call.original;
  whole.rax += std::max<std::int64_t>(0, static_cast<std::int64_t>(ended->rax));
  write_registers(thread, whole);
}

#else

std::optional<RepeatedCall> repeat_if_cut_short(pid_t /*thread*/, Registers const& /*registers*/) {
  return std::nullopt;
}

void finish_repeat(pid_t /*thread*/, RepeatedCall const& /*call*/) {}

#endif

}  // namespace benchdock::host
