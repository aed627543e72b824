// Nothing is ever built on top of an earlier build. In doubt a build is made again, which the
// compiler cache makes cheap.
#include "builds/making/clean_builds.hpp"

#include <fmt/format.h>

#include <thread>

#include "builds/binaries.hpp"
#include "builds/layouts/deferred_link.hpp"
#include "builds/wrapper/compiler_cache.hpp"
#include "builds/wrapper/tools.hpp"
#include "support/json.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// The compiler cache may take this fraction of the whole cache.
constexpr std::int64_t compiler_cache_divisor = 4;

/// Returns what -march=native depends on.
std::string processor_features() {
  std::string text;
  for (char const* const name : {"model name", "flags", "CPU part", "Features"})
    text += proc_field("/proc/cpuinfo", name);
  return text;
}

/// Points the stand-in at a folder while this object lives. Only one build runs at a time.
class StandIn {
 public:
  explicit StandIn(BuildFolder const& folder) : link_(folder.stand_in()) {
    remove_tree(link_);
    create_directory_symlink(folder.path.filename(), link_);
  }
  StandIn(StandIn const&) = delete;
  StandIn& operator=(StandIn const&) = delete;
  ~StandIn() {
    std::error_code error;
    remove(link_, error);
  }

 private:
  Path link_;
};

/// Calls `report` with the number of tasks that are done, and starts no more once it is stopped.
void run_on_all_cores(std::vector<std::packaged_task<BuiltTree()>>& tasks,
                      std::function<void(std::size_t)> const& report, std::stop_token const& stop) {
  constexpr std::int64_t bytes_for_each = std::int64_t{1} << 30U;
  auto const most = std::min<std::size_t>(usable_cpu_count(), available_memory() / bytes_for_each);
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  std::vector<std::jthread> threads(std::clamp<std::size_t>(most, 1, tasks.size()));
  for (auto& thread : threads) {
    thread = std::jthread([&] {
      for (auto task = next++; task < tasks.size() && !stop.stop_requested(); task = next++) {
        tasks[task]();
        report(++done);
      }
    });
  }
}

}  // namespace

CleanBuilds::CleanBuilds(BuildEvents const& events)
    : events_(events),
      cache_(events),
      surroundings_(Digest()
                        .add(digest_of_environment())
                        .add(processor_features())
                        .add(own_executable().string())
                        .add(build_id_of(own_executable()))
                        .hex()) {}

BuiltTree CleanBuilds::obtain(BuildOrder order, Toolchain const& toolchain) {
  WrapperSettings settings;
  Descriptor lock;
  if (auto tree = find_or_claim(order, toolchain, settings, lock)) return std::move(*tree);
  events_.on_notice(order.verb + " " + order.subject);
  add_compiler_cache(settings);
  StandIn const stand_in({settings.folder});
  auto tree = std::async(std::launch::deferred,
                         [&] { return build(order, toolchain, settings, true, events_); });
  tree.wait();
  cache_.make_room();
  return tree.get();
}

std::vector<std::future<BuiltTree>> CleanBuilds::obtain_all(std::vector<BuildOrder> orders,
                                                            Toolchain const& toolchain) {
  allow_many_open_files();  // Each build is held by a lock.
  BuildEvents const quiet{events_.on_warning, events_.on_notice, [](auto const& /*line*/) {},
                          events_.stop};
  Descriptor lock;
  std::vector<std::future<BuiltTree>> trees;
  std::vector<std::packaged_task<BuiltTree()>> missing;
  std::set<std::string> subjects;
  for (auto& order : orders) {
    throw_if_stopped(events_.stop);
    WrapperSettings settings;
    if (auto const tree = find_or_claim(order, toolchain, settings, lock)) {
      trees.push_back(std::async(std::launch::deferred, [ready = *tree] { return ready; }));
      continue;
    }
    subjects.insert(order.subject);
    missing.emplace_back([&, settings] { return build(order, toolchain, settings, true, quiet); });
    trees.push_back(missing.back().get_future());
  }
  if (missing.empty()) return trees;
  auto const what = subjects.size() > 1 ? count_of(missing.size(), "candidate")
                    : missing.size() > 1
                        ? *subjects.begin() + " in " + count_of(missing.size(), "configuration")
                        : *subjects.begin();
  events_.on_notice("compiling " + what);
  run_on_all_cores(
      missing,
      [&](std::size_t done) {
        std::scoped_lock const turn(mutex_);
        events_.on_progress(done < missing.size() ? fmt::format("{}: {} done", what, done) : "");
      },
      events_.stop);
  cache_.make_room();
  throw_if_stopped(events_.stop);
  return trees;
}

std::optional<BuiltTree> CleanBuilds::find_or_claim(BuildOrder& order, Toolchain const& toolchain,
                                                    WrapperSettings& settings, Descriptor& lock) {
  settings = toolchain.wrapper_settings();
  settings.repository = order.repository;
  settings.layouts = order.layouts;
  settings.executables = order.executables;
  order.key.add(toolchain.choice().compiler).add(toolchain.choice().flags);
  order.conditions.add(dump(encode(settings))).add(surroundings_);
  // A folder that another command is using cannot be mended, so the next one is tried.
  for (int copy = 0;; ++copy) {
    BuildFolder const folder{cache_.root() / Digest(order.key).add(std::to_string(copy)).hex() +=
                             build_folder_ending};
    auto state = inspect(folder, order.conditions.hex());
    if (state != State::ready && !lock) {
      cache_.release(folder.path);
      lock = cache_.lock_for_building();
      // Another command may just have built it.
      state = inspect(folder, order.conditions.hex());
    }
    if (state == State::ready) return read_built_tree(folder);
    if (!cache_.claim(folder.path)) {
      cache_.release(folder.path);
    } else if (auto const litter =
                   state == State::littered ? files_left_by_runs(folder) : std::nullopt) {
      std::ranges::for_each(*litter, remove_tree);
      BuildCache::describe(folder.path, order.description);
      return read_built_tree(folder);
    } else {
      settings.folder = folder.path;
      return std::nullopt;
    }
  }
}

CleanBuilds::State CleanBuilds::inspect(BuildFolder const& folder, std::string const& conditions) {
  auto const litter = cache_.hold(folder.path) ? files_left_by_runs(folder) : std::nullopt;
  if (!litter || !(made_.contains(folder.path) || is_up_to_date(folder, conditions)))
    return State::unusable;
  return litter->empty() ? State::ready : State::littered;
}

void CleanBuilds::add_compiler_cache(WrapperSettings& settings) {
  settings.ccache = find_program("ccache").value_or("");
  if (settings.ccache.empty())
    return say_once("ccache is not installed, so every build compiles all of its sources");
  auto const folder = cache_.root() / "ccache";
  cache_.claim(folder);
  BuildCache::describe(folder, "the compiler cache");
  // ccache sees none of these, although objects depend on them.
  auto const scope = Digest()
                         .add(settings.repository.string())
                         .add(install_prefix().string())
                         .add(processor_features())
                         .add(build_id_of(find_program("as").value_or("")))
                         .add(variable_or_empty("CCC_OVERRIDE_OPTIONS"));
  settings.ccache_variables =
      ccache_variables(folder, cache_.max_bytes() / compiler_cache_divisor, scope.hex());
}

BuiltTree CleanBuilds::build(BuildOrder const& order, Toolchain const& toolchain,
                             WrapperSettings settings, bool is_watched, BuildEvents const& events) {
  BuildFolder const folder{settings.folder};
  BuildCache::empty(folder.path);
  create_directory(folder.build());
  auto variables = install_tools(settings);
  BuildLog log(folder, order.subject, is_watched,
               concatenate({order.ignored, {cache_.root() / "ccache"}}), events);
  auto const& seen = log.sightings();
  BuiltTree tree;
  try {
    tree = order.make({folder, toolchain, order.layouts, std::move(variables), log});
  } catch (BuildFailed const&) {
    BuildCache::describe(folder.path, order.description + ", which failed");
    if (!seen.needs_privileges) throw;
  }
  if (seen.needs_privileges) return build(order, toolchain, std::move(settings), false, events);

  std::scoped_lock const turn(mutex_);
  auto const lost = lost_layouts(folder);
  if (lost) events_.on_warning("the build of " + order.subject + " is not kept, as " + *lost);
  if (seen.was_refused) {
    say_once(std::string(is_watched ? "this system forbids ptrace" : "a build needs privileges") +
             ", so benchdock cannot see what the build reads, and will build it again next time");
  } else if (seen.has_unknown_inputs) {
    say_once(
        "the build asks a server, whose answers may change, so it will be made again next time");
  }
  tree.folder = folder;
  tree.outside_files = digests_of(seen.outputs);
  save_built_tree(tree, !lost && !tree.has_failed && seen.knows_all_inputs()
                            ? std::optional(BuildInputs{order.conditions.hex(), seen.inputs})
                            : std::nullopt);
  BuildCache::describe(folder.path, order.description);
  made_.insert(folder.path);
  return tree;
}

void CleanBuilds::say_once(std::string const& notice) {
  if (said_.insert(notice).second) events_.on_notice(notice);
}

}  // namespace benchdock::host
