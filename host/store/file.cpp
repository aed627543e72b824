// Recognises a file as benchdock's results or Google Benchmark's, checks its version, and explains
// any damage.
#include "store/file.hpp"

#include <fstream>

#include "model/results_json.hpp"
#include "store/gbench_file.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace benchdock::host {

namespace {

/// Throws DecodeError for deeply nested JSON. The JSON library copies values recursively, so a deep
/// value would overflow the stack.
void require_shallow(std::string_view text) {
  constexpr std::ptrdiff_t max_depth = 64;
  std::ptrdiff_t depth = 0;
  bool in_text = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char const c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_text = !in_text;
    if (in_text) continue;
    if (c == ']' || c == '}') --depth;
    if (c == '[' || c == '{') ++depth;
    if (depth > max_depth) throw DecodeError("it is nested more deeply than 64 levels");
  }
}

InputError not_json(std::string const& source, Json::exception const& error) {
  std::string_view const what = error.what();
  return InputError(source + " is damaged, or is not JSON: " +
                    std::string(what.substr(what.find("] ") + 2, 300)));
}

}  // namespace

Results parse_results(std::string_view text, std::string const& source) {
  try {
    require_shallow(text);
    auto json = Json::parse(text, nullptr, false);
    if (json.is_discarded() || is_gbench_document(json)) {
      json = parse_gbench_json(text);
      if (is_gbench_document(json)) return read_gbench_document(std::move(json));
      json = Json::parse(text);
    }
    if (!json.is_object() || !json.contains("format") || json["format"] != results_format) {
      throw InputError(source + " is not a benchdock results file, nor Google Benchmark's JSON");
    }
    std::int64_t version = 0;
    if (json.contains("version")) decode_at(json["version"], version, [] { return "version"; });
    if (version < 1) throw DecodeError("it has no format version");
    if (version > results_version) {
      throw InputError(source + " has format version " + std::to_string(version) +
                       ", from a newer benchdock; this one reads up to version " +
                       std::to_string(results_version));
    }
    return decode_results(json);
  } catch (Json::exception const& error) {
    throw not_json(source, error);
  } catch (DecodeError const& error) {
    throw InputError(source + " is damaged: " + error.what());
  }
}

Results read_results(Path const& path) { return parse_results(decode_text(read_file(path)), path); }

Results read_heading(Path const& path) {
  // write_results puts all else on the first line. Another tool may have laid the file out anew.
  std::string line;
  std::getline(std::ifstream(path), line);
  bool const is_as_written = line.starts_with(R"({"format":)") && line.ends_with(',');
  return is_as_written ? parse_results(line + R"("results":[]})", path) : read_results(path);
}

}  // namespace benchdock::host
