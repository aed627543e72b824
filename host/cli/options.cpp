// Reads the flags that several commands share.
#include "cli/options.hpp"

#include "report/export.hpp"
#include "store/recorder.hpp"

#include <unistd.h>
#include "cli/console.hpp"
#include "support/elf.hpp"
#include "support/escape.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {

SelectionRequest selection_request(Invocation const& invocation) {
  SelectionRequest request{.manifests = invocation.values("manifest"),
                           .plugins = invocation.values("plugin"),
                           .plugin_path = invocation.values("plugin-path"),
                           .filters = invocation.values("filter"),
                           .excludes = invocation.values("exclude"),
                           .tags = invocation.values("tag"),
                           .excluded_tags = invocation.values("exclude-tag"),
                           .sets = invocation.values("set"),
                           .programs = invocation.values("program"),
                           .program_arguments = invocation.values("program-arg"),
                           .rank = invocation.values("rank")};
  for (auto const& setting : all_settings()) {
    for (auto const& text : invocation.values(flag_of(setting.name)))
      request.settings.emplace_back(setting.name, text);
  }
  return request;
}

Invocation with_executables_as_programs(Invocation invocation) {
  std::erase_if(invocation.words, [&](std::string const& word) {
    bool const is_program = is_executable(resolve_path(word));
    if (is_program) invocation.flags.emplace_back("program", word);
    return is_program;
  });
  return invocation;
}

std::int64_t read_count_flag(std::string const& flag, std::string const& text,
                             std::int64_t min_value, std::int64_t max_value) {
  try {
    return read_integer(*flag_value(flag, text), min_value, max_value);
  } catch (Diagnostic const& diagnostic) {
    throw DiagnosticError(describe(diagnostic));
  }
}

Format read_format(Invocation const& invocation) {
  auto const name = lower(invocation.value("format").value_or("table"));
  auto const all = names(Format{});
  auto const* const found = std::ranges::find(all, name);
  if (found != all.end()) return static_cast<Format>(found - all.begin());
  throw InputError("--format: there is no format " + in_quotes(name) +
                   suggest(name, {all.begin(), all.end()}));
}

void require_words(Invocation const& invocation, std::size_t min_count, std::size_t max_count,
                   std::string const& expected) {
  if (invocation.words.size() < min_count) throw InputError("expected " + expected);
  if (invocation.words.size() > max_count) {
    throw InputError("expected " + expected + ", and then found " +
                     in_quotes(invocation.words[max_count]));
  }
}

void print_report(std::span<Results const> runs, Format format) {
  auto const has_profile = [](Results const& run) {
    return std::ranges::any_of(run.results,
                               [](Result const& of) { return of.profile.has_value(); });
  };
  if (format == Format::folded && std::ranges::none_of(runs, has_profile))
    print_warning(
        "there is no profile to write; --explain makes them, in a comparison only for what "
        "changed");
  bool const colour = stdout_wants_colour();
  bool const has_reader = format == Format::table && stdout_has_reader();
  print_to_stdout(render(runs, format, colour) + (has_reader ? legend(runs, colour) : ""));
}

std::optional<Path> read_export(Invocation const& invocation) {
  auto const given = invocation.value("export");
  if (!given) return std::nullopt;
  auto file = resolve_path(*given);
  require_export_name(file);
  if (auto const out = invocation.value("out"); out && resolve_path(*out) == file)
    throw InputError("--export and --out name the same file");
  require_writable(file);
  return file;
}

}  // namespace benchdock::host
