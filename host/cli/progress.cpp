// Draws the progress bar, and prints each group's failures and warnings as it finishes.
#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/console.hpp"
#include "report/warnings.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string clock_text(Seconds time) {
  auto const seconds = std::max(0L, std::lround(time.count()));
  return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

}  // namespace

Progress::Progress(std::size_t instances)
    : total_(instances),
      is_terminal_(is_terminal(STDERR_FILENO)),
      has_one_reader_(is_terminal_ && stdout_has_reader()) {}

Progress::~Progress() {
  if (is_terminal_) show_status("");
}

void Progress::show(Group const& group, double share) const {
  if (!is_terminal_) return;
  constexpr int width = 20;
  Seconds const spent = Clock::now() - began_;
  auto const done = budget_ ? std::min(1.0, spent / *budget_)
                            : (done_ + std::min(share, 0.95) * group.members.size()) / total_;
  auto const left = done > 0 ? clock_text(spent * (1 - done) / done) : "--:--";
  show_status(fmt::format("[{:<{}}] {}/{}  {} left  {}",
                          std::string(std::lround(done * width), '='), width, done_, total_, left,
                          group.name));
}

void Progress::show_wait(Group const& group, Seconds waited) {
  auto const seconds = static_cast<long>(waited.count());
  if (std::exchange(shown_seconds_, seconds) == seconds || seconds == 0) return;
  if (is_terminal_) {
    show_status(fmt::format("{}/{}  waiting {} s for a start or a set-up  {}", done_, total_,
                            seconds, group.name));
  } else if (std::exchange(last_waiting_group_, group.position) != group.position) {
    print_to_stderr("waiting for a start or a set-up: " + group.name + "\n");
  }
}

void Progress::finish(Group const& group, std::span<Result const> results) {
  done_ += group.members.size();
  auto const left = budget_ ? ", " + clock_text(*budget_ - (Clock::now() - began_)) + " left" : "";
  std::string text =
      is_terminal_ ? "" : fmt::format("[{}/{}{}] {}\n", done_, total_, left, group.name);
  for (auto const& result : results) {
    auto const who = result.side.empty() ? result.id : result.id + " (" + result.side + ")";
    if (is_failure(result.status)) {
      text += fmt::format("{}: {}: {}\n", name_of(result.status), who,
                          printable(first_line(result.message)));
    }
    for (auto const& warning : result.warnings) {
      if (!has_one_reader_ && warnings_.emplace(kind_of_warning(warning)).second)
        text += fmt::format("warning: {}: {}\n", who, warning);
    }
  }
  print_to_stderr(text);
}

}  // namespace benchdock::host
