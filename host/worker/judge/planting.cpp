// A scene is a background with a needle, and is tried with that needle at each edge in turn. What
// counts as a finding is set out in docs/candidates.md.
#include "worker/judge/planting.hpp"

#include <fmt/format.h>

#include "worker/judge/guessed_input.hpp"
#include "worker/judge/input_text.hpp"

namespace benchdock::host {
namespace {

struct Scene {
  enum class Kind {
    moved,    // the element at `from` changes places with the one at the edge
    ordered,  // the same, among the tensor's elements in ascending order
    added,    // the needle replaces one of the tensor's own elements
    lone,     // the needle stands among equal elements
    paired,   // so do two needles, which tie
    step      // the background ends at the edge, and needles follow
  };
  Kind kind;
  double needle = 0;
  double background = 0;
  std::size_t from = 0;
};

/// Returns the places at which loops over the last axis start and end, the likeliest first.
std::vector<std::size_t> edges_of(AnyTensor const& tensor) {
  auto const size = tensor.size();
  auto const row = tensor.shape().empty() ? 1 : static_cast<std::size_t>(tensor.shape().back());
  std::vector<std::size_t> edges;
  auto const add_both_sides = [&](std::size_t boundary) {
    for (auto const edge : {boundary - 1, boundary}) {
      if (edge < size && std::ranges::count(edges, edge) == 0) edges.push_back(edge);
    }
  };
  auto const last_row = size - row;
  for (auto const boundary : {size, std::size_t{0}, row, last_row}) add_both_sides(boundary);
  for (std::size_t block = 2; block < size; block *= 2) {
    if (block < row) add_both_sides(last_row + row / block * block);
    add_both_sides(block);
    add_both_sides(size / block * block);
  }
  // A thread may be given a half or a third.
  for (auto const boundary : {size / 2, size / 3, row / 2}) add_both_sides(boundary);
  return edges;
}

void fill_elements(AnyTensor const& tensor, std::size_t begin, std::size_t end, double value) {
  visit_dtype(tensor.dtype(), [&](auto type) {
    using T = decltype(type);
    using Wide = decltype(widen(type));
    // The largest 64-bit integers round up to a double that is out of their range.
    auto const largest = std::numeric_limits<Wide>::max();
    auto const wide = value >= static_cast<double>(largest) ? largest : static_cast<Wide>(value);
    std::fill(tensor.as<T>().begin() + begin, tensor.as<T>().begin() + end, T(wide));
  });
}

/// Plants in one tensor of an input.
class Planter {
 public:
  Planter(GuessedInput& guess, std::size_t argument, AnyTensor const& tensor,
          Planting const& planting)
      : guess_(guess),
        name_(guess.call().op().arguments[argument].name),
        tensor_(tensor),
        known_(planting.known.at(argument)),
        random_(planting.seed) {}

  void plant(Seconds time) {
    constexpr std::size_t ends = 2;
    auto const end = Clock::now() + time;
    auto scenes = choose_scenes();
    for (std::size_t i = 0; i < edges_.size() && (i < ends || Clock::now() < end); ++i)
      std::erase_if(scenes, [&](Scene const& scene) { return !try_scene(scene, edges_[i]); });
  }

 private:
  using Answer = GuessedInput::Answer;

  /// Returns the values that may decide an answer: the extremes, and what the op may search for.
  std::vector<double> needles(double least, double greatest) const {
    std::set<double> values{least, greatest};
    auto const arguments = list_items(guess_.fair().raw());
    bool const is_bounded =
        !is_real(tensor_.dtype()) && std::ranges::any_of(arguments, [](auto const& argument) {
          return argument.kind == BD_INTEGER;
        });
    if (guess_.may_take_other_values(tensor_) && !is_bounded)
      values.insert({known_.least, known_.greatest});
    if (least < 0 && greatest > 0) values.insert(0);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      auto const key = number_of(arguments[i]).value_or(least);
      if ((key > least && key < greatest) ||
          (known_.keys.contains(i) && key >= known_.least && key <= known_.greatest))
        values.insert(key);
    }
    std::vector all(values.begin(), values.end());
    if (known_.has_nan && is_real(tensor_.dtype()) && !known_.must_ascend())
      all.push_back(std::numeric_limits<double>::quiet_NaN());
    return all;
  }

  std::vector<Scene> choose_scenes() {
    using enum Scene::Kind;
    guess_.restore();
    auto const numbers = numbers_in(tensor_);
    if (std::ranges::any_of(numbers, [](double x) { return !std::isfinite(x); }) ||
        guess_.judge() != Answer::right)
      return {};
    std::size_t outputs = 0;
    for (auto const& output : list_items(guess_.call().outputs().raw())) {
      has_real_output_ = has_real_output_ || output.kind == BD_REAL;
      for (auto const& tensor : tensors_in(output)) {
        outputs += tensor.size();
        has_real_output_ = has_real_output_ || is_real(tensor.dtype());
      }
    }
    // Where each element has a real of its own in the output, none can be skipped unnoticed.
    bool const is_reduced = outputs * 4 <= numbers.size();
    if (has_real_output_ && !is_reduced) return {};
    bool const are_ties_fair =
        known_.has_ties ||
        (is_reduced && (has_real_output_ || tensors_in(guess_.fair().raw()).size() == 1));
    auto const [least, greatest] = std::ranges::minmax_element(numbers);
    std::vector<Scene> scenes;
    if (!known_.must_ascend()) {
      auto const index_of = [&](auto at) { return static_cast<std::size_t>(at - numbers.begin()); };
      scenes = {{moved, *greatest, 0, index_of(greatest)},
                {moved, *least, 0, index_of(least)},
                {ordered, *least, 0, 0},
                {ordered, *greatest, 0, numbers.size() - 1}};
    }
    std::set<double> backgrounds{*least, *greatest};
    if (*least < 0 && *greatest > 0) backgrounds.insert(0);
    for (double const needle : needles(*least, *greatest)) {
      if (!known_.must_ascend() && (are_ties_fair || std::ranges::count(numbers, needle) == 0))
        scenes.push_back({added, needle});
      for (double const background : backgrounds) {
        if (!are_ties_fair || needle == background) continue;
        if (!known_.must_ascend()) scenes.push_back({lone, needle, background});
        if (!known_.must_ascend() && !has_real_output_)
          scenes.push_back({paired, needle, background});
        if (background < needle && !has_real_output_) scenes.push_back({step, needle, background});
      }
    }
    return scenes;
  }

  void lay_background(Scene const& scene) {
    if (scene.kind == Scene::Kind::ordered && sorted_.empty()) {
      sort_elements(tensor_);
      sorted_.assign(element_at(tensor_, 0), element_at(tensor_, tensor_.size()));
    }
    if (scene.kind == Scene::Kind::ordered) std::ranges::copy(sorted_, element_at(tensor_, 0));
    if (scene.kind < Scene::Kind::lone) return;
    fill_elements(tensor_, 0, tensor_.size(), scene.background);
    // An op that compares two tensors needs them to agree but for the needle.
    for (auto const& other : tensors_in(guess_.input().raw())) {
      if (!has_real_output_ && known_.has_ties && other.dtype() == tensor_.dtype() &&
          std::ranges::equal(other.shape(), tensor_.shape()))
        std::memmove(other.data(), tensor_.data(), tensor_.bytes());
    }
  }

  /// Returns what the tensor then looks like.
  std::string set_up(Scene const& scene, std::size_t edge) {
    using enum Scene::Kind;
    guess_.restore();
    lay_background(scene);
    if (scene.kind <= ordered) {
      swap_elements(tensor_, scene.from, edge);
      return fmt::format("{}{} with its {} moved to element {}", name_,
                         scene.kind == ordered ? " in order, but" : "", scene.needle, edge);
    }
    fill_elements(tensor_, edge, scene.kind == step ? tensor_.size() : edge + 1, scene.needle);
    if (scene.kind == added)
      return fmt::format("{} with {} at element {}", name_, scene.needle, edge);
    auto text = fmt::format("{} all {}, but {} {} element {}", name_, scene.background,
                            scene.needle, scene.kind == step ? "from" : "at", edge);
    if (scene.kind != paired) return text;
    constexpr std::size_t reach = 70;  // a little more than the widest vector has lanes
    auto const second = random_() % 2 == 0 ? edges_[random_() % edges_.size()]
                                           : edge - std::min<std::size_t>(edge, random_() % reach);
    fill_elements(tensor_, second, second + 1, scene.needle);
    return text + fmt::format(" and at {}", second);
  }

  bool is_right_when_shuffled() {
    guess_.restore();
    for (auto left = known_.must_ascend() ? 0 : tensor_.size(); left > 1; --left)
      swap_elements(tensor_, left - 1, random_() % left);
    return guess_.judge() == Answer::right;
  }

  /// A background that is merely hard on reals is so wherever the needle is.
  bool is_right_elsewhere(Scene const& scene) {
    constexpr int tries = 4;
    int right = 0;
    for (int i = 0; i < tries; ++i) {
      set_up(scene, random_() % tensor_.size());
      right += guess_.judge() == Answer::right ? 1 : 0;
    }
    return right >= tries - 1;
  }

  /// Returns false if the scene turns out to be unfair.
  bool try_scene(Scene const& scene, std::size_t edge) {
    auto const looks = set_up(scene, edge);
    auto const answer = guess_.judge();
    if (answer != Answer::wrong) return answer == Answer::right;
    auto const failure = guess_.failure();
    if (!guess_.is_far_from_reference()) return true;
    if (!is_right_when_shuffled() || (has_real_output_ && !is_right_elsewhere(scene))) return false;
    throw Error(BD_WRONG, failure + ", given " + looks);
  }

  GuessedInput& guess_;
  std::string name_;
  AnyTensor tensor_;
  FairValues const& known_;
  Random random_;
  std::vector<std::size_t> edges_ = edges_of(tensor_);
  std::vector<std::byte> sorted_;
  bool has_real_output_ = false;
};

}  // namespace

void plant_deciding_elements(bd_call const& like, HeldValue const& arguments,
                             Planting const& planting) {
  GuessedInput guess(like, arguments, planting.answers);
  for (auto const& [argument, known] : planting.known) {
    // The tensors of one list are all treated alike, so the last stands for them.
    auto const tensors = tensors_in(guess.input().item(argument).raw());
    if (!tensors.empty())
      Planter(guess, argument, tensors.back(), planting)
          .plant(planting.time / planting.known.size());
  }
}

}  // namespace benchdock::host
