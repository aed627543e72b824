// Each command runs beside a watchdog, so that no build outlives benchdock.
#include "builds/making/build_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "builds/internal_commands.hpp"
#include "builds/layouts/deferred_link.hpp"
#include "support/digest.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

/// A build inherits none of these, so they cannot change it. Git's may be those of a hook in the
/// user's repository, and the others differ from one shell or terminal to the next.
constexpr std::string_view withheld_variables =
    "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE BENCHDOCK_CACHE_SIZE _ OLDPWD PWD SHLVL COLUMNS LINES "
    "SSH_CLIENT SSH_CONNECTION SSH_TTY TMUX TMUX_PANE WINDOWID XDG_SESSION_ID";

/// Descriptor 3 is a pipe that only benchdock can write to. When that closes, the watchdog asks the
/// process group to end.
std::string watchdog_script() {
  return fmt::format("{{ read -r _ <&3; kill -TERM 0; }} &\nunset {}\nexec \"$@\" 3<&-",
                     withheld_variables);
}

}  // namespace

std::string digest_of_environment() {
  auto ignored = split(withheld_variables, ' ');
  ignored.emplace_back("TMPDIR");  // Each command of a build gets a new one.
  std::set<std::string> entries;
  for (auto* const* entry = environ; *entry != nullptr; ++entry) {
    std::string const text = *entry;
    if (std::ranges::count(ignored, text.substr(0, text.find('='))) == 0) entries.insert(text);
  }
  Digest digest;
  for (auto const& entry : entries) digest.add(entry);
  return digest.hex();
}

BuildLog::BuildLog(BuildFolder folder, std::string subject, bool is_watched, Words const& ignored,
                   BuildEvents const& events)
    : folder_(std::move(folder)),
      file_(::open(folder_.log().c_str(), O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666)),
      subject_(std::move(subject)),
      watcher_(watch_command(folder_, is_watched, ignored)),
      variables_(expect_links(folder_)),
      events_(events) {
  if (!file_) throw InputError(with_errno("cannot write " + folder_.log().string()));
  // LeakSanitizer makes a traced program fail, and a build may run one that it has made.
  append_to(variables_, "LSAN_OPTIONS", "detect_leaks=0");
}

std::vector<std::string> BuildLog::last_lines(std::size_t count) const {
  std::string text(400 * count, '\0');
  auto const start = std::max<off_t>(0, ::lseek(file_.get(), 0, SEEK_END) - std::ssize(text));
  text.resize(std::max<ssize_t>(0, ::pread(file_.get(), text.data(), text.size(), start)));
  return host::last_lines(text, count);
}

bool BuildLog::succeeds(Words const& words, Path const& folder, Environment variables) {
  using namespace std::chrono_literals;
  auto [watched, held] = make_pipe();
  variables.insert(variables_.begin(), variables_.end());
  Process process({.words = concatenate({{"sh", "-c", watchdog_script(), "sh"}, watcher_, words}),
                   .variables = std::move(variables),
                   .folder = folder,
                   .descriptors = {-1, file_.get(), file_.get(), watched.get()}});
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
  collect_sightings(folder_, sightings_);
  return exit.is_success();
}

bool BuildLog::is_watching() { return succeeds({"true"}, {}, {}) && !sightings_.was_refused; }

void BuildLog::run(Words const& words, Path const& folder, Environment variables) {
  write_all(file_.get(), "$ " + shell_words(words) + "\n");
  if (succeeds(words, folder, std::move(variables))) return;
  constexpr std::size_t shown_lines = 25;
  throw BuildFailed(
      fmt::format("{} did not build. The log ends:\n    {}\nThe whole log is {}", subject_,
                  join(last_lines(shown_lines), "\n    "), folder_.log().string()),
      folder_.log());
}

}  // namespace benchdock::host
