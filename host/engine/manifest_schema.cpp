// Builds the schema from the tables of keys and settings.
#include "engine/manifest_schema.hpp"

#include "planning/manifest/build_sections.hpp"
#include "planning/manifest/entry_sections.hpp"
#include "planning/manifest/figure_sections.hpp"
#include "planning/manifest/gate_sections.hpp"
#include "planning/manifest/plugin_sections.hpp"
#include "planning/manifest/program_sections.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Json of_types(std::initializer_list<char const*> types) { return {{"type", std::vector(types)}}; }

Json any_of(Json const& one, Json const& other) { return {{"anyOf", Json::array({one, other})}}; }

Json one_or_list(Json const& item) { return any_of(item, {{"type", "array"}, {"items", item}}); }

Json map_of(Json const& value) { return {{"type", "object"}, {"additionalProperties", value}}; }

Json closed_map(Json const& properties) {
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

Json with_docs(std::span<ManifestKey const> keys, Json const& shapes) {
  Json properties;
  for (auto const& key : keys) {
    std::string const name(key.name);
    properties[name] = shapes.value(name, Json::object());
    properties[name]["description"] = key.doc;
  }
  return closed_map(properties);
}

Json metrics_shape() {
  auto const text = of_types({"string"});
  auto const rule = closed_map({{"threshold", of_types({"string", "integer"})},
                                {"better", {{"enum", {"lower", "higher"}}}},
                                {"unit", text}});
  auto const rules = map_of(any_of(rule, of_types({"string", "integer", "boolean", "null"})));
  return one_or_list(any_of(rules, text));
}

Json shape_of(std::string_view value_name) {
  if (value_name == "NAME[=THRESHOLD]") return metrics_shape();
  auto const scalar = of_types({"string", "number", "boolean"});
  if (value_name == "DURATION") return {{"type", "string"}, {"pattern", "^[0-9.].*[a-zA-Z]$"}};
  if (value_name == "PERCENT")
    return any_of({{"type", "string"}, {"pattern", "%$"}}, {{"const", 0}});
  if (value_name == "BOOL") return of_types({"boolean", "string"});
  if (value_name == "cold|hot" || value_name == "changed|all")
    return {{"enum", split(value_name, '|')}};
  if (value_name == "LIST") return one_or_list(of_types({"string", "integer"}));
  if (value_name == "NAME=VALUE") return any_of(map_of(scalar), one_or_list(of_types({"string"})));
  return of_types({"integer", "string"});
}

Json settings_schema() {
  Json properties;
  for (auto const& setting : all_settings()) {
    auto& property = properties[std::string(setting.name)] = shape_of(setting.value_name);
    property["description"] = help_of(setting);
  }
  return closed_map(properties);
}

Json slurm_schema() {
  Json properties;
  for (auto const& key : slurm_keys()) {
    auto& property = properties[std::string(key.name)] =
        shape_of(key.name == "options" ? "LIST" : key.value_name);
    property["description"] = key.doc;
  }
  return closed_map(properties);
}

}  // namespace

Named<Named<std::string>> manifest_keys_by_place() {
  auto const described = [](auto const& keys) {
    Named<std::string> docs;
    for (auto const& key : keys) docs.emplace_back(key.name, key.doc);
    return docs;
  };
  return {{"At the top", described(manifest_keys())},
          {"In an item of `benchmarks`", described(entry_keys())},
          {"In `expect`", described(expect_keys())},
          {"In `when`", described(when_keys())},
          {"In an item of `plugins`", described(source_keys())},
          {"In an item of `programs`", described(program_keys())},
          {"In an item of `figures`", described(figure_keys())},
          {"In an item of `commands`", described(command_keys())},
          {"In an item of `gate`", described(gate_rule_keys())},
          {"In `build`", described(build_keys())},
          {"In one of the `sides`", described(side_keys())},
          {"In `slurm`", described(slurm_keys())}};
}

std::string manifest_schema() {
  auto const text = of_types({"string"});
  auto const number = of_types({"number", "string"});
  auto const scalar = of_types({"string", "number", "boolean"});
  auto range = closed_map({{"from", number}, {"to", number}, {"step", number}, {"times", number}});
  range["required"] = Json::array({"from", "to"});
  auto glob = closed_map({{"glob", text}});
  glob["required"] = Json::array({"glob"});
  auto const params = map_of(one_or_list(any_of(scalar, any_of(range, glob))));
  auto const texts = one_or_list(text);
  auto const when = with_docs(when_keys(), {{"cpu", texts}, {"host", texts}, {"system", texts}});
  Json const settings{{"$ref", "#/$defs/settings"}};

  auto expect = with_docs(
      expect_keys(), {{"min_speedup", number}, {"max_time", shape_of("DURATION")}, {"when", when}});
  expect["additionalProperties"] = closed_map({{"min", number}, {"max", number}});
  auto entry =
      with_docs(entry_keys(), {{"case", text},
                               {"tags", one_or_list(scalar)},
                               {"where", texts},
                               {"params", params},
                               {"points", one_or_list(params)},
                               {"exclude", one_or_list(params)},
                               {"baseline", any_of(scalar, map_of(scalar))},
                               {"compare", one_or_list(text)},
                               {"tradeoff", {{"type", "array"}, {"items", text}, {"minItems", 2}}},
                               {"metrics", metrics_shape()},
                               {"expect", one_or_list(expect)},
                               {"settings", settings}});
  entry["required"] = Json::array({"case"});

  auto source = with_docs(source_keys(), {{"source", text},
                                          {"flags", texts},
                                          {"libraries", texts},
                                          {"defines", {{"type", "object"}}},
                                          {"where", texts}});
  source["required"] = Json::array({"source"});

  auto const build = with_docs(build_keys(), {{"cmake", texts},
                                              {"targets", texts},
                                              {"command", text},
                                              {"outputs", texts},
                                              {"overlay", texts},
                                              {"source", text},
                                              {"layouts", shape_of("N")}});
  auto const side = with_docs(
      side_keys(),
      {{"from", scalar}, {"compiler", text}, {"flags", texts}, {"env", shape_of("NAME=VALUE")}});

  auto const boolean = shape_of("BOOL");
  auto const figure = with_docs(figure_keys(), {{"match", text},
                                                {"heading", text},
                                                {"json", text},
                                                {"value", scalar},
                                                {"case", scalar},
                                                {"unit", text},
                                                {"metric", text},
                                                {"better", {{"enum", {"lower", "higher"}}}},
                                                {"decimal", {{"enum", {"point", "comma"}}}},
                                                {"numbered", boolean},
                                                {"optional", boolean}});
  auto program = with_docs(program_keys(), {{"path", text},
                                            {"arguments", one_or_list(scalar)},
                                            {"directory", text},
                                            {"ignore_failure", boolean},
                                            {"figures", one_or_list(figure)},
                                            {"harness", text},
                                            {"params", params}});
  program["required"] = Json::array({"path"});
  auto command =
      with_docs(command_keys(), {{"command", any_of(one_or_list(scalar), map_of(scalar))},
                                 {"name", text},
                                 {"params", params},
                                 {"prepare", one_or_list(scalar)},
                                 {"cleanup", one_or_list(scalar)},
                                 {"input", text},
                                 {"output", any_of(text, Json{{"type", "null"}})},
                                 {"directory", text},
                                 {"shell", boolean},
                                 {"same_output", boolean},
                                 {"ignore_failure", boolean}});
  command["required"] = Json::array({"command"});

  auto rule = with_docs(gate_rule_keys(), {{"case", text},
                                           {"advisory", boolean},
                                           {"threshold", shape_of("PERCENT")},
                                           {"max_hidden", shape_of("PERCENT|none")},
                                           {"fail_on", shape_of("LIST")},
                                           {"metrics", metrics_shape()},
                                           {"was", text}});
  rule["required"] = Json::array({"case"});

  Json schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"},
              {"title", "benchdock manifest"}};
  schema.update(with_docs(manifest_keys(), {{"benchmarks", one_or_list(any_of(text, entry))},
                                            {"settings", settings},
                                            {"metrics", metrics_shape()},
                                            {"gate", one_or_list(rule)},
                                            {"plugins", one_or_list(any_of(text, source))},
                                            {"programs", one_or_list(any_of(text, program))},
                                            {"commands", one_or_list(any_of(scalar, command))},
                                            {"rank", any_of(boolean, one_or_list(texts))},
                                            {"include", one_or_list(text)},
                                            {"build", build},
                                            {"sides", map_of(any_of(side, of_types({"null"})))},
                                            {"slurm", slurm_schema()},
                                            {"version", {{"const", 1}}}}));
  schema["patternProperties"]["^x-"]["description"] =
      "a home for anchors, which is otherwise ignored";
  schema["$defs"]["settings"] = settings_schema();
  return dump(schema, 1) + "\n";
}

}  // namespace benchdock::host
