// The files behind state.fixture(), which one worker makes and all the others map.
#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "support/digest.hpp"
#include "support/files.hpp"

/// The object behind the ABI's handle for a fixture that is being made.
struct bd_fixture {
  /// Throws Error.
  void write(std::string_view bytes);

  benchdock::host::Path path;
  benchdock::host::Descriptor file;
  benchdock::host::Digest contents;
  bool is_spoilt = false;  // a write has failed
};

namespace benchdock::host {

/// Serves one instance. What it returns stays valid for the life of the process, but counts as
/// memory only while this object lives.
class Fixtures {
 public:
  using Make = std::function<void(bd_fixture&)>;

  Fixtures() = default;
  Fixtures(Fixtures const&) = delete;
  Fixtures& operator=(Fixtures const&) = delete;
  ~Fixtures();

  /// Calls `make` unless a worker with the same `prefix` has already made the fixture of that
  /// `scope` and `key`. Throws Error.
  std::string_view obtain(Path const& prefix, std::string const& scope, std::string const& key,
                          Make const& make);

 private:
  std::recursive_mutex mutex_;
  std::set<std::string> being_made_;
  std::vector<std::string_view> in_use_;
};

}  // namespace benchdock::host
