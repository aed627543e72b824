// The janitor waits for the end of a pipe that only the host holds open.
#include "supervisor/reaper.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <random>
#include <set>

#include "support/files.hpp"

namespace benchdock::host {
namespace {

std::vector<int> numbered_entries(Path const& folder) {
  std::vector<int> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error); entry != end(entry);
       entry.increment(error)) {
    auto const name = entry->path().filename().string();
    if (name.find_first_not_of("0123456789") == std::string::npos)
      numbers.push_back(std::stoi(name));
  }
  return numbers;
}

[[noreturn]] void sweep_up_after(int pipe, std::string const& mark) {
  ::setsid();
  for (int const descriptor : numbered_entries("/proc/self/fd")) {
    if (descriptor != pipe) ::close(descriptor);
  }
  std::set<pid_t> groups;
  for (pid_t change = 0; ::read(pipe, &change, sizeof change) == sizeof change;) {
    if (change > 0) groups.insert(change);
    groups.erase(-change);
  }
  for (auto const group : groups) ::kill(-group, SIGKILL);
  for (int const process : numbered_entries("/proc")) {
    auto const environment = read_if_present("/proc/" + std::to_string(process) + "/environ");
    if (environment.find(mark + '\0') != std::string::npos) ::kill(process, SIGKILL);
  }
  ::_exit(0);
}

class Reaper {
 public:
  Reaper() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) return;
    Descriptor const reading(ends[0]);
    pipe_ = Descriptor(ends[1]);
    process_ = ::fork();  // Safe, as the host starts no threads.
    if (process_ == 0) {
      pipe_ = Descriptor();
      sweep_up_after(reading.get(), mark_);
    }
  }
  Reaper(Reaper const&) = delete;
  Reaper& operator=(Reaper const&) = delete;
  ~Reaper() {
    pipe_ = Descriptor();
    if (process_ > 0) ::waitpid(process_, nullptr, 0);
  }

  std::string const& mark() const { return mark_; }

  void tell(pid_t change) const {
    write_all(pipe_.get(), {reinterpret_cast<char const*>(&change), sizeof change});
  }

 private:
  std::string mark_ =
      "BENCHDOCK_RUN=" + std::to_string(::getpid()) + "-" + std::to_string(std::random_device()());
  Descriptor pipe_;
  pid_t process_ = -1;
};

Reaper& reaper() {
  static Reaper instance;
  return instance;
}

}  // namespace

std::string const& descendant_mark() { return reaper().mark(); }
void watch_group(pid_t group) { reaper().tell(group); }
void forget_group(pid_t group) { reaper().tell(-group); }

}  // namespace benchdock::host
