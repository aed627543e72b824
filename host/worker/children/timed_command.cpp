// The command's files in /proc are read after it has ended, but before it is reaped.
#include "worker/children/timed_command.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>

#include "worker/children/usage.hpp"
#include "worker/runtime/clocks.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {

FinishedCommand time_command(ProcessOptions const& options) {
  auto const own_cpu = clock_ns(CLOCK_THREAD_CPUTIME_ID);
  Process process(options);
  siginfo_t ended{};
  TEMP_FAILURE_RETRY(::waitid(P_PID, process.id(), &ended, WEXITED | WNOWAIT));
  auto const elapsed = Nanoseconds(Clock::now() - process.started()).count();
  auto const starting_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - own_cpu;
  auto const main = read_child_state(process.id()).usage;
  rusage all{};
  auto const exit = process.wait(&all);
  auto const user_ns = timeval_ns(all.ru_utime);
  auto const system_ns = timeval_ns(all.ru_stime);
  return {exit,
          {.iterations = 1,
           .time_ns = elapsed,
           .elapsed_ns = elapsed,
           .unpaused_ns = elapsed,
           .thread_cpu_ns = std::min(elapsed, main.main_cpu_ns + starting_ns),
           .other_cpu_ns = std::max(0.0, user_ns + system_ns - main.main_cpu_ns),
           .run_queue_ns = main.run_queue_ns,
           .sleeps = std::max(0.0, all.ru_nvcsw - 1.0),  // Its exit counts as one.
           .preemptions = static_cast<double>(all.ru_nivcsw),
           .page_faults = static_cast<double>(all.ru_minflt + all.ru_majflt),
           .user_ns = user_ns,
           .system_ns = system_ns},
          1024 * all.ru_maxrss};
}

FinishedCommand time_command_from_fork(ProcessOptions const& options) {
  auto const [answer, its_answer] = make_pipe();
  auto const child = ::fork();
  if (child == 0) {
    guarded([&, descriptor = its_answer.get()] {
      auto const finished = time_command(options);
      write_all(descriptor, {reinterpret_cast<char const*>(&finished), sizeof finished});
    });
    ::_exit(0);
  }
  if (child > 0) TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0));
  ::fcntl(answer.get(), F_SETFL, O_NONBLOCK);
  FinishedCommand finished;
  // If it could not be started, a second try gives the reason.
  return ::read(answer.get(), &finished, sizeof finished) == sizeof finished
             ? finished
             : time_command(options);
}

}  // namespace benchdock::host
