// Each event is written once, and before the thread that caused it goes on.
#include "reach/run_watch.hpp"

#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>
#include <unordered_set>

#include "builds/command_words.hpp"
#include "builds/stamps.hpp"
#include "builds/watch/tracer.hpp"
#include "reach/code_maps.hpp"
#include "support/elf.hpp"
#include "support/registers.hpp"

namespace benchdock::host {
namespace {

/// A loader lists a folder under a path with this ending if it only looks names up in the list.
constexpr std::string_view index_ending = "//.";

/// Returns the file that a path such as /proc/self/exe or /dev/fd/3 leads the thread to.
std::string behind_virtual_path(pid_t thread, std::string path) {
  for (auto const& [start, within] : {std::pair<std::string_view, char const*>{"/proc/self/", ""},
                                      {"/proc/thread-self/", ""},
                                      {"/dev/fd/", "fd/"}}) {
    if (path.starts_with(start))
      path.replace(0, start.size(), fmt::format("/proc/{}/{}", thread, within));
  }
  std::error_code error;
  return canonical(Path(path), error);
}

class RunWatcher final : public TraceListener {
 public:
  explicit RunWatcher(Path const& record)
      : breakpoints_(read_breakpoints(breakpoints_beside(record))),
        record_(::open(record.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {}

  void on_file(pid_t thread, std::string const& given, FileUse use) override {
    // Only a call that has stopped shows that the filter works.
    if (calls_ == 0) write(record_of(TraceEvent::begun));
    if (++calls_ % 1000 == 0) write(record_of(TraceEvent::thousand_calls));
    if (given.starts_with("/proc/") && given.ends_with("/status"))
      check_for_suspicion(thread, given);
    auto path = is_virtual(given) ? behind_virtual_path(thread, given) : given;
    if (use == FileUse::list && path.ends_with(index_ending)) use = FileUse::look;
    while (path.size() > 1 && path.ends_with('/')) path.pop_back();
    if (path.empty() || is_virtual(path) || settled_.contains(static_cast<char>(use) + path))
      return;
    // What is added to a log is no input, and a later reading of it counts by itself.
    if (use == FileUse::append) return;
    if (use == FileUse::read && is_loader_at_work(thread, path)) use = FileUse::look;
    settled_.insert(static_cast<char>(use) + path);
    note(path, event_for(path, use));
    if (use == FileUse::look) note_interpreter(thread, path);
  }

  void on_program(pid_t process) override { on_code(process, 0, UINT64_MAX); }

  void on_unknown_input() override {
    if (!std::exchange(has_unknown_inputs_, true)) write(record_of(TraceEvent::unknown_input));
  }

  void on_code(pid_t thread, std::uint64_t address, std::uint64_t size) override {
    maps_.clear();
    for (auto map : maps_of(thread)) {
      // The kernel may have joined the new mapping with a neighbour.
      if (map.end <= address || (map.start > address && map.start - address >= size)) continue;
      map.offset += std::max(map.start, address) - map.start;
      map.start = std::max(map.start, address);
      if (settled_.insert('x' + map.path).second) note(map.path, TraceEvent::run);
      if (breakpoints_.contains(map.path) && !set_breakpoints(thread, map, breakpoints_[map.path]))
        on_unknown_input();
    }
  }

  bool on_trap(pid_t thread) override {
    auto const address = breakpoint_behind(thread);
    auto const* const map = address ? map_at(thread, *address) : nullptr;
    if (!address || map == nullptr || !breakpoints_.contains(map->path)) return false;
    auto const offset = map->offset + *address - map->start;
    if (!breakpoints_[map->path].contains(offset)) return false;
    auto const hit = record_of(TraceEvent::hit, {}, map->path, std::to_string(offset));
    if (settled_.insert(hit).second) write(hit);
    return remove_breakpoint(thread, *map, *address);
  }

 private:
  /// A record that is not whole must not pass for one, so the traced processes are then ended.
  void write(std::string const& event) const {
    if (!write_all(record_.get(), event)) ::_exit(EXIT_FAILURE);
  }

  static TraceEvent event_for(std::string const& path, FileUse use) {
    if (use == FileUse::look) return TraceEvent::looked;
    if (use == FileUse::list) return TraceEvent::listed;
    if (std::error_code error; use == FileUse::read)
      return is_directory(Path(path), error) ? TraceEvent::listed : TraceEvent::read;
    bool const is_new =
        use == FileUse::place || use == FileUse::overwrite || ::access(path.c_str(), F_OK) != 0;
    return is_new ? TraceEvent::written : TraceEvent::read;
  }

  void note(std::string const& path, TraceEvent event) {
    std::error_code error;
    std::string real_path = weakly_canonical(Path(path), error);
    if (error) real_path = path;
    if (is_virtual(real_path) || written_.contains(real_path)) return;
    if (event == TraceEvent::written) written_.insert(real_path);
    write(record_of(event, path, real_path, stamp_of(path)));
  }

  /// The kernel reads the first line of a script by itself, and may find another script there.
  void note_interpreter(pid_t thread, std::string const& path) {
    if (!is_file(path) || ::access(path.c_str(), X_OK) != 0) return;
    constexpr std::size_t max_line_bytes = 256;
    std::istringstream line(read_start(path, max_line_bytes));
    if (std::string name; line.get() == '#' && line.get() == '!' && line >> name)
      on_file(thread, Path(fmt::format("/proc/{}/cwd", thread)) / name, FileUse::look);
  }

  /// Code that asks whether it is being debugged may take another path than when it is timed.
  void check_for_suspicion(pid_t thread, std::string const& status_file) {
    if (!status_file.starts_with("/proc/self/") && !status_file.starts_with("/proc/thread-self/") &&
        !status_file.starts_with(fmt::format("/proc/{}/", thread)))
      return;
    for (auto const& map : maps_of(thread)) {
      if (breakpoints_.contains(map.path) && settled_.insert('t' + map.path).second &&
          ElfFile(map.path).loaded_bytes().find("TracerPid") != std::string::npos)
        on_unknown_input();
    }
  }

  /// The dynamic loader opens a library only to run it, which its fingerprints cover.
  bool is_loader_at_work(pid_t thread, std::string const& path) {
    if (!is_file(path) || read_start(path, SELFMAG) != ELFMAG) return false;
    auto const registers = read_registers(thread);
    auto const* const map = registers ? map_at(thread, frame_of(*registers).pc) : nullptr;
    return map != nullptr && Path(map->path).filename().string().starts_with("ld-");
  }

  std::vector<MemoryMap> const& maps_of(pid_t thread) {
    auto& known = maps_[thread];
    if (known.empty()) known = code_maps_of(thread);
    return known;
  }

  MemoryMap const* map_at(pid_t thread, std::uint64_t address) {
    auto const& maps = maps_of(thread);
    auto const found = std::ranges::upper_bound(maps, address, {}, &MemoryMap::end);
    return found != maps.end() && found->start <= address ? &*found : nullptr;
  }

  Breakpoints breakpoints_;
  Descriptor record_;
  std::size_t calls_ = 0;
  bool has_unknown_inputs_ = false;
  std::unordered_set<std::string> settled_;
  std::unordered_set<std::string> written_;
  std::map<pid_t, std::vector<MemoryMap>> maps_;  // until any thread maps more code
};

}  // namespace

void watch_worker(Descriptor socket, Path const& record) {
  RunWatcher watcher(record);
  trace_peer(std::move(socket), watcher);
}

}  // namespace benchdock::host
