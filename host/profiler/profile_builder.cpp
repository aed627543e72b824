// A layout has symbols but no debug information, so each address is first carried over to the file
// as it was linked.
#include "profiler/profile_builder.hpp"

#include <fmt/format.h>
#include <ranges>

#include "support/text.hpp"

namespace benchdock::host {

bool is_system_path(std::string const& path) {
  return path.starts_with("/lib") || path.starts_with("/usr/lib") ||
         path.starts_with("/usr/include/") || path.starts_with('[');
}

namespace {

bool is_lambda(std::string const& name) {
  return name == "operator()" || name == "_FUN" || name.starts_with("operator()<") ||
         ((name.ends_with("}::operator()") || name.ends_with("}::_FUN")) &&
          name.find("{lambda") != std::string::npos) ||
         (name.ends_with("::operator()") && name.find("$_") != std::string::npos);  // from clang
}

/// Inlined functions of the standard library and of the SDK, such as operator[], count as the code
/// that calls them. A lambda has no name that two builds would share, so it is called after its
/// file.
void tidy_frames(std::vector<SourceFrame>& frames) {
  auto const is_minor = [](SourceFrame const& frame) {
    return frame.function.empty() || is_system_path(frame.file) ||
           frame.file.find("/include/benchdock/") != std::string::npos;
  };
  frames.erase(std::remove_if(frames.begin() + 1, frames.end(), is_minor), frames.end());
  for (auto& frame : frames) {
    if (!frame.file.empty() && is_lambda(frame.function))
      frame.function = "lambda in " + Path(frame.file).filename().string();
  }
}

/// Whatever leads to one of these functions is a program's start-up, even if the user wrote it.
bool runs_benchmarks(SourceFrame const& frame) {
  return starts_with_any(frame.function, {"benchmark::RunSpecifiedBenchmarks",
                                          "Catch::Benchmark::Detail::BenchmarkFunction::"});
}

bool is_scaffolding(SourceFrame const& frame, Path const& object) {
  return is_system_path(object) || frame.function == "_start" ||
         frame.file.find("/include/benchdock/") != std::string::npos ||
         starts_with_any(
             frame.function,
             {"__libc_start", "benchmark::", "Catch::", "benchdock::", "std::_Function_handler"});
}

}  // namespace

ProfileBuilder::Place const& ProfileBuilder::place_of(std::string const& file,
                                                      std::uint64_t address) {
  auto const [entry, is_new] = places_.try_emplace({file, address});
  auto& place = entry->second;
  if (!is_new) return place;
  place.object = original_of_(file);
  auto const& symbols = files_.symbols(file);
  auto const* const symbol = symbols.at(address);
  auto const* const original =
      symbol != nullptr ? files_.symbols(place.object).counterpart_of(*symbol, symbols) : nullptr;
  place.symbol = original != nullptr ? original : symbol;
  // The insides of the system's libraries are of no use to their caller.
  if (original != nullptr && original->size == symbol->size && !is_system_path(file))
    place.frames =
        files_.debug_info(place.object).frames_at(address - symbol->address + original->address);
  if (place.frames.empty()) place.frames.emplace_back();

  if (auto& name = place.frames.front().function; symbol != nullptr && name.empty()) {
    name = plain_function_name(symbol->name);
  } else if (name.empty()) {
    auto const start = place.object == file ? symbols.start_of_function_at(address) : 0;
    name = place.object.filename().string() + (start > 0 ? fmt::format("+{:#x}", start) : "");
  }
  tidy_frames(place.frames);
  return place;
}

/// Returns the places of a stack, the outermost first.
std::vector<ProfileBuilder::Place const*> ProfileBuilder::places_of(
    CallStack const& stack, std::vector<std::string> const& files) {
  std::vector<Place const*> places;
  // The worker's own frames are left out before they cost a look at its debug information.
  auto const outermost = std::find_if(stack.rbegin(), stack.rend(), [&](CodeAddress const& frame) {
    return !is_system_path(files[frame.file]) && !files[frame.file].ends_with("/benchdock-worker");
  });
  for (auto const& [file, address] : std::ranges::subrange(
           outermost != stack.rend() ? outermost : stack.rbegin(), stack.rend())) {
    auto const& path = files[file];
    // A library's nameless function counts as the named one that called it, as _int_malloc does as
    // malloc.
    auto const& place = place_of(path, address);
    // In a layout, only the stubs that lead to other libraries have no name.
    bool const is_helper = place.symbol == nullptr &&
                           (is_system_path(path) || place.object != path) && !places.empty() &&
                           places.back()->symbol != nullptr &&
                           (places.back()->object == place.object || path == "[vdso]");
    if (!is_helper) places.push_back(&place);
  }
  return places;
}

/// Returns the frames of a stack from the benchmark's own inwards.
std::vector<ProfileBuilder::PlacedFrame> ProfileBuilder::frames_of(
    CallStack const& stack, std::vector<std::string> const& files) {
  std::vector<PlacedFrame> frames;
  for (auto const* const place : places_of(stack, files)) {
    for (auto const& frame : place->frames) frames.push_back({&frame, place});
  }
  auto runner =
      std::ranges::find_if(frames, [](auto const& of) { return runs_benchmarks(*of.frame); });
  if (runner == frames.end()) runner = frames.begin();
  auto const first = std::find_if_not(runner, frames.end(), [](PlacedFrame const& of) {
    return is_scaffolding(*of.frame, of.place->object);
  });
  frames.erase(frames.begin(), first != frames.end() ? first : runner);
  return frames;
}

std::size_t ProfileBuilder::index_of(SourceFrame const& frame, Place const& place) {
  auto const [entry, is_new] = indices_.try_emplace(frame.function, rounds_.functions.size());
  if (is_new) {
    rounds_.functions.push_back({.name = frame.function,
                                 .object = place.object.filename(),
                                 .is_system = is_system_path(place.object)});
    details_.push_back({&place});
  }
  return entry->second;
}

std::string ProfileBuilder::shown_file(SourceFrame const& frame) const {
  auto const path = Path(frame.file).lexically_normal();
  auto const inner = path.lexically_relative(source_folder_);
  return inner.empty() || *inner.begin() == ".." ? path : inner;
}

void ProfileBuilder::add_call(std::size_t caller, SourceFrame const& frame, std::size_t callee,
                              double seconds) {
  auto& by_line = call_seconds_[{caller, callee}];
  auto const total = by_line[frame.line] += seconds;
  if (total < std::ranges::max(by_line | std::views::values)) return;
  rounds_.calls[{caller, callee}] = {frame.function, shown_file(frame),
                                     frame.line > 0 ? std::optional(frame.line) : std::nullopt};
}

void ProfileBuilder::add_own_time(std::size_t function, SourceFrame const& frame,
                                  Place const& place, double seconds) {
  auto& details = details_[function];
  auto const total = details.seconds_by_line[{frame.file, frame.line}] += seconds;
  if (total < std::ranges::max(details.seconds_by_line | std::views::values)) return;
  details.place = &place;
  rounds_.functions[function].file = shown_file(frame);
  rounds_.functions[function].line = frame.line;
}

void ProfileBuilder::add_round(RawProfile const& raw) {
  std::map<std::vector<std::size_t>, double> shares;
  for (auto const& [stack, seconds] : raw.seconds) {
    std::vector<std::size_t> functions;
    auto const frames = frames_of(stack, raw.files);
    SourceFrame const* outer = nullptr;
    for (auto const& [frame, place] : frames) {
      auto const function = index_of(*frame, *place);
      if (outer != nullptr) add_call(functions.back(), *outer, function, seconds);
      functions.push_back(function);
      outer = frame;
    }
    add_own_time(functions.back(), *frames.back().frame, *frames.back().place, seconds);
    shares[functions] += seconds / raw.wall_seconds;
  }
  auto& round = rounds_.rounds.emplace_back(
      SampledRounds::Round{.samples = static_cast<double>(raw.samples)});
  for (auto const& [functions, share] : shares) round.stacks.push_back({functions, share});
}

std::pair<Path, std::string> ProfileBuilder::home_of(std::string const& name) {
  Place found = indices_.contains(name) ? *details_[indices_.at(name)].place : Place{};
  std::set<Path> objects;
  for (auto const& [address, place] : places_) objects.insert(place.object);
  for (auto const& object : objects) {
    if (!found.object.empty()) break;
    if (auto const* const symbol = files_.symbols(object).find(name)) found = {{}, object, symbol};
  }
  return {found.object, found.symbol != nullptr ? found.symbol->name : ""};
}

}  // namespace benchdock::host
