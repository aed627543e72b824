// call.
#include <benchdock/value.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/signals.hpp"
#include "engine/sides.hpp"
#include "planning/call_arguments.hpp"
#include "support/escape.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

void require_slot(OpInfo const& op, std::vector<SlotInfo> const& slots, char const* role,
                  std::string const& name) {
  if (find_by_name(slots, name) != nullptr) return;
  throw InputError(op.name + " has no " + role + " " + in_quotes(name) +
                   suggest(name, names_of(slots)));
}

Named<std::string> read_call_arguments(OpInfo const& op, std::span<std::string const> words) {
  Named<std::string> arguments;
  for (auto const& word : words) {
    auto const equals = word.find('=');
    if (equals == std::string::npos)
      throw InputError("expected NAME=VALUE, found " + in_quotes(word));
    auto const name = word.substr(0, equals);
    require_slot(op, op.arguments, "argument", name);
    if (find_named(arguments, name) != nullptr)
      throw InputError("the argument " + name + " is given twice");
    arguments.emplace_back(name, word.substr(equals + 1));
  }
  for (auto const& slot : op.arguments) {
    if (slot.required && find_named(arguments, slot.name) == nullptr) {
      throw InputError(op.name + " needs the argument " + slot.name + ", " + slot.type + ": " +
                       slot.doc);
    }
  }
  return arguments;
}

Named<std::string> read_call_files(OpInfo const& op, std::vector<std::string> const& outs) {
  Named<std::string> files;
  for (auto const& out : outs) {
    auto const equals = out.find('=');
    bool const is_named = equals < out.find('/');
    if (!is_named && op.outputs.size() != 1) {
      throw InputError("--out needs NAME=FILE.npy, as the outputs of " + op.name + " are " +
                       join(names_of(op.outputs), ", "));
    }
    auto const selector = is_named ? out.substr(0, equals) : op.outputs[0].name;
    // The parts of a stream have names of their own, which only the call can tell.
    if (std::ranges::count(op.outputs, detail::kind_name(BD_STREAM), &SlotInfo::type) == 0) {
      require_slot(op, op.outputs, "output", selector.substr(0, selector.find('.')));
    }
    auto const path = resolve_path(is_named ? out.substr(equals + 1) : out).string();
    require_writable(path);
    if (std::ranges::any_of(files, [&](auto const& file) { return file.second == path; })) {
      throw InputError("--out names " + path + " twice");
    }
    files.emplace_back(selector, path);
  }
  return files;
}

}  // namespace

int call_command(Invocation const& invocation) {
  require_words(invocation, 1, std::string::npos,
                "an op, such as truncated_normal.sample; `benchdock list ops` shows them");
  Diagnostics diagnostics;
  auto const settings = general_settings(read_selection(invocation, {}, diagnostics));
  CallRequest request{.op = invocation.words[0],
                      .impl = invocation.value("impl").value_or(""),
                      .threads = task_for({}, settings).threads,
                      .device = static_cast<int>(settings.device)};
  if (auto const take = invocation.value("take")) {
    diagnostics.attempt([&] {
      request.take =
          read_integer(*flag_value("--take", *take), 0, std::numeric_limits<std::int64_t>::max());
    });
  }
  diagnostics.raise_if_any();

  Sides sides(invocation, settings);
  auto& catalog = sides.catalog();
  for (auto const& name : sides.build().given) catalog.load(name);
  auto const& op = catalog.op(request.op);
  auto const impls = catalog.implementations(op.name);
  if (!request.impl.empty() && find_by_name(impls, request.impl) == nullptr) {
    throw InputError(op.name + " has no implementation " + in_quotes(request.impl) +
                     suggest(request.impl, names_of(impls)));
  }
  auto const arguments = read_call_arguments(op, std::span(invocation.words).subspan(1));
  request.files = read_call_files(op, invocation.values("out"));
  for (auto const& [name, text] : arguments)
    request.arguments.emplace_back(name, read_argument(text, *find_by_name(op.arguments, name)));

  catch_signals();
  auto limits = limits_for(settings);
  if (!invocation.has("timeout")) limits.other = Seconds::max();
  auto const side = sides.side();
  auto const reply = Worker(environment_for(side, settings), side.finder())
                         .run({.plugins = side.plugin_names(), .call = request}, limits)
                         .reply.value();
  if (reply.status == CallStatus::bad_input) throw InputError(reply.text);
  if (reply.status != CallStatus::ok) throw std::runtime_error(reply.text);
  print_to_stdout(reply.text);
  return exit_ok;
}

}  // namespace benchdock::host
