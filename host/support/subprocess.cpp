// Spawns a program, and collects what it prints in files that have no name.
#include "support/subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/files.hpp"

namespace benchdock::host {

SubprocessOutput run_subprocess(std::vector<std::string> words, std::string_view hidden_prefix) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  std::vector<char*> variables;
  for (auto* const* entry = environ; *entry != nullptr; ++entry) {
    if (hidden_prefix.empty() || !std::string_view(*entry).starts_with(hidden_prefix)) {
      variables.push_back(*entry);
    }
  }
  variables.push_back(nullptr);

  Descriptor const out(::memfd_create("out", MFD_CLOEXEC));
  Descriptor const errors(::memfd_create("errors", MFD_CLOEXEC));
  if (!out || !errors) throw std::runtime_error(with_errno("cannot run " + words[0]));
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, out.get(), STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&files, errors.get(), STDERR_FILENO);
  ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  int const error =
      ::posix_spawnp(&id, arguments[0], &files, &attributes, arguments.data(), variables.data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    errno = error;
    throw InputError(with_errno("cannot run " + words[0]));
  }

  int status = -1;
  while (::waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  auto const text = [](Descriptor const& file) {
    return read_if_present("/proc/self/fd/" + std::to_string(file.get()));
  };
  return {status == 0, text(out), text(errors)};
}

}  // namespace benchdock::host
