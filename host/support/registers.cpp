// Thin wrappers of ptrace and process_vm_readv.
#include "support/registers.hpp"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include <algorithm>

namespace benchdock::host {

std::optional<Registers> read_registers(pid_t thread) {
  Registers registers{};
  iovec buffer{&registers, sizeof registers};
  return ::ptrace(PTRACE_GETREGSET, thread, NT_PRSTATUS, &buffer) == 0 ? std::optional(registers)
                                                                       : std::nullopt;
}

void write_registers(pid_t thread, Registers registers) {
  iovec buffer{&registers, sizeof registers};
  ::ptrace(PTRACE_SETREGSET, thread, NT_PRSTATUS, &buffer);
}

std::size_t read_memory(pid_t process, std::uint64_t address, void* into, std::size_t bytes) {
  iovec const local{into, bytes};
  iovec const remote{reinterpret_cast<void*>(address), bytes};  // NOLINT(performance-no-int-to-ptr)
  return std::max<ssize_t>(0, ::process_vm_readv(process, &local, 1, &remote, 1, 0));
}

}  // namespace benchdock::host
