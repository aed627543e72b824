// The watching process hands what it saw to benchdock in three files, in the build's folder.
#include "builds/watch/build_watch.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <unordered_map>
#include <unordered_set>

#include "builds/watch/tracer.hpp"
#include "builds/wrapper/compiler_command.hpp"
#include "builds/wrapper/wrapper.hpp"
#include "support/json.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"

namespace benchdock::host {

void fields(Sightings& value, auto&& field) {
  field("was_refused", value.was_refused);
  field("has_unknown_inputs", value.has_unknown_inputs);
  field("needs_privileges", value.needs_privileges);
  field("unwrapped_compiler", value.unwrapped_compiler);
}

namespace {

Path sightings_file(BuildFolder const& folder) { return folder.tools() / "sightings.json"; }
Path sighted_inputs_file(BuildFolder const& folder) { return folder.tools() / "inputs"; }
Path sighted_outputs_file(BuildFolder const& folder) { return folder.tools() / "outputs"; }

bool grants_privileges(Path const& program) {
  struct stat about{};
  if (::geteuid() == 0 || ::stat(program.c_str(), &about) != 0) return false;
  return (about.st_mode & (S_ISUID | S_ISGID)) != 0 ||
         ::getxattr(program.c_str(), "security.capability", nullptr, 0) > 0;
}

class BuildWatcher final : public TraceListener {
 public:
  BuildWatcher(BuildFolder folder, std::vector<std::string> ignored)
      : folder_(std::move(folder)), ignored_(std::move(ignored)) {
    ignored_.push_back(folder_.path);
  }

  void on_file(pid_t /*thread*/, std::string const& path, FileUse use) override {
    auto const name = name_for(path, use);
    if (is_virtual(name)) return;
    if (use == FileUse::look || use == FileUse::read || use == FileUse::list ||
        use == FileUse::create) {
      if (!settled_.contains(name)) note_input(name, use);
    } else {
      note_output(use == FileUse::place ? in_real_folder(name) : resolve_links(name), use);
    }
  }

  void on_program(pid_t process) override {
    Path const about = fmt::format("/proc/{}", process);
    std::error_code error;
    auto const program = read_symlink(about / "exe", error);
    // The kernel opens a script's interpreter by itself.
    if (!error) on_file(process, program, FileUse::read);
    if (grants_privileges(program)) sightings.needs_privileges = true;
    if (is_compiler_name(program) && is_unwrapped_compilation(about))
      sightings.unwrapped_compiler = program;
  }

  void on_unknown_input() override { sightings.has_unknown_inputs = true; }

  Sightings sightings;

 private:
  void note_input(std::string const& name, FileUse use) {
    auto const target = name_for(resolve_links(name), use);
    struct stat about{};
    bool const exists = ::stat(name.c_str(), &about) == 0;
    // A path that is yet to be made may become a link to somewhere else.
    if (is_ignored(target) && !exists) return;
    settled_.insert(name);
    if (is_ignored(target) || is_virtual(target) || written_.contains(target)) return;
    if (use == FileUse::create && !exists) return note_output(target, use);
    // The name shows when a link is pointed elsewhere. The target shows when a link leads to the
    // user's working tree.
    for (auto const& input : {name, target}) sightings.inputs.try_emplace(input, stamp_of(input));
  }

  void note_output(std::string const& target, FileUse use) {
    if (is_ignored(target) || is_virtual(target)) return;
    written_.insert({target, target + '/'});
    if (use != FileUse::append) sightings.outputs.try_emplace(target);
  }

  /// Returns the path in the form that stamp_of takes. It must outlast the stand-in.
  std::string name_for(std::string path, FileUse use) const {
    if (path.starts_with(stand_in_)) path.replace(0, stand_in_.size(), folder_.path);
    while (path.ends_with('/')) path.pop_back();
    return use == FileUse::list ? path + '/' : path.empty() ? "/." : path;
  }

  std::string resolve_links(std::string const& name) {
    auto const last = name.substr(name.rfind('/') + 1);
    std::error_code error;
    if (last.empty() || last == "." || last == ".." || is_symlink(Path(name), error))
      return weakly_canonical(Path(name), error);
    return in_real_folder(name);
  }

  /// Follows the links in all but the last part of the path. A compiler asks for thousands of files
  /// in a few folders, so the folders are remembered.
  std::string in_real_folder(std::string const& name) {
    auto const parent = name.substr(0, name.rfind('/') + 1);
    std::error_code error;
    auto& known = folders_[parent];
    if (known.empty()) known = canonical(Path(parent), error);
    return known.empty() ? weakly_canonical(Path(name), error) : known / name.substr(parent.size());
  }

  bool is_ignored(std::string const& path) const {
    return std::ranges::any_of(ignored_, [&](std::string const& folder) {
      return path.starts_with(folder) &&
             (path.size() == folder.size() || path[folder.size()] == '/');
    });
  }

  /// CMake's own trials of a compiler run under CMakeFiles, and are no part of the project.
  static bool is_unwrapped_compilation(Path const& about) {
    if (read_if_present(about / "environ").find(wrapped_variable) != std::string::npos)
      return false;
    std::error_code error;
    auto const folder = read_symlink(about / "cwd", error);
    auto const words = split(read_if_present(about / "cmdline"), '\0');
    auto const command = read_compiler_command({words.begin() + 1, words.end()});
    return command.has_code && command.stage != Stage::other &&
           std::ranges::count(folder, "CMakeFiles") == 0;
  }

  BuildFolder folder_;
  std::string stand_in_ = folder_.stand_in();
  std::vector<std::string> ignored_;
  std::unordered_set<std::string> settled_;
  std::unordered_set<std::string> written_;  // the build's own files outside its folder
  std::unordered_map<std::string, Path> folders_;
};

}  // namespace

int run_build_command(BuildFolder const& folder, std::vector<std::string> const& words,
                      bool is_watched, std::vector<std::string> const& ignored) {
  ScratchFolder const scratch;
  ::setenv("TMPDIR", scratch.path().c_str(), 1);
  auto all_ignored = ignored;
  all_ignored.push_back(canonical(scratch.path()));
  BuildWatcher watcher(folder, std::move(all_ignored));
  auto const outcome = run_traced(words, is_watched ? &watcher : nullptr);
  watcher.sightings.was_refused = !outcome.was_traced;
  write_stamps(sighted_inputs_file(folder), watcher.sightings.inputs);
  write_stamps(sighted_outputs_file(folder), watcher.sightings.outputs);
  write_file(sightings_file(folder), dump(encode(watcher.sightings)));
  return outcome.succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

void collect_sightings(BuildFolder const& folder, Sightings& sightings) {
  auto const text = read_if_present(sightings_file(folder));
  if (text.empty()) {
    sightings.has_unknown_inputs = true;
    return;
  }
  auto const seen = decode_as<Sightings>(Json::parse(text));
  sightings.inputs.merge(read_stamps(sighted_inputs_file(folder)));
  sightings.outputs.merge(read_stamps(sighted_outputs_file(folder)));
  sightings.was_refused |= seen.was_refused;
  sightings.has_unknown_inputs |= seen.has_unknown_inputs;
  sightings.needs_privileges |= seen.needs_privileges;
  if (!seen.unwrapped_compiler.empty()) sightings.unwrapped_compiler = seen.unwrapped_compiler;
  remove(sightings_file(folder));
  remove(sighted_inputs_file(folder));
  remove(sighted_outputs_file(folder));
}

}  // namespace benchdock::host
