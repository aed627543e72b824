// Their first words start with an underscore, as no command of the user's does.
#include "builds/internal_commands.hpp"

#include "builds/layouts/deferred_link.hpp"
#include "builds/watch/build_watch.hpp"
#include "builds/wrapper/compiler_cache.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace benchdock::host {

Words wrapper_command(Path const& settings_file) {
  return {own_executable(), "_compile", settings_file};
}

Words screen_command() { return {own_executable(), "_screen"}; }

Words watch_command(BuildFolder const& folder, bool is_watched, Words const& ignored) {
  return {own_executable(), "_build", folder.path, is_watched ? "watched" : "unwatched",
          join(ignored, "\n")};
}

Words layouts_command(Path const& deferred_link, std::size_t first, std::size_t count) {
  return {own_executable(), "_layouts", deferred_link, std::to_string(first),
          std::to_string(count)};
}

std::optional<int> run_internal_command(Words const& arguments) {
  auto const is = [&](char const* name, std::size_t own_words) {
    return arguments.size() > own_words && arguments[0] == name;
  };
  auto const after = [&](std::ptrdiff_t count) {
    return Words(arguments.begin() + count, arguments.end());
  };
  if (is("_compile", 2))
    return run_wrapped(decode_as<WrapperSettings>(Json::parse(read_file(arguments[1]))), after(2));
  if (is("_screen", 1)) return screen_preprocessor(after(1));
  if (is("_build", 4))
    return run_build_command({arguments[1]}, after(4), arguments[2] == "watched",
                             split(arguments[3], '\n'));
  if (!is("_layouts", 3)) return std::nullopt;
  link_in_own_process(arguments[1], std::stoul(arguments[2]), std::stoul(arguments[3]));
  return EXIT_SUCCESS;
}

}  // namespace benchdock::host
