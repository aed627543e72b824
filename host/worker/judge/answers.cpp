// A rule runs the reference as it would any op, so sharing works for rules that know nothing of it.
#include "worker/judge/answers.hpp"

#include "support/digest.hpp"
#include "support/units.hpp"
#include "worker/judge/value_file.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// Set while a rule runs on this thread.
thread_local Path const* shared_answers = nullptr;

std::optional<std::string> key_of(bd_call const& call) {
  auto const digest = digest_of(call.arguments().raw());
  return digest ? std::optional(Digest().add(call.op().name).add(*digest).hex()) : std::nullopt;
}

/// A file costs about a nanosecond for each byte, and a little for being there at all.
bool is_worth_saving(bd_value const& outputs, Nanoseconds took) {
  return took > Nanoseconds(200'000 + 2.0 * static_cast<double>(bytes_in(outputs)));
}

}  // namespace

void run_reference(bd_call& call, Path const& answers) {
  auto const key = answers.empty() ? std::nullopt : key_of(call);
  if (!key) return call.run();
  if (auto const saved = load_value(answers / *key)) return call.adopt_outputs(*saved);
  auto const began = Clock::now();
  call.run();
  auto const took = Clock::now() - began;
  auto const outputs = call.outputs();
  if (is_plain_data(outputs.raw()) && is_worth_saving(outputs.raw(), took))
    save_value(answers / *key, outputs.raw());
}

void run_for_plugin(bd_call& call) {
  if (shared_answers == nullptr || call.impl().name != "reference") return call.run();
  run_reference(call, *shared_answers);
}

void verify(bd_call& call, Path const& answers) {
  auto const& callbacks = call.op().callbacks;
  shared_answers = &answers;
  auto status = callbacks.verify(callbacks.user, &call);
  shared_answers = nullptr;
  // A saved answer may come from a worker whose memory another candidate had damaged. A stream
  // cannot be read twice, but is never saved either.
  if (status == BD_WRONG && !answers.empty() && is_plain_data(call.outputs().raw()) &&
      is_plain_data(call.arguments().raw()))
    status = callbacks.verify(callbacks.user, &call);
  require_ok(status);
}

}  // namespace benchdock::host
