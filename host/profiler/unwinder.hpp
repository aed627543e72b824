// Walks the stack of a stopped thread by the call frame information in its files, so it needs no
// frame pointers.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "support/registers.hpp"

namespace benchdock::host {

/// An instruction, by its file and its address in that file.
struct CodeAddress {
  std::size_t file = 0;
  std::uint64_t address = 0;

  auto operator<=>(CodeAddress const&) const = default;
};

/// The innermost frame comes first. An outer frame's address lies within its call instruction.
using CallStack = std::vector<CodeAddress>;

class Unwinder {
 public:
  Unwinder();
  Unwinder(Unwinder const&) = delete;
  Unwinder& operator=(Unwinder const&) = delete;
  ~Unwinder();

  CallStack unwind(pid_t process, FrameRegisters registers);
  /// Call this when a process starts another program, or ends.
  void forget(pid_t process) { mappings_.erase(process); }

  /// Returns the paths that CodeAddress::file counts in. Code in no file has a name such as [vdso].
  std::vector<std::string> const& files() const { return paths_; }

 private:
  class FrameTable;
  struct Mapping {
    std::uint64_t start = 0;
    std::uint64_t offset = 0;
    std::size_t file = 0;
  };
  using Mappings = std::map<std::uint64_t, Mapping>;  // by their ends

  void read_mappings(pid_t process, Mappings& mappings);
  std::optional<CodeAddress> locate(pid_t process, std::uint64_t pc, bool is_certain);

  std::vector<std::string> paths_;
  std::vector<std::unique_ptr<FrameTable>> tables_;
  std::map<pid_t, Mappings> mappings_;
};

}  // namespace benchdock::host
