// Reads a worker's output from its pipe, and passes it on in whole lines.
#include "supervisor/output_relay.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>

#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

constexpr std::size_t max_relayed = std::size_t{64} << 10U;
constexpr std::size_t tail_bytes = 2000;
constexpr std::size_t tail_lines = 12;

}  // namespace

bool OutputRelay::drain(int pipe) {
  // The buffer is as large as a pipe, so one read is enough. Reading only once keeps a plugin that
  // prints without end from trapping the supervisor here.
  thread_local std::array<char, std::size_t{64} << 10U> block;
  auto const count = ::read(pipe, block.data(), block.size());
  if (count <= 0) return count < 0 && (errno == EAGAIN || errno == EINTR);
  std::string_view const text(block.data(), count);

  unfinished_ += text.substr(0, max_relayed - std::min(total_, max_relayed));
  auto const lines = unfinished_.rfind('\n') + 1;
  if (lines > 0) sink_(std::string_view(unfinished_).substr(0, lines));
  unfinished_.erase(0, lines);

  total_ += text.size();
  tail_ += text.substr(text.size() - std::min(text.size(), tail_bytes));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), tail_bytes));
  return true;
}

std::string OutputRelay::tail() const { return join(last_lines(tail_, tail_lines), "\n"); }

void OutputRelay::finish() {
  if (!unfinished_.empty()) sink_(unfinished_ + "\n");
  if (total_ > max_relayed) {
    sink_("[" + format_bytes(total_ - max_relayed) +
          " more of this worker's output is not shown]\n");
  }
  *this = OutputRelay(std::move(sink_));
}

}  // namespace benchdock::host
