// Moves pages by copy-on-write: while a child process shares a page, a write makes the kernel give
// this process a new copy. Nothing here uses the heap, so as not to disturb the case's allocations.
#include "worker/pages.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <random>
#include <span>

#include "support/files.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

/// Pages are moved in runs of at most this many, in random order. Otherwise the kernel would hand
/// the same physical pages back together.
constexpr std::size_t max_run_pages = 16;

struct PageRun {
  std::size_t first;
  std::size_t count;
};

/// Lists the pages that this process has written and shares with no other process.
class OwnPages {
 public:
  /// Returns the pages as runs of neighbours, or an empty span if they could not all be listed.
  std::span<PageRun> find(std::size_t page_bytes) {
    count_ = 0;
    Descriptor const maps(::open("/proc/self/maps", O_RDONLY | O_CLOEXEC));
    Descriptor const pagemap(::open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
    std::size_t size = 0;
    for (ssize_t got = 0; (got = ::read(maps.get(), text_.data() + size, text_.size() - size)) > 0;)
      size += got;
    if (size == text_.size()) return {};
    // Each line of /proc/self/maps starts like "7f00-7f80 rw-p".
    for (char const *line = text_.data(), *const end = line + size; line < end;
         line = std::find(line, end, '\n') + 1) {
      std::size_t from = 0;
      std::size_t to = 0;
      char const* const dash = std::from_chars(line, end, from, 16).ptr;
      std::string_view const rest(std::from_chars(dash + 1, end, to, 16).ptr, end);
      if (rest.starts_with(" rw-p") && !search(pagemap, from / page_bytes, to / page_bytes))
        return {};
    }
    return {runs_.data(), count_};
  }

 private:
  bool search(Descriptor const& pagemap, std::size_t page, std::size_t end) {
    constexpr std::uint64_t present_and_exclusive = 1ULL << 63U | 1ULL << 56U;
    constexpr std::uint64_t of_a_file = 1ULL << 61U;
    std::array<std::uint64_t, 512> entries;
    while (page < end) {
      auto const some = std::span(entries).first(std::min(entries.size(), end - page));
      auto const bytes = static_cast<ssize_t>(some.size_bytes());
      if (::pread(pagemap.get(), some.data(), bytes, page * sizeof some[0]) != bytes) return false;
      for (auto const entry : some) {
        bool const is_own = (entry & (present_and_exclusive | of_a_file)) == present_and_exclusive;
        if (is_own && !add(page)) return false;
        ++page;
      }
    }
    return true;
  }

  bool add(std::size_t page) {
    auto* const last = count_ > 0 ? &runs_[count_ - 1] : nullptr;
    if (last != nullptr && last->first + last->count == page && last->count < max_run_pages) {
      ++last->count;
    } else if (count_ < runs_.size()) {
      runs_[count_++] = {page, 1};
    } else {
      return false;
    }
    return true;
  }

  std::array<char, 128 << 10> text_;
  std::array<PageRun, 4096> runs_;
  std::size_t count_;
};

/// A child process that does nothing but share this process's pages. It is made with clone, not
/// fork, so it runs none of the plugin's atfork handlers and sends no SIGCHLD.
class PageHolder {
 public:
  PageHolder() {
    alignas(64) static std::array<char, 64 << 10> stack;
    sigset_t all;
    sigset_t before;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    auto const hold = [](void* /*unused*/) { return ::pause(); };
    id_ = ::clone(hold, stack.data() + stack.size(), CLONE_FILES | CLONE_FS, nullptr);
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }
  PageHolder(PageHolder const&) = delete;
  PageHolder& operator=(PageHolder const&) = delete;
  ~PageHolder() {
    if (!holds()) return;
    ::kill(id_, SIGKILL);
    while (::waitpid(id_, nullptr, __WALL) < 0 && errno == EINTR) {
    }
  }

  bool holds() const { return id_ > 0; }

 private:
  pid_t id_;
};

}  // namespace

std::size_t move_pages() {
  if (::madvise(nullptr, 0, MADV_POPULATE_WRITE) != 0) return 0;
  static OwnPages own_pages;
  static std::minstd_rand random(Clock::now().time_since_epoch().count());
  auto const page_bytes = static_cast<std::size_t>(::getpagesize());
  auto const runs = own_pages.find(page_bytes);
  if (runs.empty()) return 0;
  std::ranges::shuffle(runs, random);

  PageHolder const holder;
  if (!holder.holds()) return 0;
  std::size_t moved = 0;
  for (auto const& [first, count] : runs) {
    auto* const start = reinterpret_cast<void*>(first * page_bytes);
    if (::madvise(start, count * page_bytes, MADV_POPULATE_WRITE) == 0) moved += count;
  }
  return moved;
}

}  // namespace benchdock::host
