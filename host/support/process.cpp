// Starts processes, waits for them, and captures what they print.
#include "support/process.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "support/error.hpp"
#include "support/spawn.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::vector<std::string> environment_entries(ProcessOptions const& options) {
  auto variables = options.variables;
  for (auto* const* entry = environ; *entry != nullptr; ++entry) {
    std::string_view const text = *entry;
    if (!options.hidden_prefix.empty() && text.starts_with(options.hidden_prefix)) continue;
    auto const equals = std::min(text.find('='), text.size());
    variables.try_emplace(std::string(text.substr(0, equals)),
                          text.substr(std::min(equals + 1, text.size())));
  }
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (auto const& [name, value] : variables)
    entries.push_back(std::string(name).append("=").append(value));
  return entries;
}

/// Returns a signal's name without "SIG", or null if it has none.
char const* signal_name(int signal) {
  // Linux has these numbers on both x86-64 and Arm.
  constexpr std::array names{"HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",  "FPE",
                             "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM", "STKFLT",
                             "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",  "XCPU",
                             "XFSZ", "VTALRM", "PROF", "WINCH", "POLL", "PWR",  "SYS"};
  static_assert(names.size() == SIGSYS);
  return signal >= 1 && signal <= SIGSYS ? names[signal - 1] : nullptr;
}

std::string& list_variable(Environment& variables, std::string const& name) {
  return variables.try_emplace(name, variable_or_empty(name)).first->second;
}

}  // namespace

std::string variable_or_empty(std::string const& name) {
  char const* const value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

void prepend_to(Environment& variables, std::string const& name, std::string const& item) {
  auto& list = list_variable(variables, name);
  list = list.empty() ? item : item + ":" + list;
}

void append_to(Environment& variables, std::string const& name, std::string const& item) {
  auto& list = list_variable(variables, name);
  list = list.empty() ? item : list + ":" + item;
}

std::vector<Path> folders_in(Environment variables, std::string const& name) {
  std::vector<Path> folders;
  for (auto const& item : split(list_variable(variables, name), ':')) {
    if (!item.empty()) folders.emplace_back(item);
  }
  return folders;
}

Process::Process(ProcessOptions const& options) {
  Spawn const spawn(options, environment_entries(options));
  started_ = Clock::now();
  id_ = spawn.start();
}

Process::~Process() {
  if (id_ == 0) return;
  signal_group(SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

void Process::signal_group(int signal) const {
  ::kill(-id_, signal);
  if (signal == SIGKILL) ::kill(id_, signal);  // The child may have left its group.
}

void Process::signal_main_thread(int signal) const { ::syscall(SYS_tgkill, id_, id_, signal); }

std::optional<ProcessExit> Process::exit_if_ended() const {
  siginfo_t info{};
  TEMP_FAILURE_RETRY(::waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT));
  // A stop for the profiler is reported here too.
  if (info.si_pid == 0 || info.si_code == CLD_TRAPPED || info.si_code == CLD_STOPPED)
    return std::nullopt;
  return ProcessExit{info.si_code != CLD_EXITED, info.si_status};
}

ProcessExit Process::wait(rusage* usage) {
  int status = 0;
  auto const id = std::exchange(id_, 0);
  if (TEMP_FAILURE_RETRY(::wait4(id, &status, 0, usage)) < 0) return {.number = EXIT_FAILURE};
  return {WIFSIGNALED(status), WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)};
}

std::string describe_exit(ProcessExit const& exit) {
  if (!exit.by_signal) return fmt::format("exited with code {}", exit.number);
  char const* const name = signal_name(exit.number);
  if (name == nullptr) return fmt::format("killed by signal {}", exit.number);
  return fmt::format("killed by SIG{} ({}{})", name, ::strsignal(exit.number),
                     exit.number == SIGKILL ? ", perhaps for lack of memory" : "");
}

void become_program(std::vector<std::string> const& words) {
  ::execvp(words.at(0).c_str(), pointers_to(words).data());
  write_all(STDERR_FILENO, with_errno("cannot run " + words[0]) + "\n");
  ::_exit(127);
}

std::optional<Path> find_program(std::string const& name) {
  bool const is_path = name.find('/') != std::string::npos;
  for (auto const& folder : is_path ? std::vector<Path>{""} : folders_in({}, "PATH")) {
    auto const file = folder / name;
    if (::access(file.c_str(), X_OK) == 0 && !is_directory(file)) return absolute(file);
  }
  return std::nullopt;
}

CommandOutput capture_output(std::vector<std::string> words, std::string hidden_prefix) {
  return capture_with({.words = std::move(words), .hidden_prefix = std::move(hidden_prefix)});
}

CommandOutput capture_with(ProcessOptions options, std::string_view input) {
  // The streams are files in memory, which unlike pipes need no draining while the program runs.
  Descriptor const in(::memfd_create("in", MFD_CLOEXEC));
  Descriptor const out(::memfd_create("out", MFD_CLOEXEC));
  Descriptor const errors(::memfd_create("errors", MFD_CLOEXEC));
  if (!in || !out || !errors || !write_all(in.get(), input))
    throw std::runtime_error(with_errno("cannot run " + options.words[0]));
  ::lseek(in.get(), 0, SEEK_SET);
  options.descriptors = {in.get(), out.get(), errors.get()};
  auto const text = [](Descriptor const& file) {
    return read_if_present("/proc/self/fd/" + std::to_string(file.get()));
  };
  try {
    auto const exit = Process(options).wait();
    return {exit.is_success(), text(out), text(errors)};
  } catch (std::system_error const& error) {
    throw InputError(error.what());
  }
}

std::string output_of(std::vector<std::string> words) {
  auto const program = words.at(0);
  auto done = capture_output(std::move(words));
  constexpr std::size_t max_quoted_bytes = 2000;
  if (!done.succeeded)
    throw InputError(program + " failed: " + done.errors.substr(0, max_quoted_bytes));
  return std::move(done.out);
}

}  // namespace benchdock::host
