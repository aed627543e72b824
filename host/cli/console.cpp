// Writes to the standard streams.
#include "cli/console.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "support/escape.hpp"
#include "support/files.hpp"

namespace benchdock::host {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

std::string status_line;
bool is_mid_line = false;
int results_descriptor = STDOUT_FILENO;

void draw(std::string const& above, bool was_shown) {
  write_all(STDERR_FILENO,
            std::string(was_shown ? erase_line : "") + above + (is_mid_line ? "" : status_line));
}

}  // namespace

bool is_terminal(int descriptor) {
  char const* const kind = std::getenv("TERM");
  return ::isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool stdout_has_reader() { return ::isatty(results_descriptor) != 0; }

bool stdout_wants_colour() {
  char const* const refusal = std::getenv("NO_COLOR");
  return is_terminal(results_descriptor) && (refusal == nullptr || *refusal == '\0');
}

void show_status(std::string text) {
  winsize window{};
  ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  std::size_t const columns = window.ws_col > 0 ? window.ws_col : 80;
  text = printable(text);
  std::size_t end = 0;
  for (std::size_t used = 1; used < columns && end < text.size(); ++used) {
    end += character_length(std::string_view(text).substr(end));
  }
  bool const was_shown = !status_line.empty() && !is_mid_line;
  status_line = text.substr(0, end);
  draw(std::exchange(is_mid_line, false) ? "\n" : "", was_shown);
}

void print_to_stderr(std::string_view text) {
  if (text.empty()) return;
  bool const was_shown = !status_line.empty() && !is_mid_line;
  is_mid_line = !text.ends_with('\n');
  draw(printable_lines(text), was_shown);
}

void print_warning(std::string_view text) {
  print_to_stderr((is_mid_line ? "\nwarning: " : "warning: ") + std::string(text) + "\n");
}

void print_error(std::string_view text) {
  print_to_stderr("benchdock: " + std::string(text) + "\n");
}

void keep_stdout_for_results() {
  results_descriptor = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

void occupy_standard_descriptors() {
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (::fcntl(descriptor, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

void print_to_stdout(std::string_view text) {
  if (!write_all(results_descriptor, text))
    throw std::runtime_error(with_errno("cannot write to standard output"));
}

}  // namespace benchdock::host
