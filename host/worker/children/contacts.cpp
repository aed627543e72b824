// Reads the program's files in /proc.
#include "worker/children/contacts.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "support/descendants.hpp"
#include "support/files.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"
#include "worker/runtime/shared_page.hpp"

namespace benchdock::host {
namespace {

bool has_channel(Path const& about, ino_t report_pipe) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(about / "fd", error); entry != end(entry);
       entry.increment(error)) {
    struct stat file{};
    if (::stat(entry->path().c_str(), &file) == 0 && file.st_ino != report_pipe &&
        (S_ISSOCK(file.st_mode) || S_ISFIFO(file.st_mode)))
      return true;
  }
  return std::ranges::any_of(split(read_if_present(about / "maps"), '\n'), [](auto const& line) {
    return line.find(" rw-s ") != std::string::npos &&
           line.find(shared_page_name) == std::string::npos;
  });
}

/// The kernel adds the page faults of a child that has ended to the eleventh field of `stat`.
bool has_reaped_child(Path const& about) {
  auto const stat = read_if_present(about / "stat");
  auto const after_name = split(stat.substr(stat.rfind(')') + 1), ' ');
  return after_name.size() > 9 && after_name[9] != "0";
}

/// That instruction is slow, so a loop that spins on it is mostly interrupted right after it.
bool is_at_clock(Path const& about) {
  auto const call = read_if_present(about / "syscall");
  if (!call.starts_with("-1 ")) return false;
  std::array<char, 12> bytes{};
  auto const next = std::strtoll(call.c_str() + call.rfind(' '), nullptr, 16);
  Descriptor const memory(::open((about / "mem").c_str(), O_RDONLY | O_CLOEXEC));
  if (::pread(memory.get(), bytes.data(), bytes.size(), next - 4) <= 0) return false;
  std::string_view const code(bytes.data(), bytes.size());
  // These are rdtsc and rdtscp on x86, and the readings of cntvct_el0 and cntvctss_el0 on Arm.
  return std::ranges::any_of(std::array{"\x0f\x31", "\x0f\x01\xf9", "\xe0\x3b\xd5"},
                             [&](char const* reading) { return code.find(reading) != code.npos; });
}

}  // namespace

Contacts read_contacts(pid_t program, GivenOutlets const& given, bool is_stopped) {
  Path const about = fmt::format("/proc/{}", program);
  auto const written = proc_field(about / "io", "wchar");
  return {.has_channel = has_channel(about, given.report_pipe),
          .has_had_children = has_reaped_child(about) || !descendants_of(program).empty(),
          .has_written_elsewhere =
              is_stopped && std::strtoll(written.c_str(), nullptr, 10) > given.bytes_written,
          .is_at_clock = is_stopped && is_at_clock(about)};
}

void ContactRecord::add(Contacts const& seen, bool is_timed) {
  ever_.has_channel |= seen.has_channel;
  ever_.has_had_children |= seen.has_had_children;
  ever_.has_written_elsewhere |= seen.has_written_elsewhere;
  timed_looks_ += is_timed ? 1 : 0;
  looks_at_clock_ += is_timed && seen.is_at_clock ? 1 : 0;
}

bool ContactRecord::may_spin() const {
  return ever_.has_channel || (looks_at_clock_ >= 2 && 4 * looks_at_clock_ >= timed_looks_);
}

bool ContactRecord::hides_claims(bool has_agent) const {
  return ever_.has_had_children ||
         (!has_agent && (ever_.has_channel || ever_.has_written_elsewhere));
}

}  // namespace benchdock::host
