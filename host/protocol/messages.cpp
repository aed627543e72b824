// Converts messages to and from bytes. Grants, slices and phases are sent as raw structs, because
// they pass between slices and must be cheap. The other structs are sent as MessagePack.
#include "protocol/messages.hpp"

#include <bit>
#include <cstring>

#include "protocol/task_fields.hpp"
#include "support/json.hpp"

namespace benchdock::host {

void fields(Job& value, auto&& field) {
  field("plugins", value.plugins);
  field("cpus", value.cpus);
  field("memory_node", value.memory_node);
  field("describe", value.describe);
  task_field<CaseTask>("case", value.task, field);
  task_field<ProgramTask>("program", value.task, field);
  task_field<PrintoutTask>("printout", value.task, field);
  task_field<CommandTask>("command", value.task, field);
  field("call", value.call);
  field("folder", value.folder);
}

void fields(Traits& value, auto&& field) {
  field("repeats_setup", value.repeats_setup);
  field("counts_allocations", value.counts_allocations);
  field("is_threaded", value.is_threaded);
  field("holds_gpu", value.holds_gpu);
  field("timer_address", value.timer_address);
}

void fields(LatencyCounts& value, auto&& field) {
  field("counts", value.counts);
  field("worst_ns", value.worst_ns);
}

void fields(WorkerReading& value, auto&& field) {
  field("value", value.value);
  field("resolution", value.resolution);
  field("resolution_apart", value.resolution_apart);
}

void fields(WorkerResult& value, auto&& field) {
  field("status", value.status);
  field("message", value.message);
  field("items", value.items);
  field("bytes", value.bytes);
  field("flops", value.flops);
  field("has_doubles", value.has_doubles);
  field("concurrency", value.concurrency);
  field("original_name", value.original_name);
  field("counters", value.counters);
  field("declared", value.declared);
  field("readings", value.readings);
  field("obstacle", value.obstacle);
  field("facts", value.facts);
  field("peak_memory_bytes", value.peak_memory_bytes);
  field("peak_is_shared", value.peak_is_shared);
  field("plugins", value.plugins);
  field("files", value.files);
  field("latencies", value.latencies);
  field("audited", value.audited);
  field("failed_audit", value.failed_audit);
  field("has_integer_outputs", value.has_integer_outputs);
  field("needs_rotation", value.needs_rotation);
  field("inputs", value.inputs);
  field("collision", value.collision);
  field("warnings", value.warnings);
  field("command", value.command);
  if (value.command.empty()) return;
  field("observed", value.observed);
  field("variables", value.variables);
  field("exit_codes", value.exit_codes);
  field("output", value.output);
}

void fields(JobResult& value, auto&& field) {
  field("result", value.worker_result);
  field("plugin", value.plugin);
  field("reply", value.reply);
  field("listing", value.listing);
  field("printout", value.printout);
}

namespace {

/// Checks how deeply a message is nested, without building it. The MessagePack reader is recursive,
/// so a very deep message would overflow the stack.
struct DepthCheck final : nlohmann::json_sax<Json> {
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, string_t const& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& /*name*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return ++depth < max_depth; }
  bool start_array(std::size_t /*size*/) override { return ++depth < max_depth; }
  bool end_object() override { return --depth >= 0; }
  bool end_array() override { return --depth >= 0; }
  bool parse_error(std::size_t /*position*/, std::string const& /*token*/,
                   Json::exception const& /*error*/) override {
    return false;
  }

  // A call's argument may nest 64 lists, and each list takes two levels here.
  static constexpr int max_depth = 160;
  int depth = 0;
};

template <class T>
std::string to_document(T const& value) {
  std::string bytes;
  Json::to_msgpack(encode(value), bytes);
  return bytes;
}

template <class T>
T from_document(std::string_view payload) {
  try {
    if (DepthCheck check; Json::sax_parse(payload, &check, Json::input_format_t::msgpack)) {
      return decode_as<T>(Json::from_msgpack(payload));
    }
  } catch (std::exception const& error) {
    throw ProtocolError(error.what());
  }
  throw ProtocolError("a message cannot be read");
}

template <class T>
std::string to_raw(T const& value) {
  return {reinterpret_cast<char const*>(&value), sizeof value};
}

template <class T>
T from_raw(std::string_view payload) {
  if (payload.size() != sizeof(T)) throw ProtocolError("a message has the wrong size");
  T value;
  std::memcpy(&value, payload.data(), sizeof value);
  return value;
}

}  // namespace

std::string frame(MessageKind kind, std::string_view payload) {
  return to_raw(MessageHeader{.kind = kind, .size = payload.size()}).append(payload);
}

std::optional<Message> MessageReader::next() {
  auto const magic = to_raw(MessageHeader{}.magic);
  if (!magic.starts_with(std::string_view(pending_).substr(0, magic.size()))) {
    throw ProtocolError("bytes that are no message");
  }
  if (pending_.size() < sizeof(MessageHeader)) return std::nullopt;
  auto const header =
      from_raw<MessageHeader>(std::string_view(pending_).substr(0, sizeof(MessageHeader)));
  if (header.kind > MessageKind::backtrace) throw ProtocolError("a message of an unknown kind");
  if (pending_.size() - sizeof header < header.size) return std::nullopt;
  Message message{header.kind, pending_.substr(sizeof header, header.size)};
  pending_.erase(0, sizeof header + header.size);
  return message;
}

std::string pack(Job const& job) { return to_document(job); }
std::string pack(Traits const& traits) { return to_document(traits); }
std::string pack(JobResult const& done) { return to_document(done); }
std::string pack(PluginFile const& file) { return to_document(file); }
std::string pack(Grant const& grant) { return to_raw(grant); }
std::string pack(Slice const& slice) { return to_raw(slice); }
std::string pack(Phase phase) { return to_raw(phase); }

Job unpack_job(std::string_view payload) { return from_document<Job>(payload); }
Traits unpack_traits(std::string_view payload) { return from_document<Traits>(payload); }
JobResult unpack_job_result(std::string_view payload) { return from_document<JobResult>(payload); }
PluginFile unpack_plugin_file(std::string_view payload) {
  return from_document<PluginFile>(payload);
}
Grant unpack_grant(std::string_view payload) { return from_raw<Grant>(payload); }

Slice unpack_slice(std::string_view payload) {
  auto const numbers = from_raw<std::array<double, sizeof(Slice) / sizeof(double)>>(payload);
  auto const slice = std::bit_cast<Slice>(numbers);
  if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }) ||
      slice.clock < 0 || slice.clock >= names(ClockKind{}).size() || slice.pace < 0 ||
      slice.pace > static_cast<double>(Pace::done)) {
    throw ProtocolError("a slice with impossible numbers");
  }
  return slice;
}

Phase unpack_phase(std::string_view payload) {
  auto const phase = from_raw<std::uint32_t>(payload);
  if (phase >= names(Phase{}).size()) throw ProtocolError("an unknown phase");
  return static_cast<Phase>(phase);
}

}  // namespace benchdock::host
