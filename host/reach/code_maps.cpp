// Nothing is kept for each process: a fork inherits the breakpoints, and the file has the bytes
// that they replaced.
#include "reach/code_maps.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "support/registers.hpp"

namespace benchdock::host {
namespace {

#ifdef __x86_64__
constexpr std::string_view trap = "\xCC";
constexpr int trap_code = SI_KERNEL;
constexpr std::uint64_t passed_bytes = 1;
auto& program_counter(Registers& registers) { return registers.rip; }
#else
constexpr std::string_view trap{"\x00\x00\x20\xD4", 4};
constexpr int trap_code = TRAP_BRKPT;
constexpr std::uint64_t passed_bytes = 0;
auto& program_counter(Registers& registers) { return registers.pc; }
#endif

Descriptor memory_of(pid_t thread) {
  return Descriptor(::open(fmt::format("/proc/{}/mem", thread).c_str(), O_WRONLY | O_CLOEXEC));
}

bool write_at(Descriptor const& memory, std::uint64_t address, std::string_view bytes) {
  return ::pwrite(memory.get(), bytes.data(), bytes.size(), static_cast<off_t>(address)) ==
         std::ssize(bytes);
}

}  // namespace

std::vector<MemoryMap> code_maps_of(pid_t thread) {
  auto maps = memory_maps_of(thread);
  std::erase_if(
      maps, [](MemoryMap const& map) { return !map.is_executable || !map.path.starts_with('/'); });
  return maps;
}

bool set_breakpoints(pid_t thread, MemoryMap const& map, std::set<std::uint64_t> const& offsets) {
  auto const memory = memory_of(thread);
  return std::all_of(
      offsets.lower_bound(map.offset), offsets.lower_bound(map.offset + map.end - map.start),
      [&](std::uint64_t offset) {
        // A write to a shared mapping would change the file.
        return !map.is_shared && write_at(memory, map.start + offset - map.offset, trap);
      });
}

std::optional<std::uint64_t> breakpoint_behind(pid_t thread) {
  siginfo_t signal{};
  auto registers = read_registers(thread);
  if (!registers || ::ptrace(PTRACE_GETSIGINFO, thread, nullptr, &signal) != 0 ||
      signal.si_code != trap_code)
    return std::nullopt;
  return program_counter(*registers) - passed_bytes;
}

bool remove_breakpoint(pid_t thread, MemoryMap const& map, std::uint64_t address) {
  std::string original(trap.size(), '\0');
  Descriptor const file(::open(map.path.c_str(), O_RDONLY | O_CLOEXEC));
  auto registers = read_registers(thread);
  if (::pread(file.get(), original.data(), original.size(),
              static_cast<off_t>(map.offset + address - map.start)) != std::ssize(original) ||
      original == trap || !registers || !write_at(memory_of(thread), address, original))
    return false;
  program_counter(*registers) = address;
  write_registers(thread, *registers);
  return true;
}

}  // namespace benchdock::host
