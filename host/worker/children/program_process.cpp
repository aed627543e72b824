// Starts a program with the clock agent, and follows its stops.
#include "worker/children/program_process.hpp"

#include <benchdock/abi_programs.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "support/error.hpp"
#include "support/text.hpp"
#include "worker/runtime/shared_page.hpp"

namespace benchdock::host {
namespace {

constexpr std::size_t max_report_bytes = std::size_t{256} << 20U;

}  // namespace

ProgramProcess::ProgramProcess(ProgramTask const& task, std::vector<std::string> const& arguments,
                               Environment variables, std::uint32_t harness_flags, Cpus const& cpus)
    : command_{task.program.path}, cpus_(cpus) {
  for (auto const* const words : {&task.program.arguments, &arguments})
    command_.insert(command_.end(), words->begin(), words->end());

  variables.insert(task.variables.begin(), task.variables.end());
  Descriptor page_file;
  page_ = make_shared_page<ClockPage>(page_file);
  page_->finds_edges = harness_flags & BD_HARNESS_READS_CPU_CLOCK;
  page_->hurries = harness_flags & BD_HARNESS_PROBES_CLOCK;
  // The agent is named by a descriptor, since LD_PRELOAD cannot hold every path.
  Descriptor const agent(::open(task.clock_agent.c_str(), O_RDONLY | O_CLOEXEC));
  if (!agent) throw std::runtime_error(with_errno("cannot open " + task.clock_agent.string()));
  prepend_to(variables, "LD_PRELOAD", "/proc/self/fd/" + std::to_string(clock_agent_descriptor));
  prepend_to(variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
  variables[CLOCK_PAGE_VARIABLE] = std::to_string(::getpid());

  Descriptor its_report;
  std::tie(report_pipe_, its_report) = make_pipe();
  // A full pipe holds the program's first write back until that write is sure to stop it.
  std::string plug(::fcntl(its_report.get(), F_GETPIPE_SZ), '\0');
  write_all(its_report.get(), plug);
  // The program must see all its CPUs from the start, as it may size a thread pool by them.
  auto const own_cpus = allowed_cpus();
  set_affinity(cpus);
  process_.emplace(ProcessOptions{.words = command_,
                                  .variables = std::move(variables),
                                  .folder = task.program.directory,
                                  .descriptors = {-1, output_.descriptor(), errors_.descriptor(),
                                                  its_report.get(), page_file.get(), agent.get()}});
  // The kernel itself stops the program, with its children, at each write to the report.
  ::fcntl(report_pipe_.get(), F_SETOWN, -process_->id());
  ::fcntl(report_pipe_.get(), F_SETSIG, SIGSTOP);
  ::fcntl(report_pipe_.get(), F_SETFL, O_NONBLOCK | O_ASYNC);
  if (::read(report_pipe_.get(), plug.data(), plug.size()) != std::ssize(plug))
    throw std::runtime_error(with_errno("cannot empty the pipe for the report"));
  set_affinity(own_cpus);
}

bool ProgramProcess::read_report() {
  auto const before = report_.size();
  std::array<char, 16384> block;
  while (report_pipe_) {
    auto const count = ::read(report_pipe_.get(), block.data(), block.size());
    if (count == 0) report_pipe_ = Descriptor();
    if (count <= 0) break;
    report_.append(block.data(), count);
    if (report_.size() > max_report_bytes) throw std::runtime_error("its report is over 256 MiB");
  }
  return report_.size() > before;
}

void ProgramProcess::check_for_stop(bool waits) {
  siginfo_t change{};
  TEMP_FAILURE_RETRY(::waitid(P_PID, process_->id(), &change,
                              WSTOPPED | WEXITED | WNOWAIT | (waits ? 0 : WNOHANG)));
  if (change.si_pid == 0) return;
  is_running_ = false;
  if (change.si_code != CLD_STOPPED) exit_ = process_->exit_if_ended();
}

bool ProgramProcess::run_for(Seconds limit) {
  if (exit_) return read_report();
  auto const began = Clock::now();
  if (auto const since = std::exchange(paused_at_, std::nullopt))
    page_->stopped_ns += std::chrono::nanoseconds(began - *since).count();
  if (!std::exchange(is_running_, true)) {
    page_->stop_count += 2;
    signal(SIGCONT);
  }

  pollfd watched{report_pipe_.get(), POLLIN, 0};
  timespec const wait{0, std::chrono::duration_cast<std::chrono::nanoseconds>(limit).count()};
  if (::ppoll(&watched, 1, &wait, nullptr) > 0) {
    bool const has_news = pause();
    paused_at_.reset();
    return has_news;
  }
  check_for_stop(false);
  return !is_running_ && read_report();
}

bool ProgramProcess::pause() {
  if (!is_running_) return false;
  check_for_stop(false);
  if (is_running_) {
    // Its children stop after it, as it cannot stop while one of them is between vfork and exec.
    ::kill(process_->id(), SIGSTOP);
    check_for_stop(true);
    signal(SIGSTOP);
    paused_at_ = Clock::now();
  }
  return read_report();
}

void ProgramProcess::move_to(Cpus const& cpus) {
  if (!exit_ && std::exchange(cpus_, cpus) != cpus) set_affinity(cpus, process_->id());
}

ChildState ProgramProcess::state() {
  auto state = read_child_state(process_->id());
  state.has_helpers = census_.has_others(process_->id()) || state.has_helpers;
  return state;
}

Contacts ProgramProcess::contacts() const {
  if (exit_) return {};
  struct stat pipe{};
  ::fstat(report_pipe_.get(), &pipe);
  auto const written = std::ssize(report_) + output_.size() + errors_.size() + forgotten_bytes_;
  return read_contacts(process_->id(), {pipe.st_ino, written}, !is_running_);
}

void ProgramProcess::forget_output() {
  forgotten_bytes_ += output_.size() + errors_.size();
  output_.clear();
  errors_.clear();
}

std::string ProgramProcess::last_words() const {
  return std::string(trim(output_.tail() + "\n" + errors_.tail()));
}

}  // namespace benchdock::host
