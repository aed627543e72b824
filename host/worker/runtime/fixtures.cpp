// A fixture lasts for one command, since nothing tells which files it was made from. Its file is
// named after its contents, and each side has a symbolic link to that. So a fixture that was cut
// short has no link, and sides that make the same bytes get the same pages, with the same luck.
#include "worker/runtime/fixtures.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "model/plugin_file.hpp"
#include "support/escape.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/peak_memory.hpp"

void bd_fixture::write(std::string_view bytes) {
  namespace host = benchdock::host;
  is_spoilt = is_spoilt || !host::write_all(file.get(), bytes);
  if (is_spoilt)
    host::raise_error(host::with_errno("cannot write a fixture in " + path.parent_path().string()) +
                      "; TMPDIR chooses another folder");
  contents.add(std::hash<std::string_view>{}(bytes));
}

namespace benchdock::host {
namespace {

Descriptor open_or_raise(Path const& path, int flags) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0600));
  if (!file) raise_error(with_errno("cannot open " + path.string()));
  return file;
}

/// Waits for a lock on the file. It ends the lock outright, as a forked child may share it.
class HeldLock {
 public:
  explicit HeldLock(Path const& path) : file_(open_or_raise(path, O_RDWR | O_CREAT)) {
    TEMP_FAILURE_RETRY(::flock(file_.get(), LOCK_EX));
  }
  HeldLock(HeldLock const&) = delete;
  HeldLock& operator=(HeldLock const&) = delete;
  ~HeldLock() { ::flock(file_.get(), LOCK_UN); }

 private:
  Descriptor file_;
};

void make_file(Path const& link, std::string key, Fixtures::Make const& make) {
  auto const part = Path(link) += ".part";
  bd_fixture fixture{part, open_or_raise(part, O_WRONLY | O_CREAT | O_TRUNC)};
  leave_out_of_peak([&] { make(fixture); });
  if (fixture.is_spoilt)
    raise_error("a part of the fixture " + in_quotes(key) + " could not be written");
  // A report names the file if the sides' fixtures differ.
  constexpr std::size_t max_named_bytes = 40;
  key.resize(std::min({key.size(), key.find(" of "), max_named_bytes}));
  std::ranges::replace_if(key, [](char c) { return !is_plain_name({&c, 1}); }, '_');
  auto const file = link.parent_path() / ("fixture-" + key + "-" + fixture.contents.hex());
  if (::link(fixture.path.c_str(), file.c_str()) != 0 && errno != EEXIST)
    raise_error(with_errno("cannot keep the fixture " + file.string()));
  remove(fixture.path);
  create_symlink(file, link);
}

/// Maps all the pages at once, so that no page fault is timed. A file always gets the same address.
std::string_view map_file(Path const& path) {
  static std::map<Path, void*> addresses;
  auto const size = file_size(path);
  if (size == 0) return "";
  auto& address = addresses[path];
  void* const mapped = ::mmap(address, size, PROT_READ,
                              MAP_SHARED | MAP_POPULATE | (address != nullptr ? MAP_FIXED : 0),
                              open_or_raise(path, O_RDONLY).get(), 0);
  if (mapped == MAP_FAILED) raise_error(with_errno("cannot map the fixture " + path.string()));
  return {static_cast<char const*>(address = mapped), size};
}

}  // namespace

Fixtures::~Fixtures() {
  for (auto const bytes : in_use_) {
    if (!bytes.empty()) ::madvise(const_cast<char*>(bytes.data()), bytes.size(), MADV_DONTNEED);
  }
}

std::string_view Fixtures::obtain(Path const& prefix, std::string const& scope,
                                  std::string const& key, Make const& make) {
  std::scoped_lock const threads(mutex_);
  if (being_made_.contains(key)) raise_error("the fixture " + in_quotes(key) + " asks for itself");
  auto const name = Digest().add(scope).add(key).hex();
  auto const link = Path(prefix) += "-" + name;
  HeldLock const workers(prefix.parent_path() / (name + ".lock"));
  if (!is_symlink(link)) {
    being_made_.insert(key);
    auto const status = guarded([&] { make_file(link, key, make); });
    being_made_.erase(key);
    require_ok(status);
  }
  return in_use_.emplace_back(map_file(read_symlink(link)));
}

}  // namespace benchdock::host
