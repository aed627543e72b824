// Each file gives at most one event of inotify, so the kernel's queue of them stays short.
#include "builds/watch/open_watch.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <cerrno>

#include "support/error.hpp"

namespace benchdock::host {

OpenWatch::OpenWatch(std::set<std::string> const& files) {
  if (files.empty()) return;
  events_ = Descriptor(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  for (auto const& file : files) {
    int const watch =
        events_ ? ::inotify_add_watch(events_.get(), file.c_str(), IN_OPEN | IN_ONESHOT) : -1;
    if (watch >= 0) {
      files_[watch] = file;
    } else if (!events_ || errno == ENOSPC) {
      throw InputError("cannot watch " + file + "; raise the limits in /proc/sys/fs/inotify");
    }
  }
}

std::optional<std::string> OpenWatch::first_opened() {
  // An event for a file, unlike one for a folder, has no name after it.
  for (inotify_event event{}; !opened_ && ::read(events_.get(), &event, sizeof event) > 0;) {
    if ((event.mask & IN_OPEN) != 0) opened_ = files_.at(event.wd);
  }
  return opened_;
}

}  // namespace benchdock::host
