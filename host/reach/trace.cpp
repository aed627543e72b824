// A path may hold any byte but zero, so zeros part the fields.
#include "reach/trace.hpp"

#include <sstream>

#include "builds/stamps.hpp"
#include "support/text.hpp"

namespace benchdock::host {

void write_breakpoints(Path const& file, Breakpoints const& breakpoints) {
  Stamps lists;
  for (auto const& [path, offsets] : breakpoints) {
    auto& list = lists[path];
    for (auto const offset : offsets) list += std::to_string(offset) + ' ';
  }
  write_stamps(file, lists);
}

Breakpoints read_breakpoints(Path const& file) {
  Breakpoints breakpoints;
  for (auto const& [path, list] : read_stamps(file)) {
    std::istringstream numbers(list);
    breakpoints[path].insert(std::istream_iterator<std::uint64_t>(numbers), {});
  }
  return breakpoints;
}

std::string record_of(TraceEvent event, std::string const& path, std::string const& real_path,
                      std::string const& detail) {
  return static_cast<char>(event) + path + '\0' + real_path + '\0' + detail + '\0';
}

void Trace::add(Path const& record) {
  using enum TraceEvent;
  auto const fields = split(exists(record) ? read_file(record) : "", '\0');
  file_calls = 0;
  for (std::size_t i = 0; i + 3 < fields.size(); i += 3) {
    auto const event = static_cast<TraceEvent>(fields[i].at(0));
    auto const& real_path = fields[i + 1];
    auto const& detail = fields[i + 2];
    has_begun |= event == begun;
    has_unknown_inputs |= event == unknown_input;
    file_calls += event == thousand_calls ? 1000 : 0;
    if (!real_path.empty()) real_paths.insert(real_path);
    if (event == hit) hits[real_path].insert(std::stoull(detail));
    if (event == TraceEvent::written) this->written.insert(real_path);
    if (event != looked && event != read && event != listed && event != run) continue;
    auto& file = files.try_emplace(fields[i].substr(1), UsedFile{real_path, detail}).first->second;
    file.is_read |= event == read;
    file.is_listed |= event == listed;
    file.is_run |= event == run;
  }
}

}  // namespace benchdock::host
