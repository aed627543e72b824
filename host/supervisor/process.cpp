// Spawns and ends workers.
#include "supervisor/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "protocol/messages.hpp"
#include "supervisor/reaper.hpp"

namespace benchdock::host {
namespace {

std::vector<std::string> environment_with(Environment variables) {
  for (auto* const* entry = environ; *entry != nullptr; ++entry) {
    std::string_view const text = *entry;
    auto const equals = std::min(text.find('='), text.size());
    variables.try_emplace(std::string(text.substr(0, equals)),
                          text.substr(std::min(equals + 1, text.size())));
  }
  std::vector<std::string> entries{descendant_mark()};
  for (auto const& [name, value] : variables)
    entries.push_back(std::string(name).append("=").append(value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

/// Returns 0 or an errno.
int spawn_worker(pid_t& id, Environment const& variables, int socket, int output) {
  auto environment = environment_with(variables);
  static auto const program = own_executable().string();
  std::vector<std::string> words{program, std::string(worker_flag), std::to_string(::getpid())};

  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  ::posix_spawn_file_actions_adddup2(&files, socket, worker_descriptor);
  ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // What the host itself inherited, such as a build tool's pipes, is no plugin's to write to.
  ::posix_spawn_file_actions_addclosefrom_np(&files, worker_descriptor + 1);

  sigset_t none;
  sigset_t all;
  ::sigemptyset(&none);
  ::sigfillset(&all);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &none);
  ::posix_spawnattr_setsigdefault(&attributes, &all);
  ::posix_spawnattr_setflags(
      &attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  // /proc/self/exe is this very build, even if the file has been replaced since.
  auto const error = ::posix_spawn(&id, "/proc/self/exe", &files, &attributes,
                                   pointers_to(words).data(), pointers_to(environment).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

void prepend_to(Environment& variables, std::string const& name, std::string const& item) {
  char const* const inherited = std::getenv(name.c_str());
  auto& list = variables.try_emplace(name, inherited != nullptr ? inherited : "").first->second;
  list = list.empty() ? item : item + ":" + list;
}

Process::Process(Environment const& variables) {
  std::array<int, 2> sockets{-1, -1};
  std::array<int, 2> pipe{-1, -1};
  bool const is_open = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0 &&
                       ::pipe2(pipe.data(), O_CLOEXEC) == 0;
  socket_ = Descriptor(sockets[0]);
  output_ = Descriptor(pipe[0]);
  Descriptor const its_socket(sockets[1]);
  Descriptor const its_output(pipe[1]);
  if (is_open) errno = spawn_worker(id_, variables, its_socket.get(), its_output.get());
  if (errno != 0) throw std::runtime_error(with_errno("cannot start a worker"));
  watch_group(id_);
  ::fcntl(output_.get(), F_SETFL, O_NONBLOCK);
}

Process::~Process() {
  signal_group(SIGKILL);
  forget_group(id_);
  ::waitpid(id_, nullptr, 0);
}

void Process::signal_group(int signal) const {
  ::kill(-id_, signal);
  if (signal == SIGKILL) ::kill(id_, signal);  // It may have left its group.
}

void Process::signal_main_thread(int signal) const { ::syscall(SYS_tgkill, id_, id_, signal); }

std::optional<Exit> Process::exit() const {
  siginfo_t info{};
  if (::waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
    return std::nullopt;
  return Exit{info.si_code != CLD_EXITED, info.si_status};
}

}  // namespace benchdock::host
