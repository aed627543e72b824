// The worker may share the command's CPU, so it must not wake for each write. The pipes are large,
// and are emptied in batches, without copying their bytes.
#include "worker/children/output_pipes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "support/error.hpp"

namespace benchdock::host {
namespace {

/// Together these two let a command write 5 GB a second before it has to wait.
constexpr int pipe_bytes = 1 << 20;
constexpr Seconds batch_time{200e-6};

}  // namespace

int OutputPipes::add(OutputFile const* kept) {
  auto [outlet, inlet] = make_pipe();
  ::fcntl(outlet.get(), F_SETFL, O_NONBLOCK);
  ::fcntl(outlet.get(), F_SETPIPE_SZ, pipe_bytes);
  return pipes_.emplace_back(Pipe{std::move(outlet), std::move(inlet), kept}).inlet.get();
}

void OutputPipes::close_inlets() {
  for (auto& pipe : pipes_) pipe.inlet = Descriptor();
}

bool OutputPipes::is_open() const {
  return std::ranges::any_of(pipes_, [](Pipe const& pipe) { return pipe.outlet.get() >= 0; });
}

bool OutputPipes::await(short events, Seconds limit) const {
  std::vector<pollfd> watched;
  watched.reserve(pipes_.size());
  for (auto const& pipe : pipes_) watched.push_back({pipe.outlet.get(), events, 0});
  timespec const wait{0, std::chrono::duration_cast<std::chrono::nanoseconds>(limit).count()};
  return ::ppoll(watched.data(), watched.size(), &wait, nullptr) > 0;
}

void OutputPipes::empty(Pipe& pipe) {
  static Descriptor const sink(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  int waiting = 0;
  ::ioctl(pipe.outlet.get(), FIONREAD, &waiting);
  if (std::cmp_greater(waiting, tail_bytes))
    ::splice(pipe.outlet.get(), nullptr, sink.get(), nullptr, waiting - tail_bytes,
             SPLICE_F_NONBLOCK);
  std::array<char, 2 * tail_bytes> block;
  auto const count = ::read(pipe.outlet.get(), block.data(), block.size());
  if (count == 0) pipe.outlet = Descriptor();
  if (count <= 0) return;
  pipe.tail.append(block.data(), count);
  pipe.tail.erase(0, pipe.tail.size() - std::min(pipe.tail.size(), tail_bytes));
}

void OutputPipes::keep(Pipe& pipe) {
  constexpr std::int64_t max_bytes = std::int64_t{1} << 30U;
  std::array<char, 1 << 16> block;
  ssize_t count = 0;
  while ((count = ::read(pipe.outlet.get(), block.data(), block.size())) > 0) {
    if (!write_all(pipe.kept->descriptor(), {block.data(), static_cast<std::size_t>(count)}))
      throw InputError(with_errno("cannot keep its output in a temporary file"));
    if (pipe.kept->size() > max_bytes) throw InputError("it printed over 1 GiB to one stream");
  }
  if (count == 0) pipe.outlet = Descriptor();
}

void OutputPipes::drain(Seconds limit) {
  if (!await(POLLIN, limit)) return;
  await(0, batch_time);
  for (auto& pipe : pipes_) {
    if (pipe.outlet) pipe.kept != nullptr ? keep(pipe) : empty(pipe);
  }
}

std::string OutputPipes::tail() const {
  return pipes_.empty() ? "" : last_words_in(pipes_.back().tail);
}

}  // namespace benchdock::host
