// Finds a process's descendants in /proc. Not every kernel has the file that lists its children.
#include "support/descendants.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "support/files.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string proc_file(pid_t process, char const* name) {
  return fmt::format("/proc/{}/{}", process, name);
}

pid_t read_process_id(std::string const& text) {
  return static_cast<pid_t>(std::strtol(text.c_str(), nullptr, 10));
}

}  // namespace

pid_t newest_process_id() {
  auto const load = read_start("/proc/loadavg", 128);
  return read_process_id(load.substr(load.rfind(' ') + 1));
}

std::map<pid_t, pid_t> descendants_of(pid_t root) {
  // Ids are given out in a cycle, so only those from the root's to the newest need to be read.
  auto const newest = newest_process_id();
  std::map<pid_t, pid_t> found;
  if (newest == root) return found;
  std::map<pid_t, pid_t> others;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error); entry != end(entry);
       entry.increment(error)) {
    auto const id = read_process_id(entry->path().filename());
    if (id <= 0 || id == root) continue;
    bool const is_in_group = ::getpgid(id) == root;
    if (!is_in_group && id < root && (newest > root || id > newest)) continue;
    (is_in_group ? found : others)[id] =
        read_process_id(proc_field(proc_file(id, "status"), "PPid"));
  }
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (auto const& [id, parent] : others) {
      if (parent == root || found.contains(parent)) has_grown |= found.emplace(id, parent).second;
    }
  }
  return found;
}

void kill_descendants_of(pid_t root) {
  for (auto const& [id, parent] : descendants_of(root))
    ::kill(::getpgid(id) == id ? -id : id, SIGKILL);
}

std::int64_t memory_with_descendants(pid_t root) {
  auto const descendants = descendants_of(root);
  if (descendants.empty()) return 0;
  std::int64_t unshared = 0;
  auto const own = resident_memory(root);
  auto largest = own;
  for (auto const& [id, parent] : descendants) {
    // Between vfork and exec, a child reports its parent's memory as its own.
    if (read_if_present(proc_file(id, "statm")) == read_if_present(proc_file(parent, "statm")))
      continue;
    for (auto const& line : split(read_if_present(proc_file(id, "smaps_rollup")), '\n')) {
      auto const bytes = 1024 * std::strtoll(line.c_str() + (line.find(':') + 1), nullptr, 10);
      if (line.starts_with("Private_")) unshared += bytes;
      if (line.starts_with("Rss:")) largest = std::max<std::int64_t>(largest, bytes);
    }
  }
  // Pages that only descendants share are private to none of them, but the largest one holds them.
  return std::max(own + unshared, largest);
}

}  // namespace benchdock::host
