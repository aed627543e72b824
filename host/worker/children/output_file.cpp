// An output may be larger than the memory, so it is read a block at a time.
#include "worker/children/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::size_t output_block_bytes = 1U << 16U;

}  // namespace

OutputFile::OutputFile() {
  auto name = (std::filesystem::temp_directory_path() / "benchdock-output-XXXXXX").string();
  file_ = Descriptor(::mkostemp(name.data(), O_APPEND | O_CLOEXEC));
  if (!file_) throw InputError(with_errno("cannot make a temporary file, " + name));
  ::unlink(name.c_str());
}

void OutputFile::clear() const {
  if (::ftruncate(file_.get(), 0) != 0)
    throw InputError(with_errno("cannot empty a temporary file"));
}

std::int64_t OutputFile::size() const { return ::lseek(file_.get(), 0, SEEK_END); }

std::string OutputFile::read(std::int64_t offset, std::size_t max_bytes) const {
  std::string bytes(max_bytes, '\0');
  bytes.resize(std::max<ssize_t>(0, ::pread(file_.get(), bytes.data(), bytes.size(), offset)));
  return bytes;
}

std::string OutputFile::tail() const {
  return last_words_in(
      read(std::max<std::int64_t>(0, size() - std::int64_t{tail_bytes}), tail_bytes));
}

std::string last_words_in(std::string const& tail) {
  constexpr std::size_t max_lines = 12;
  return join(last_lines(tail, max_lines), "\n");
}

std::string digest_of(OutputFile const& file) {
  Digest digest;
  for (std::int64_t offset = 0; offset < file.size(); offset += output_block_bytes)
    digest.add(file.read(offset, output_block_bytes));
  return digest.hex();
}

std::string first_difference(OutputFile const& expected, OutputFile const& found) {
  std::int64_t line = 1;
  for (std::int64_t offset = 0;; offset += output_block_bytes) {
    auto const one = expected.read(offset, output_block_bytes);
    auto const other = found.read(offset, output_block_bytes);
    auto const same = std::ranges::mismatch(one, other).in1 - one.begin();
    line += std::count(one.begin(), one.begin() + same, '\n');
    if (one == other && !one.empty()) continue;
    auto const line_start = same == 0 ? 0 : one.rfind('\n', same - 1) + 1;
    auto const from = std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(line_start), same - 20);
    auto const shown = [&](std::string const& text) {
      return from == std::ssize(text) ? "the end"
                                      : in_quotes(text.substr(from, text.find('\n', same) - from));
    };
    return fmt::format("in line {}: expected {}, found {}", line, shown(one), shown(other));
  }
}

}  // namespace benchdock::host
