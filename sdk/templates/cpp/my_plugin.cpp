// Ranks and checks two ways to find a key in a sorted array.
#include <algorithm>
#include <benchdock/cases.hpp>  // For ops and tensors too, include <benchdock/plugin.hpp>.
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

static void search(benchdock::State& state) {
  // Set-up is untimed.
  std::vector<int> keys(state.get<std::size_t>("size"));
  std::iota(keys.begin(), keys.end(), 0);
  double place = 0;
  std::ifstream file(state.data_dir() + "/place.txt");
  state.require(file >> place && place >= 0 && place < 1, "the data says where the key lies");
  int const wanted = keys[static_cast<std::size_t>(place * static_cast<double>(keys.size()))];
  bool const halves = state.get<std::string>("method") == "binary";

  auto found = keys.end();
  state.measure([&] {
    found = halves ? std::lower_bound(keys.begin(), keys.end(), wanted)
                   : std::find(keys.begin(), keys.end(), wanted);
  });

  // A variant that fails its check gets no time and no rank.
  state.require(found != keys.end() && *found == wanted, "the key is found");
}

BENCHDOCK_PLUGIN("my_plugin", "0.1.0", plugin) {
  plugin.add_case("search", "Finds a key among sorted ones", search)
      .param("size", {1'000}, "number of keys")
      .bounds(1, 1'000'000'000)
      .variants("method", {"linear", "binary"});
}
