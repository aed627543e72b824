// A stamp holds the inode's time of change. Unlike the time of modification, tools such as tar and
// `cp -p` cannot set it back.
#include "builds/stamps.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "support/digest.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string stamp_from(struct stat const& about) {
  if (!S_ISREG(about.st_mode) && !S_ISLNK(about.st_mode)) return fmt::format("{:o}", about.st_mode);
  return fmt::format("{:o} {} {} {}.{}", about.st_mode, about.st_ino, about.st_size,
                     about.st_ctim.tv_sec, about.st_ctim.tv_nsec);
}

std::string digest_of_names(Path const& folder) {
  std::error_code error;
  Digest digest;
  for (auto const& path : std::set<Path>(std::filesystem::directory_iterator(folder, error), {}))
    digest.add(path.filename().string());
  return digest.hex();
}

}  // namespace

std::string stamp_of(std::string const& path) {
  struct stat about{};
  if (::stat(path.c_str(), &about) != 0) return "absent";
  std::error_code error;
  return (path.ends_with('/') ? digest_of_names(path) : stamp_from(about)) +
         std::filesystem::read_symlink(path, error).string();
}

bool are_current(Stamps const& stamps) {
  return std::ranges::all_of(stamps,
                             [](auto const& item) { return stamp_of(item.first) == item.second; });
}

Stamps stamps_under(Path const& folder, std::set<std::string> const& left_out) {
  Stamps stamps;
  for (std::filesystem::recursive_directory_iterator
           next(folder, std::filesystem::directory_options::skip_permission_denied),
       end;
       next != end; ++next) {
    auto name = next->path().string().substr(folder.native().size() + 1);
    if (left_out.contains(name)) {
      next.disable_recursion_pending();
    } else if (struct stat about{}; ::lstat(next->path().c_str(), &about) == 0) {
      stamps.emplace(std::move(name), stamp_from(about));
    }
  }
  return stamps;
}

std::optional<std::string> digest_of_file(Path const& file) {
  constexpr std::size_t block_bytes = std::size_t{256} << 10U;
  if (std::error_code error; !is_regular_file(file, error)) return std::nullopt;
  Digest digest;
  std::ifstream in(file, std::ios::binary);
  for (std::string block(block_bytes, '\0'); in;)
    digest.add({block.data(), std::size_t(in.read(block.data(), std::ssize(block)).gcount())});
  return in.eof() ? std::optional(digest.hex()) : std::nullopt;
}

Stamps digests_of(Stamps const& paths) {
  Stamps digests;
  auto const add = [&](Path const& file) {
    if (auto const digest = digests.contains(file) ? std::nullopt : digest_of_file(file))
      digests[file] = *digest;
  };
  for (auto const& [path, stamp] : paths) {
    add(path);
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator next(path, error), end; next != end;
         next.increment(error))
      add(next->path());
  }
  return digests;
}

// A path may hold any byte but zero, so zeros part the fields.
void write_stamps(Path const& file, Stamps const& stamps) {
  std::string text;
  for (auto const& [path, stamp] : stamps) text += path + '\0' + stamp + '\0';
  replace_file(file, text);
}

Stamps read_stamps(Path const& file) {
  auto const parts = split(read_file(file), '\0');
  Stamps stamps;
  for (std::size_t i = 0; i + 1 < parts.size(); i += 2) stamps[parts[i]] = parts[i + 1];
  return stamps;
}

}  // namespace benchdock::host
