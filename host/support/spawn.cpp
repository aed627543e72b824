// This uses vfork, because posix_spawn in glibc 2.28 can neither change the child's folder nor
// close its other descriptors. The child shares this process's memory, so it makes only system
// calls.
#include "support/spawn.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "support/machine.hpp"

namespace benchdock::host {

std::vector<char*> pointers_to(std::vector<std::string> const& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(),
                         [](std::string const& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

Spawn::Spawn(ProcessOptions const& options, std::vector<std::string> environment)
    : options_(options),
      environment_(std::move(environment)),
      word_pointers_(pointers_to(options.words)),
      environment_pointers_(pointers_to(environment_)),
      sources_(options.descriptors) {
  // Each source lies above all the targets, so the child overwrites none before it has copied it.
  auto const count = static_cast<int>(sources_.size());
  for (auto& source : sources_) {
    if (source < 0) source = copies_.emplace_back(::open("/dev/null", O_RDWR | O_CLOEXEC)).get();
    if (source < count)
      source = copies_.emplace_back(::fcntl(source, F_DUPFD_CLOEXEC, count)).get();
    if (source < 0) throw std::runtime_error(with_errno("cannot start a process"));
  }
  descriptor_limit_ =
      static_cast<int>(std::strtol(proc_field("/proc/self/status", "FDSize").c_str(), nullptr, 10));
}

void Spawn::become_child() const {
  if ((options_.has_own_session ? ::setsid() : ::setpgid(0, 0)) < 0) return;
  if (!options_.folder.empty() && ::chdir(options_.folder.c_str()) != 0) return;
  int next = 0;
  for (int const source : sources_) {
    if (::dup2(source, next++) < 0) return;
  }
  while (next < descriptor_limit_) ::close(next++);

  for (int signal = 1; signal < NSIG; ++signal) (void)std::signal(signal, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);

  auto const& file = options_.executable.empty() ? options_.words[0] : options_.executable;
  (file.find('/') == std::string::npos ? ::execvpe : ::execve)(file.c_str(), word_pointers_.data(),
                                                               environment_pointers_.data());
}

pid_t Spawn::start() const {
  auto const& name = options_.words.at(0);
  // No handler of this process may run in the child.
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  int volatile error = 0;
  // NOLINTBEGIN(bugprone-unsafe-functions,clang-analyzer-unix.Vfork)
  pid_t const id = ::vfork();
  if (id == 0) {
    become_child();
    error = errno;
    ::_exit(EXIT_FAILURE);
  }
  // NOLINTEND(bugprone-unsafe-functions,clang-analyzer-unix.Vfork)
  if (id < 0) error = errno;
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (error == 0) return id;
  if (id > 0) ::waitpid(id, nullptr, 0);
  throw std::system_error(error, std::generic_category(), "cannot run " + name);
}

}  // namespace benchdock::host
