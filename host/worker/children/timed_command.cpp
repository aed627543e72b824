// The command's files in /proc are read after it has ended, but before it is reaped.
#include "worker/children/timed_command.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "worker/children/output_file.hpp"
#include "worker/children/usage.hpp"
#include "worker/runtime/clocks.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// A process that outlives its command by more than this, and by more than the command's own time,
/// is taken for a server.
constexpr Seconds orphan_patience{2};

/// The pipes close as the command ends, unless it has left a process that holds them.
void await_command(pid_t command, OutputPipes& pipes, Orphans& orphans) {
  constexpr Seconds between_looks{0.01};
  for (pipes.close_inlets(); pipes.is_open() && !orphans.has_ended(command);)
    pipes.drain(between_looks);
  orphans.await(command);
}

/// Extends the slice to the end of the new orphans. Returns false if they do not end soon.
bool cover_orphans(Clock::time_point started, OutputPipes& pipes, Orphans& orphans, Slice& slice) {
  constexpr Seconds between_looks{200e-6};
  auto const own_time = Nanoseconds(slice.elapsed_ns);
  auto const limit = own_time + std::max<Nanoseconds>(own_time, orphan_patience);
  for (auto left = orphans.find_new(); !left.empty(); left = orphans.find_new()) {
    while (!left.empty() && Clock::now() - started < limit) {
      pipes.drain(between_looks);
      orphans.has_ended(0);
      std::erase_if(left, [](pid_t orphan) { return ::kill(orphan, 0) != 0; });
    }
    for (pid_t const orphan : left) ::kill(orphan, SIGKILL);
    if (!left.empty()) return false;
    slice.time_ns = slice.elapsed_ns = slice.unpaused_ns =
        Nanoseconds(Clock::now() - started).count();
    ++slice.sleeps;
  }
  auto const cpu_ns = orphans.take_cpu_ns();
  slice.other_cpu_ns += cpu_ns;
  slice.user_ns += cpu_ns;
  return true;
}

/// What a fork sends back, as raw bytes, before the command's last words.
struct ForkAnswer {
  ProcessExit exit;
  Slice slice;
  std::int64_t peak_memory_bytes = 0;
};

}  // namespace

FinishedCommand time_command(ProcessOptions const& options, OutputPipes& pipes, Orphans& orphans,
                             bool covers_orphans) {
  auto const own_cpu = clock_ns(CLOCK_THREAD_CPUTIME_ID);
  Process process(options);
  auto const starting_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - own_cpu;
  await_command(process.id(), pipes, orphans);
  auto const elapsed = Nanoseconds(Clock::now() - process.started()).count();
  auto const main = read_child_state(process.id());
  rusage all{};
  FinishedCommand finished{.exit = process.wait(&all), .peak_memory_bytes = 1024 * all.ru_maxrss};
  auto const user_ns = timeval_ns(all.ru_utime);
  auto const system_ns = timeval_ns(all.ru_stime);
  finished.slice = {
      .iterations = 1,
      .time_ns = elapsed,
      .elapsed_ns = elapsed,
      .unpaused_ns = elapsed,
      .thread_cpu_ns = std::min(elapsed, main.usage.main_cpu_ns + starting_ns),
      .other_cpu_ns = std::max(0.0, user_ns + system_ns - main.usage.main_cpu_ns),
      .run_queue_ns = main.usage.run_queue_ns,
      // Its exit counts as a sleep. If the kernel counts none, it may have slept any time.
      .sleeps = main.shows_sleep ? std::max(0.0, all.ru_nvcsw - 1.0) : 1,
      .preemptions = static_cast<double>(all.ru_nivcsw),
      .page_faults = static_cast<double>(all.ru_minflt + all.ru_majflt),
      .user_ns = user_ns,
      .system_ns = system_ns};
  if (covers_orphans)
    finished.has_left_process = !cover_orphans(process.started(), pipes, orphans, finished.slice);
  pipes.drain({});
  finished.last_words = pipes.tail();
  return finished;
}

FinishedCommand time_command_from_fork(ProcessOptions const& options, OutputPipes& pipes,
                                       Orphans& orphans) {
  auto const [answer, its_answer] = make_pipe();
  auto const child = ::fork();
  if (child < 0) raise_error(with_errno("cannot run " + options.words.at(0)));
  if (child == 0) {
    FinishedCommand finished;
    bool const has_run =
        guarded([&] { finished = time_command(options, pipes, orphans, false); }) == BD_OK;
    ForkAnswer const fixed{finished.exit, finished.slice, finished.peak_memory_bytes};
    write_all(its_answer.get(), std::string(reinterpret_cast<char const*>(&fixed), sizeof fixed) +
                                    (has_run ? finished.last_words : last_failure()));
    ::_exit(has_run ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  pipes.close_inlets();
  orphans.await(child);
  int status = 0;
  ::waitpid(child, &status, 0);
  ::fcntl(answer.get(), F_SETFL, O_NONBLOCK);
  ForkAnswer fixed;
  std::string words(2 * tail_bytes, '\0');
  if (::read(answer.get(), &fixed, sizeof fixed) != sizeof fixed)
    raise_error("the process that started it was killed");
  words.resize(std::max<ssize_t>(0, ::read(answer.get(), words.data(), words.size())));
  if (status != 0) raise_error(words);
  return {fixed.exit, fixed.slice, false, fixed.peak_memory_bytes, words};
}

}  // namespace benchdock::host
