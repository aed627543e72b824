// The registers of a thread that is stopped for tracing.
#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <cerrno>
#include <cstdint>
#include <optional>

namespace benchdock::host {

using Registers = user_regs_struct;

std::optional<Registers> read_registers(pid_t thread);
void write_registers(pid_t thread, Registers registers);

/// The registers that unwinding follows, and their numbers in DWARF.
struct FrameRegisters {
  std::uint64_t pc = 0;
  std::uint64_t sp = 0;
  std::uint64_t fp = 0;
  std::uint64_t link = 0;  // on Arm, where a leaf keeps its return address
};

#if defined(__x86_64__)
inline constexpr unsigned dwarf_sp = 7;
inline constexpr unsigned dwarf_fp = 6;
inline FrameRegisters frame_of(Registers const& all) { return {all.rip, all.rsp, all.rbp}; }
inline bool is_in_system_call(Registers const& all) {
  return static_cast<std::int64_t>(all.orig_rax) >= 0;
}
/// A call that was waiting ends with EINTR, or with one of the kernel's own codes for a restart.
inline bool was_waiting(Registers const& all) {
  auto const error = -static_cast<std::int64_t>(all.rax);
  return is_in_system_call(all) && (error == EINTR || (error >= 512 && error <= 516));
}
#else
inline constexpr unsigned dwarf_sp = 31;
inline constexpr unsigned dwarf_fp = 29;
inline FrameRegisters frame_of(Registers const& all) {
  return {all.pc, all.sp, all.regs[29], all.regs[30]};
}
inline bool is_in_system_call(Registers const& /*all*/) { return false; }
inline bool was_waiting(Registers const& /*all*/) { return false; }
#endif

/// Reads a process's memory. Returns how many bytes could be read.
std::size_t read_memory(pid_t process, std::uint64_t address, void* into, std::size_t bytes);

}  // namespace benchdock::host
