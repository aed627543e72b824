// Reads and writes whole files, and resolves paths.
#include "support/files.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "support/error.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

/// Appends the rest of the file to `bytes`, stopping early once `bytes` is longer than `limit`.
/// Returns false if the file is not open or a read fails.
bool read_rest(Descriptor const& file, std::string& bytes, std::size_t limit) {
  std::array<char, 16384> block;
  while (file && bytes.size() <= limit) {
    auto const count = ::read(file.get(), block.data(), block.size());
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.append(block.data(), count);
  }
  return static_cast<bool>(file);
}

template <class Write>
bool write_repeatedly(std::string_view bytes, Write const& write_some) {
  while (!bytes.empty()) {
    auto const count = write_some(bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

Path link_target(Path path) {
  std::error_code error;
  for (int hops = 0; hops < 40 && is_symlink(path, error); ++hops) {
    path = path.parent_path() / read_symlink(path, error);
  }
  return path;
}

Path temporary_beside(Path const& path) {
  return path.parent_path() / (".benchdock-" + std::to_string(::getpid()) + ".tmp");
}

Descriptor create(Path const& path) {
  return Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::string with_errno(std::string const& what) {
  return what + ": " + std::generic_category().message(errno);
}

std::string read_file(Path const& path, std::size_t limit) {
  Descriptor const file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes;
  if (!read_rest(file, bytes, limit)) throw InputError(with_errno("cannot read " + path.string()));
  if (bytes.size() > limit) {
    throw InputError(path.string() + " is larger than the limit of " + format_bytes(limit));
  }
  return bytes;
}

bool is_file(Path const& path) {
  std::error_code error;
  return is_regular_file(path, error);
}

bool is_script_file(Path const& path) {
  return is_file(path) && ::access(path.c_str(), X_OK) == 0 && read_start(path, 2) == "#!";
}

std::string read_start(Path const& path, std::size_t size) {
  Descriptor const file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(::read(file.get(), bytes.data(), size), 0));
  return bytes;
}

void write_file(Path const& path, std::string_view bytes) {
  Descriptor const file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_all(file.get(), bytes))
    throw InputError(with_errno("cannot write " + path.string()));
}

std::string read_if_present(Path const& path) {
  std::string bytes;
  read_rest(Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)), bytes, std::string::npos);
  return std::string(trim(bytes));
}

bool write_all(int descriptor, std::string_view bytes) {
  return write_repeatedly(
      bytes, [&](char const* data, std::size_t size) { return ::write(descriptor, data, size); });
}

bool send_all(int socket, std::string_view bytes) {
  return write_repeatedly(bytes, [&](char const* data, std::size_t size) {
    return ::send(socket, data, size, MSG_NOSIGNAL);
  });
}

std::pair<Descriptor, Descriptor> make_socket_pair(int type) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::runtime_error(with_errno("cannot make a socket"));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::runtime_error(with_errno("cannot make a pipe"));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool is_stream(Path const& path) {
  std::error_code error;
  return is_other(status(path, error)) || path == "/dev/stdout" || path == "/dev/stderr";
}

void require_writable(Path const& path) {
  auto const refusal = "cannot write " + path.string();
  std::error_code error;
  if (is_directory(path, error) || !path.has_filename()) {
    throw InputError(refusal + ": it is a folder");
  }
  if (::access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw InputError(with_errno(refusal));
  if (is_stream(path)) return;
  auto const temporary = temporary_beside(link_target(path));
  if (!create(temporary)) throw InputError(with_errno(refusal));
  ::unlink(temporary.c_str());
}

void replace_file(Path const& path, std::string_view bytes) {
  auto const refusal = "cannot write " + path.string();
  if (is_stream(path)) {
    Descriptor const file(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file || !write_all(file.get(), bytes)) throw std::runtime_error(with_errno(refusal));
    return;
  }
  auto const target = link_target(path);
  auto const temporary = temporary_beside(target);
  auto const file = create(temporary);
  if (struct stat old{}; file && ::stat(target.c_str(), &old) == 0) {
    ::fchmod(file.get(), old.st_mode & 0777U);
  }
  if (!file || !write_all(file.get(), bytes) || ::fdatasync(file.get()) != 0 ||
      ::rename(temporary.c_str(), target.c_str()) != 0) {
    auto const message = with_errno(refusal);
    ::unlink(temporary.c_str());
    throw std::runtime_error(message);
  }
}

Path home_folder() {
  if (char const* const home = std::getenv("HOME"); home != nullptr && home[0] == '/') return home;
  std::array<char, 16384> strings;
  passwd entry{};
  passwd* found = nullptr;
  ::getpwuid_r(::geteuid(), &entry, strings.data(), strings.size(), &found);
  return found != nullptr && found->pw_dir[0] == '/' ? found->pw_dir : "";
}

Path resolve_path(std::string const& text, Path const& folder) {
  auto path = folder / text;
  if (text == "~" || text.starts_with("~/")) {
    path = home_folder();
    if (path.empty())
      throw InputError(
          text +
          " starts in the home folder, and this user has none; set HOME to an absolute path");
    path += text.substr(1);
  }
  auto const whole = path.empty() ? std::filesystem::current_path() : absolute(path);
  // The path is simplified only if that does not change which file it names. It can, because ".."
  // after a symbolic link leads to the parent of the link's target.
  std::error_code error;
  auto const tidy = whole.lexically_normal();
  return !exists(whole, error) || equivalent(whole, tidy, error) ? tidy : whole;
}

bool is_same_file(Path const& one, Path const& other) {
  std::error_code error;
  return equivalent(one, other, error);
}

bool is_inside(Path const& path, Path const& folder) {
  std::error_code error;
  auto const relative =
      weakly_canonical(path, error).lexically_relative(weakly_canonical(folder, error));
  return !folder.empty() && !relative.empty() && *relative.begin() != "..";
}

namespace {

Path& chosen_executable() {
  static Path path;
  return path;
}

}  // namespace

Path own_executable() {
  return chosen_executable().empty() ? std::filesystem::read_symlink("/proc/self/exe")
                                     : chosen_executable();
}

void set_own_executable(Path path) { chosen_executable() = std::move(path); }

Path install_prefix() { return own_executable().parent_path().parent_path(); }

}  // namespace benchdock::host
