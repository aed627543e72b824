// The `generate` command.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/options.hpp"
#include "cli/reference_pages.hpp"
#include "engine/manifest_schema.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

int generate_command(Invocation const& invocation) {
  struct Generator {
    std::string_view name;
    std::string (*make)();
  };
  constexpr Generator generators[] = {{"man", man_page},
                                      {"bash", bash_completion},
                                      {"zsh", zsh_completion},
                                      {"schema", manifest_schema},
                                      {"commands", commands_page},
                                      {"settings", settings_page},
                                      {"manifest-keys", manifest_keys_page}};
  require_words(invocation, 1, 1, "one of " + join(names_of(generators), ", "));
  auto const& name = invocation.words[0];
  auto const* const generator = find_by_name(generators, name);
  if (generator == nullptr)
    throw InputError("cannot generate " + in_quotes(name) + suggest(name, names_of(generators)));
  print_to_stdout(generator->make());
  return exit_ok;
}

}  // namespace benchdock::host
