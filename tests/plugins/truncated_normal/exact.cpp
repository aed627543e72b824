// The exact moments and quantiles of tests/data, and requests to compare with them.
#include "plugins/truncated_normal/exact.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace truncated_normal {

std::vector<Exact> const& exact_cases() {
  static auto const cases = [] {
    auto const data = nlohmann::json::parse(std::ifstream(TEST_DATA_DIR "/truncated_normal.json"));
    std::vector<Exact> all;
    for (auto const& item : data.at("cases")) {
      auto const number = [&](char const* key) {
        auto const& value = item.at(key);
        return value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>();
      };
      all.push_back({{number("mean"), number("stddev"), number("min"), number("max")},
                     number("true_mean"),
                     number("true_stddev")});
      for (std::size_t i = 0; i < data.at("levels").size(); ++i) {
        all.back().quantiles.emplace_back(data.at("levels")[i], item.at("quantiles")[i]);
      }
    }
    return all;
  }();
  return cases;
}

Request request_for(Distribution const& given, std::int64_t rows, std::int64_t row_length,
                    std::uint64_t seed) {
  auto const one = [&](double const& value) {
    return Parameter{&value, Parameter::Type::float64, rows};
  };
  return {
      rows, row_length, {one(given.mean), one(given.stddev), one(given.min), one(given.max)}, seed};
}

std::ostream& operator<<(std::ostream& out, Distribution const& given) {
  return out << "mean " << given.mean << ", stddev " << given.stddev << " on [" << given.min << ", "
             << given.max << "]";
}

}  // namespace truncated_normal
