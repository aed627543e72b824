// Reads a child's files in /proc.
#include "worker/children/usage.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <ctime>

#include "support/error.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::array usage_members{&ChildUsage::main_cpu_ns, &ChildUsage::other_cpu_ns,
                                   &ChildUsage::run_queue_ns, &ChildUsage::sleeps,
                                   &ChildUsage::preemptions};

double number_after(std::string const& text, char const* label) {
  auto const at = text.find(label);
  return at == std::string::npos ? 0 : std::strtod(text.c_str() + at + std::strlen(label), nullptr);
}

}  // namespace

ChildUsage& ChildUsage::operator+=(ChildUsage const& more) {
  for (auto const member : usage_members) this->*member += more.*member;
  return *this;
}

ChildUsage ChildUsage::operator-(ChildUsage const& earlier) const {
  ChildUsage difference;
  for (auto const member : usage_members)
    difference.*member = std::max(0.0, this->*member - earlier.*member);
  return difference;
}

ChildState read_child_state(pid_t child) {
  clockid_t clock{};
  timespec cpu{};
  if (::clock_getcpuclockid(child, &clock) == 0) ::clock_gettime(clock, &cpu);
  auto const times = read_start(fmt::format("/proc/{}/schedstat", child), 96);
  auto const status = read_start(fmt::format("/proc/{}/status", child), 8192);
  auto const all_ns = 1e9 * cpu.tv_sec + cpu.tv_nsec;
  // Not every kernel has schedstat.
  auto const main_ns = number_after(times, "") > 0 ? number_after(times, "") : all_ns;
  return {{main_ns, std::max(0.0, all_ns - main_ns), number_after(times, " "),
           number_after(status, "\nvoluntary_ctxt_switches:"),
           number_after(status, "\nnonvoluntary_ctxt_switches:")},
          static_cast<std::int64_t>(number_after(status, "\nThreads:")),
          static_cast<std::int64_t>(number_after(status, "\nVmHWM:")) * 1024};
}

OutputFile::OutputFile() {
  auto name = (std::filesystem::temp_directory_path() / "benchdock-output-XXXXXX").string();
  file_ = Descriptor(::mkostemp(name.data(), O_APPEND | O_CLOEXEC));
  if (!file_) throw InputError(with_errno("cannot make a temporary file, " + name));
  ::unlink(name.c_str());
}

void OutputFile::clear() const {
  if (::ftruncate(file_.get(), 0) != 0)
    throw InputError(with_errno("cannot empty a temporary file"));
}

std::int64_t OutputFile::size() const { return ::lseek(file_.get(), 0, SEEK_END); }

std::string OutputFile::read(std::int64_t offset, std::size_t max_bytes) const {
  std::string bytes(max_bytes, '\0');
  bytes.resize(std::max<ssize_t>(0, ::pread(file_.get(), bytes.data(), bytes.size(), offset)));
  return bytes;
}

std::string OutputFile::tail() const {
  constexpr std::int64_t max_bytes = 2000;
  constexpr std::ptrdiff_t max_lines = 12;
  auto lines = split(trim(read(std::max<std::int64_t>(0, size() - max_bytes), max_bytes)), '\n');
  lines.erase(lines.begin(), lines.end() - std::min(max_lines, std::ssize(lines)));
  return join(lines, "\n");
}

}  // namespace benchdock::host
