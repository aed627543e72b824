// A file stands for "all is well", and a report removes it, since that works even on a full disk.
#include "builds/layouts/deferred_link.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <thread>

#include "builds/binaries.hpp"
#include "builds/internal_commands.hpp"
#include "builds/layouts/add_layouts.hpp"
#include "builds/layouts/archive.hpp"
#include "builds/layouts/link_layouts.hpp"
#include "model/layouts.hpp"
#include "support/digest.hpp"
#include "support/elf.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr char const* links_variable = "BENCHDOCK_LINKS";

/// Only these are kept, since others may hold secrets.
constexpr std::array variables_of_a_link{"PATH",        "LIBRARY_PATH",         "LD_LIBRARY_PATH",
                                         "LD_RUN_PATH", "COMPILER_PATH",        "GCC_EXEC_PREFIX",
                                         "GCC_SPECS",   "CCC_OVERRIDE_OPTIONS", "CCACHE_DISABLE"};

Path mark_in(Path const& links) { return links / "none-lost"; }

Path sweep_file(Path const& folder, std::size_t first) {
  return folder / ("bundle" + std::to_string(first));
}

Path copy_into(Path const& folder, Path const& file) {
  create_directories(folder);
  copy_file(file, folder / file.filename());
  return folder / file.filename();
}

Path keep_objects(Path const& file, Path const& folder) {
  if (!is_thin_archive(file)) return copy_into(folder, file);
  std::vector<Path> members;
  for (auto const& member : unpack_archive(file, {}))
    members.push_back(copy_into(folder / std::to_string(members.size()), member));
  write_thin_archive(folder / file.filename(), members, true);
  return folder / file.filename();
}

/// Keeps the file that the word names, if any, and returns the words that then take its place.
Words keep_input(LinkWord const& word, Path const& folder, Path const& build) {
  auto const& text = word.text;
  if (word.has_objects()) return {keep_objects(word.file, folder)};
  if (word.role == LinkWord::Role::shared_library) {
    if (!is_inside(word.file, build) || read_start(word.file, SELFMAG) != ELFMAG) return {text};
    create_directory(folder);
    create_hard_link(canonical(word.file), folder / word.file.filename());
    // A library with no name of its own is asked for by the path that the link has used.
    if (!ElfFile(word.file).soname().empty()) return {folder / word.file.filename()};
    return text.starts_with("-l") ? Words{text, "-L" + folder.string()} : Words{text};
  }
  auto const start = text.find_last_of("=,") + 1;
  Path const script = text.substr(start);
  if (!text.starts_with("-Wl,") || !is_file(script) || is_compiled(script) ||
      folder.string().find(',') != std::string::npos)
    return {text};
  return {text.substr(0, start) + copy_into(folder, script).string()};
}

}  // namespace

Environment expect_links(BuildFolder const& folder) {
  create_directories(folder.links());
  write_file(mark_in(folder.links()), "");
  return {{links_variable, folder.links()}};
}

std::optional<Path> folder_to_defer_in(Path const& output) {
  Path const links = variable_or_empty(links_variable);
  // A file that lies elsewhere could not find its link again.
  if (links.empty() || !is_inside(output, links.parent_path())) return std::nullopt;
  auto folder = links / Digest().add(output.filename().string()).add(digest_of_code(output)).hex();
  remove_all(folder);
  create_directory(folder);
  return folder;
}

void defer_link(LinkCommand const& command, Path const& folder) {
  Words words;
  for (auto const& word : command.words) {
    auto const kept = is_inside(word.file, folder)
                          ? Words{word.text}
                          : keep_input(word, folder / std::to_string(words.size()),
                                       folder.parent_path().parent_path());
    words.insert(words.end(), kept.begin(), kept.end());
  }
  auto const output = copy_into(folder / "linked", command.output);
  // The first link has checked what the libraries need in turn.
  words.insert(words.end(), {"-Wl,--allow-shlib-undefined", "-o", output});
  Stamps variables{{"PWD", std::filesystem::current_path()}};
  for (char const* const name : variables_of_a_link) {
    if (auto value = variable_or_empty(name); !value.empty()) variables[name] = std::move(value);
  }
  write_stamps(folder / "variables", variables);
  write_file(folder / "words", join(words, {"\0", 1}));
}

void report_lost_layouts(std::string const& cause) {
  Path const links = variable_or_empty(links_variable);
  if (links.empty()) return;
  remove(mark_in(links));
  write_file(links / "lost", cause);
}

std::optional<std::string> lost_layouts(BuildFolder const& folder) {
  if (exists(mark_in(folder.links()))) return std::nullopt;
  auto cause = read_if_present(folder.links() / "lost");
  return cause.empty() ? "its layouts could not be prepared; is the disk full?" : cause;
}

FileLayouts link_sweep(FileLayouts const& file, Path const& folder, std::size_t first,
                       BuildEvents const& events) {
  if (!exists(sweep_file(folder, first))) {
    Descriptor const errors(::memfd_create("errors", MFD_CLOEXEC));
    Process process({.words = layouts_command(folder, first,
                                              std::min(sweep_length, file.deferred_count - first)),
                     .descriptors = {-1, -1, errors.get()}});
    events.on_progress("linking the layouts of " + file.name);
    while (!process.exit_if_ended() && !events.stop.stop_requested())
      std::this_thread::sleep_for(std::chrono::milliseconds(4));
    events.on_progress("");
    throw_if_stopped(events.stop);
    auto const said = read_if_present("/proc/self/fd/" + std::to_string(errors.get()));
    if (!process.wait().is_success()) throw InputError(said);
    if (!said.empty()) events.on_warning(said);
  }
  return decode_bundle(read_file(sweep_file(folder, first))).at(0);
}

void link_in_own_process(Path const& folder, std::size_t first, std::size_t count) {
  auto const variables = read_stamps(folder / "variables");
  for (char const* const name : variables_of_a_link) ::unsetenv(name);
  for (auto const& [name, value] : variables) ::setenv(name.c_str(), value.c_str(), 1);
  ::setenv(linking_variable, "1", 1);
  // The build may have removed its folder, which matters only if the words lead there.
  Path const start = variables.at("PWD");
  current_path(is_directory(start) ? start : folder);
  auto const command = read_link_command(split(read_file(folder / "words"), '\0'));
  auto const [packed, warning] = link_layouts(command, first, count, false);
  replace_file(sweep_file(folder, first), encode_bundle({packed}));
  write_all(STDERR_FILENO, warning);
}

}  // namespace benchdock::host
