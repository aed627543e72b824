// Each command runs beside a watchdog, so that no build outlives benchdock.
#include "builds/making/build_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "support/escape.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

/// Descriptor 3 is a pipe that only benchdock can write to. When that closes, the watchdog asks the
/// process group to end, and make and ninja then remove their half-written files. Git's variables
/// go, as they may be those of a hook in the user's repository.
constexpr char const* watchdog_script = R"({ read -r _ <&3; kill -TERM 0; } &
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
exec "$@" 3<&-)";

}  // namespace

BuildLog::BuildLog(Path file, std::string subject, BuildEvents const& events)
    : path_(std::move(file)),
      file_(::open(path_.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666)),
      subject_(std::move(subject)),
      events_(events) {
  if (!file_) throw InputError(with_errno("cannot write " + path_.string()));
}

std::vector<std::string> BuildLog::last_lines(std::size_t count) const {
  std::string text(400 * count, '\0');
  auto const start = std::max<off_t>(0, ::lseek(file_.get(), 0, SEEK_END) - std::ssize(text));
  text.resize(std::max<ssize_t>(0, ::pread(file_.get(), text.data(), text.size(), start)));
  return host::last_lines(text, count);
}

void BuildLog::run(std::vector<std::string> const& words, Path const& folder,
                   Environment const& variables) {
  using namespace std::chrono_literals;
  write_all(file_.get(), "$ " + shell_words(words) + "\n");

  auto [watched, held] = make_pipe();
  ProcessOptions options{.words = {"sh", "-c", watchdog_script, "sh"},
                         .variables = variables,
                         .folder = folder,
                         .descriptors = {-1, file_.get(), file_.get(), watched.get()}};
  options.words.insert(options.words.end(), words.begin(), words.end());
  Process process(options);
  for (auto next_report = Clock::now(); !process.exit_if_ended();
       std::this_thread::sleep_for(4ms)) {
    if (events_.stop.stop_requested()) held = Descriptor();
    if (Clock::now() < next_report) continue;
    next_report = Clock::now() + 100ms;
    events_.on_progress(subject_ + ": " + join(last_lines(1), ""));
  }
  auto const exit = process.wait();
  events_.on_progress("");
  throw_if_stopped(events_.stop);
  if (!exit.by_signal && exit.number == 0) return;
  constexpr std::size_t shown_lines = 25;
  throw BuildFailed(fmt::format("{} did not build. The log ends:\n    {}\nThe whole log is {}",
                                subject_, join(last_lines(shown_lines), "\n    "), path_.string()),
                    path_);
}

}  // namespace benchdock::host
