// A scene is a background with a needle, and is tried with that needle at each edge in turn. What
// counts as a finding is set out in docs/reference/candidates.md.
#include "worker/judge/planting.hpp"

#include <fmt/format.h>

#include <numeric>

#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/elements.hpp"
#include "worker/judge/input_text.hpp"

namespace benchdock::host {
namespace {

struct Scene {
  enum class Kind {
    moved,     // the element at `from` changes places with the one at the edge
    ordered,   // the same, among the tensor's elements in ascending order
    added,     // the needle replaces one of the tensor's own elements
    trailing,  // needles replace its own elements from the edge on
    lone,      // the needle stands among equal elements
    paired,    // so do two needles, which tie
    step,      // the background ends at the edge, and needles follow
    striped    // every other element is a needle, so there is no edge to try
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
  // A thread may be given a half or a third.
  for (auto const boundary : {size / 2, size / 3, row / 2}) add_both_sides(boundary);
  for (std::size_t block = 2; block < size; block *= 2) {
    if (block < row) add_both_sides(last_row + row / block * block);
    add_both_sides(block);
    add_both_sides(size / block * block);
  }
  return edges;
}

/// Plants in one tensor of an input.
class Planter {
 public:
  Planter(Examinee& examinee, GuessedInput& guess, std::size_t argument, AnyTensor const& tensor)
      : examinee_(examinee), guess_(guess), argument_(argument), tensor_(tensor) {}

  void plant(Seconds time) {
    constexpr std::size_t ends = 2;
    CpuAllowance const allowance(time);
    auto scenes = choose_scenes();
    for (std::size_t i = 0; i < edges_.size() && (i < ends || !allowance.is_spent()); ++i)
      std::erase_if(scenes, [&](Scene const& scene) { return !try_scene(scene, edges_[i]); });
  }

 private:
  using Answer = GuessedInput::Answer;

  Answer judge() { return examinee_.judge(guess_); }

  /// Returns what the op may search for: the other arguments' numbers, and the ends and extremes of
  /// their tensors. Each lies within the tensor's own range, unless a trial has shown it to be a
  /// key.
  std::set<double> keys(double least, double greatest) const {
    std::set<double> found;
    auto const [lowest, highest] = limits_of(tensor_);
    auto const arguments = list_items(guess_.input().raw());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      std::vector<double> values;
      if (auto const number = number_of(arguments[i])) values = {*number};
      for (auto const& other : tensors_in(arguments[i])) {
        if (has_real_output_ || other.data() == tensor_.data() || other.dtype() != tensor_.dtype())
          continue;
        auto const numbers = numbers_in(other);
        values = {numbers.front(), numbers.back(), std::ranges::min(numbers),
                  std::ranges::max(numbers)};
      }
      for (double const key : values) {
        if ((key > least && key < greatest) ||
            (known_.keys.contains(i) && key >= lowest && key <= highest))
          found.insert(key);
      }
    }
    return found;
  }

  /// Returns the values that may decide an answer.
  std::vector<double> needles(double least, double greatest) const {
    auto values = keys(least, greatest);
    values.insert({least, greatest, known_.least, known_.greatest});
    if (least < 0 && greatest > 0) values.insert(0);
    // These differ from 0 in only the lowest bit, or only the highest.
    if (!is_real(tensor_.dtype()) && least <= 0 && greatest > 1)
      values.insert({1, std::exp2(std::ilogb(greatest))});
    if (known_.has_alphabet())
      std::erase_if(values, [&](double x) { return !known_.elements.contains(x); });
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
    auto const answer = guess_.call().outputs();
    has_real_output_ = holds_reals(answer.raw());
    // Where each element has a real of its own in the output, none can be skipped unnoticed.
    bool const is_reduced = count_elements(answer.raw()) * 4 <= numbers.size();
    if (has_real_output_ && !is_reduced) return {};
    bool const may_be_unique =
        (!has_real_output_ && may_be_unique_keys(argument_, examinee_.known())) ||
        (known_.must_ascend() && !known_.is_real);
    bool const are_ties_fair = known_.has_ties || (is_reduced && !may_be_unique);
    auto const [least, greatest] = std::ranges::minmax_element(numbers);
    std::vector<Scene> scenes;
    if (!known_.must_ascend()) {
      auto const index_of = [&](auto at) { return static_cast<std::size_t>(at - numbers.begin()); };
      scenes = {{moved, *greatest, 0, index_of(greatest)},
                {moved, *least, 0, index_of(least)},
                {ordered, *least, 0, 0},
                {ordered, *greatest, 0, numbers.size() - 1}};
    }
    if (known_.must_differ()) return scenes;
    if (are_ties_fair && !known_.must_ascend() && !has_real_output_)
      scenes.insert(scenes.end(), {{striped, *greatest, *least}, {trailing, *greatest}});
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
    if (has_real_output_ || !known_.has_ties) return;
    for (auto const& other : like_tensors())
      std::memmove(other.data(), tensor_.data(), tensor_.bytes());
  }

  /// Returns the input's tensors that have the type, the shape and about the range of this one, and
  /// itself.
  std::vector<AnyTensor> like_tensors() const {
    auto const slack = (known_.greatest - known_.least) / 8;
    std::vector<AnyTensor> tensors;
    for (auto const& [argument, fair] : examinee_.known()) {
      if (std::abs(fair.least - known_.least) > slack ||
          std::abs(fair.greatest - known_.greatest) > slack)
        continue;
      for (auto const& other : tensors_in(guess_.input().item(argument).raw())) {
        if (other.dtype() == tensor_.dtype() && std::ranges::equal(other.shape(), tensor_.shape()))
          tensors.push_back(other);
      }
    }
    return tensors;
  }

  /// Returns what the tensor then looks like.
  std::string set_up(Scene const& scene, std::size_t edge) {
    using enum Scene::Kind;
    guess_.restore();
    lay_background(scene);
    if (scene.kind <= ordered) {
      swap_elements(tensor_, scene.from, edge);
      auto laid = name_ + (scene.kind == ordered ? " in ascending order" : "");
      if (scene.from == edge) return laid;
      return fmt::format("{}, with its {} at element {} swapped with element {}", laid,
                         scene.needle, scene.from, edge);
    }
    if (scene.kind == striped) {
      for (std::size_t i = 1; i < tensor_.size(); i += 2)
        fill_elements(tensor_, i, i + 1, scene.needle);
      return fmt::format("{} with {} and {} in turn", name_, scene.background, scene.needle);
    }
    bool const runs_on = scene.kind == step || scene.kind == trailing;
    fill_elements(tensor_, edge, runs_on ? tensor_.size() : edge + 1, scene.needle);
    auto const place = fmt::format("{} {} element {}", scene.needle, runs_on ? "from" : "at", edge);
    if (scene.kind < lone) return name_ + " with " + place;
    if (scene.kind == step && edge == 0) return fmt::format("{} all {}", name_, scene.needle);
    auto text = fmt::format("{} all {}, but {}", name_, scene.background, place);
    if (scene.kind != paired) return text;
    constexpr std::size_t reach = 70;  // a little more than the widest vector has lanes
    std::array const places{edges_[random_() % edges_.size()],
                            edge - std::min<std::size_t>(edge, random_() % reach),
                            edge - std::min<std::size_t>(edge, 1)};
    auto const second = places[random_() % places.size()];
    fill_elements(tensor_, second, second + 1, scene.needle);
    return text + fmt::format(" and at {}", second);
  }

  bool has_near_copy() const {
    auto const own = numbers_in(tensor_);
    return std::ranges::any_of(like_tensors(), [&](AnyTensor const& other) {
      auto const equal = std::inner_product(own.begin(), own.end(), numbers_in(other).begin(),
                                            std::size_t{0}, std::plus(), std::equal_to());
      return other.data() != tensor_.data() && 4 * equal > 3 * own.size();
    });
  }

  /// Returns whether the implementation needs nothing that the scene has taken away.
  bool seems_fair(Scene const& scene, std::size_t edge) {
    using enum Examinee::Reliance;
    if (!examinee_.relies_on_changed(scene.kind == Scene::Kind::moved ? on_order : on_variety,
                                     guess_.fair(), guess_.input()))
      return !has_real_output_ || is_right_elsewhere(scene);
    // To scramble one of two tensors that are compared makes ties everywhere, so a fault at ties
    // needs another control.
    guess_.restore();
    if (scene.kind != Scene::Kind::paired || !has_near_copy()) return false;
    shuffle_together(like_tensors(), random_);
    if (judge() != Answer::right) return false;
    set_up({Scene::Kind::lone, scene.needle, scene.background}, edge);
    return judge() == Answer::right;
  }

  /// A background that is merely hard on reals is so wherever the needle is.
  bool is_right_elsewhere(Scene const& scene) {
    constexpr int tries = 4;
    int right = 0;
    for (int i = 0; i < tries; ++i) {
      set_up(scene, random_() % tensor_.size());
      right += judge() == Answer::right ? 1 : 0;
    }
    return right >= tries - 1;
  }

  /// Returns whether the scene is worth trying at further edges, which an unfair one is not.
  bool try_scene(Scene const& scene, std::size_t edge) {
    auto const looks = set_up(scene, edge);
    auto const answer = judge();
    if (answer != Answer::wrong)
      return answer == Answer::right && scene.kind != Scene::Kind::striped;
    auto const failure = guess_.failure();
    if (!guess_.is_far_from_reference()) return true;
    if (!seems_fair(scene, edge)) return false;
    throw Error(BD_WRONG, failure + ", given " + looks);
  }

  Examinee& examinee_;
  GuessedInput& guess_;
  std::size_t argument_;
  AnyTensor tensor_;
  std::string name_ = guess_.call().op().arguments[argument_].name;
  FairValues const& known_ = examinee_.known().at(argument_);
  Random random_{examinee_.seed()};
  std::vector<std::size_t> edges_ = edges_of(tensor_);
  std::vector<std::byte> sorted_;
  bool has_real_output_ = false;
};

}  // namespace

void plant_deciding_elements(Examinee& examinee, HeldValue const& arguments, Seconds time) {
  auto guess = examinee.guess_from(arguments);
  for (auto const& [argument, known] : examinee.known()) {
    guess.restore();
    // The tensors of one list are all treated alike, so the last stands for them.
    auto const tensors = tensors_in(guess.input().item(argument).raw());
    if (tensors.empty() || examinee.rules().holds_offsets(argument)) continue;
    // No shuffle can show whether a lone element is a sentinel, unless it is always alone.
    if (tensors.back().size() == 1 && known.most_elements > 1) continue;
    Planter(examinee, guess, argument, tensors.back()).plant(time / examinee.known().size());
  }
}

}  // namespace benchdock::host
