// The loader splits its list at spaces and colons, and expands `$`, so a path with those is reached
// through a descriptor.
#include "support/preload.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "support/files.hpp"

namespace benchdock::host {

std::string preload_name(std::string const& library) {
  std::string path = install_prefix() / "lib/benchdock" / library;
  if (path.find_first_of(" :$") == std::string::npos) return path;
  static std::mutex mutex;
  static std::map<std::string, Descriptor> open_files;
  std::scoped_lock const lock(mutex);
  auto& file = open_files[path];
  if (!file) file = Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return fmt::format("/proc/{}/fd/{}", ::getpid(), file.get());
}

}  // namespace benchdock::host
