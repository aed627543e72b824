// Provides file descriptors, paths, and functions that read and write whole files.
#pragma once

#include <sys/socket.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace benchdock::host {

using Path = std::filesystem::path;

/// Owns a file descriptor, and closes it when destroyed.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Returns `what`, followed by a colon and the description of the current errno.
std::string with_errno(std::string const& what);

/// Returns whether the path leads to a regular file. Any word may be tried, however long.
bool is_file(Path const& path);

/// Returns whether the file starts with #!, and may be run.
bool is_script_file(Path const& path);

/// Throws InputError if the file cannot be read or has more than `limit` bytes.
std::string read_file(Path const& path, std::size_t limit = std::string::npos);

/// Returns the first `size` bytes of the file, or as many as can be read.
std::string read_start(Path const& path, std::size_t size);

/// Creates or overwrites a file that nobody else reads meanwhile. Throws InputError.
void write_file(Path const& path, std::string_view bytes);

/// Returns the file's text, trimmed, or an empty string if it cannot be read. Meant for /proc and
/// /sys.
std::string read_if_present(Path const& path);

/// Writes all the bytes. On failure it returns false, and errno says why.
bool write_all(int descriptor, std::string_view bytes);

/// Like write_all, for a socket: if the other end has closed, it fails without raising SIGPIPE.
bool send_all(int socket, std::string_view bytes);

/// Each function returns two connected descriptors that no child process inherits, or throws. The
/// first descriptor of a pipe is its read end.
std::pair<Descriptor, Descriptor> make_socket_pair(int type = SOCK_STREAM);
std::pair<Descriptor, Descriptor> make_pipe();

/// Returns whether the path is a device or a pipe, which can be written to but not replaced.
bool is_stream(Path const& path);

/// Throws InputError if replace_file could not create the file.
void require_writable(Path const& path);

/// Replaces the file atomically, so that a crash leaves either the old file or the whole new one.
/// It follows a symbolic link. A device or a pipe is simply written to.
void replace_file(Path const& path, std::string_view bytes);

/// Returns HOME if that is an absolute path, or else the user's folder in the password database.
/// The result is empty if there is neither.
Path home_folder();

/// Returns an absolute path. A leading `~` is the home folder, and a relative path starts from
/// `folder`, or from the current folder by default.
Path resolve_path(std::string const& text, Path const& folder = {});

/// Returns whether both paths lead to one file, which exists.
bool is_same_file(Path const& one, Path const& other);

/// Returns whether `path` is `folder` or lies under it, once symbolic links are followed.
bool is_inside(Path const& path, Path const& folder);

/// Returns the path of the running executable. A front end that is a library, in some other
/// program, first sets it to that of the `benchdock` that it was installed with.
Path own_executable();
void set_own_executable(Path path);
/// Returns the parent of the folder that holds the running executable, which is normally `bin`.
Path install_prefix();

}  // namespace benchdock::host
