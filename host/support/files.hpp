// Descriptors, and reading and writing whole files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace benchdock::host {

using Path = std::filesystem::path;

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

/// "what: " and the text of errno.
std::string with_errno(std::string const& what);

/// Throws InputError if the file cannot be read or has more than `limit` bytes.
std::string read_file(Path const& path, std::size_t limit = std::string::npos);

/// For /proc and /sys: the trimmed text, or nothing.
std::string read_if_present(Path const& path);

/// False, with errno set, unless every byte was written.
bool write_all(int descriptor, std::string_view bytes);

/// Like write_all, for a socket: if the other end has closed, it fails without raising SIGPIPE.
bool send_all(int socket, std::string_view bytes);

/// Each returns two connected ends that no child inherits, or throws. A pipe is read at the first.
std::pair<Descriptor, Descriptor> make_socket_pair();
std::pair<Descriptor, Descriptor> make_pipe();

/// Whether the path is a device or a pipe, which can be written but not replaced.
bool is_stream(Path const& path);

/// Throws InputError if replace_file could not create the file.
void require_writable(Path const& path);

/// Leaves either the old file or the whole new one, whatever happens. Follows a symbolic link.
void replace_file(Path const& path, std::string_view bytes);

/// An absolute path: a leading `~` is the home folder, and a relative path starts from `folder`.
Path resolve_path(std::string const& text, Path const& folder = {});

/// This executable, and the folder above its `bin`.
Path own_executable();
Path install_prefix();

}  // namespace benchdock::host
