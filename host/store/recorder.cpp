// Writes and reads the journal. Each line of the journal is a small results file, which holds only
// what is new since the line before.
#include "store/recorder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/results_json.hpp"
#include "store/file.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

/// Rewriting the whole results file may take at most 1/save_ratio of the run's time.
constexpr int save_ratio = 30;

Path journal_of(Path const& path) {
  std::error_code error;
  auto const real = weakly_canonical(path, error);
  return (error ? path : real).string() + ".journal";
}

/// Joins the journal's lines into one Results. It ignores a last line that a kill or a full disk
/// cut short.
std::optional<Results> read_journal(Path const& path) {
  std::error_code error;
  auto const bytes = exists(path, error) ? read_file(path) : "";
  std::optional<Results> all;
  for (std::size_t start = 0, end = 0; (end = bytes.find('\n', start)) != std::string::npos;
       start = end + 1) {
    auto part = parse_results(std::string_view(bytes).substr(start, end - start), path);
    if (!all) {
      all = std::move(part);
      continue;
    }
    if (!part.context.date.empty()) all->context = std::move(part.context);
    if (part.not_benchmarked) all->not_benchmarked = std::move(part.not_benchmarked);
    std::ranges::move(part.results, std::back_inserter(all->results));
    std::ranges::move(part.comparisons, std::back_inserter(all->comparisons));
  }
  return all;
}

bool is_file_at(Descriptor const& file, Path const& path) {
  struct stat held{};
  struct stat named{};
  return ::fstat(file.get(), &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace

Results read_saved(Path const& path) {
  std::optional<Results> saved;
  if (std::error_code error; exists(path, error)) saved = read_results(path);
  if (saved && saved->complete) return std::move(*saved);
  auto journal = read_journal(journal_of(path));
  if (journal && (!saved || journal->results.size() > saved->results.size()))
    return std::move(*journal);
  return saved ? std::move(*saved) : read_results(path);
}

void require_out_is_not_input(std::optional<std::string> const& out, Path const& input) {
  if (std::error_code error; out && equivalent(input, resolve_path(*out), error)) {
    throw InputError("--out would replace " + *out +
                     ", which this command reads; name another file");
  }
}

Recorder::Recorder(Path const& path) : path_(absolute(path)), journal_path_(journal_of(path_)) {
  require_writable(path);
  // This loops because the run that held the lock may have removed the journal between our open and
  // our flock. The lock would then be on a deleted file.
  while (!is_stream(path_) && !is_file_at(journal_, journal_path_)) {
    journal_ =
        Descriptor(::open(journal_path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!journal_) throw InputError(with_errno("cannot write " + journal_path_.string()));
    // Only a lock that another run holds is an error. Some network file systems have no locks.
    if (::flock(journal_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw InputError("another run is writing " + path.string() +
                       "; give this one an --out of its own");
    }
  }
}

Recorder::~Recorder() {
  if (journal_ && ::lseek(journal_.get(), 0, SEEK_END) == 0) ::unlink(journal_path_.c_str());
}

std::optional<Results> Recorder::earlier() const {
  if (!journal_) throw InputError("--resume needs --out to be a regular file");
  if (auto journal = read_journal(journal_path_)) return journal;
  std::error_code error;
  bool const has_bytes = exists(path_, error) && file_size(path_, error) > 0;
  return has_bytes ? std::optional(read_results(path_)) : std::nullopt;
}

void Recorder::record(Results const& results) {
  if (!journal_) return;
  auto const context_size = results.context.plugins.size() + results.context.facts.size();
  std::string line;
  if (!std::exchange(has_begun_, true)) {
    // A resumed run saves its earlier results to the file before it empties the old journal.
    if (!results.results.empty()) replace_file(path_, write_results(results));
    if (::ftruncate(journal_.get(), 0) != 0)
      throw std::runtime_error(with_errno("cannot write " + journal_path_.string()));
    line = write_results(results, true);
  } else {
    Results part{.machines = results.machines};
    if (context_size != context_written_) part.context = results.context;
    if (results_written_ == 0) part.not_benchmarked = results.not_benchmarked;
    part.results.assign(results.results.begin() + results_written_, results.results.end());
    part.comparisons.assign(results.comparisons.begin() + comparisons_written_,
                            results.comparisons.end());
    line = write_results(part, true);
  }
  if (!write_all(journal_.get(), line))
    throw std::runtime_error(with_errno("cannot write " + journal_path_.string()));
  results_written_ = results.results.size();
  comparisons_written_ = results.comparisons.size();
  context_written_ = context_size;

  auto const began = Clock::now();
  if (results.results.empty() || began < next_save_) return;
  replace_file(path_, write_results(results));
  next_save_ = began + save_ratio * (Clock::now() - began);
}

void Recorder::finish(Results const& results) {
  replace_file(path_, write_results(results));
  if (journal_) ::unlink(journal_path_.c_str());
  journal_ = Descriptor();
}

}  // namespace benchdock::host
