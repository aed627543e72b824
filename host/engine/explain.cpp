// Profiles are taken as times are: in rounds of fresh workers that take turns, each in the next
// layout.
#include "engine/explain.hpp"

#include <ranges>
#include "analysis/causes.hpp"
#include "builds/stamps.hpp"
#include "engine/measure/group.hpp"
#include "profiler/profile_builder.hpp"

namespace benchdock::host {
namespace {

/// Rounds go on until each member has had this multiple of `time`, its starts included.
constexpr double profile_times = 1.1;
constexpr std::size_t usual_profile_rounds = 16;
constexpr std::size_t min_profile_rounds = 4;

/// On a busy machine the sampler may seldom get its turn. While a member has too few samples, the
/// rounds may take several times as long.
constexpr std::size_t enough_samples = 300;
constexpr double max_stretch = 4;

class ProfileRounds final : public ExtraRounds {
 public:
  ProfileRounds(std::vector<Samples> const& samples, std::size_t members, Seconds time,
                Runner& runner)
      : profiles(samples.size()),
        samples_(samples),
        runner_(runner),
        each_(profile_times * time),
        total_(each_ * members) {}

  std::optional<Seconds> length_of(std::size_t round, std::span<Samples> /*so_far*/) override {
    Seconds const allowed = total_ * (lacks_samples() ? max_stretch : 1);
    if (!failure.empty() || (round >= min_profile_rounds && runner_.now() - began_ > allowed))
      return std::nullopt;
    auto const slowest =
        std::ranges::max(samples_ | std::views::transform(&Samples::last_start_seconds));
    return std::clamp(Seconds(slowest), each_ / usual_profile_rounds, each_ / min_profile_rounds);
  }

  void adjust(Occasion& occasion) override { occasion.is_profiled = true; }

  void on_ready(std::size_t member, Worker& worker, Traits const& traits) override {
    try {
      SamplingTarget const target{worker.process_id(), traits.timer_address,
                                  samples_[member].kind == WorkKind::plugin};
      samplers_.try_emplace(member, target, runner_.draw_seed());
    } catch (std::runtime_error const& error) {
      failure = error.what();
    }
  }

  void on_turns_over() override {
    for (auto& [member, sampler] : samplers_) profiles[member].push_back(sampler.finish());
    samplers_.clear();
  }

  std::vector<std::vector<RawProfile>> profiles;  // by member and round
  std::string failure;

 private:
  bool lacks_samples() const {
    return std::ranges::any_of(profiles, [](std::vector<RawProfile> const& rounds) {
      std::size_t count = 0;
      for (auto const& raw : rounds) count += raw.samples;
      return !rounds.empty() && count < enough_samples;
    });
  }

  std::vector<Samples> const& samples_;
  Runner& runner_;
  Seconds each_;
  Seconds total_;
  Clock::time_point began_ = runner_.now();
  std::map<std::size_t, Sampler> samplers_;
};

bool shows_change(Comparison const& comparison) {
  return comparison.ratio && is_change(comparison.verdict);
}

std::size_t member_on(std::string const& side, std::span<Result const> members) {
  return std::ranges::find(members, side, &Result::side) - members.begin();
}

/// Nothing tells when a program that prints its figures is at work on which of its cases. So its
/// profile is that of a whole run.
bool covers_whole_run(Samples const& samples) { return samples.kind == WorkKind::printout; }

double profiled_ns(Samples const& samples, Result const& result) {
  return covers_whole_run(samples) ? samples.totals.elapsed_ns / samples.granted
                                   : result.time_ns.value().estimate;
}

/// The paired ratio is free of the drift that the two times have between them. That of whole runs
/// is taken to be as precise as the case's.
Interval profiled_ratio(Samples const& baseline, Samples const& candidate, Interval const& ratio) {
  if (!covers_whole_run(baseline)) return ratio;
  auto const scale = profiled_ns(candidate, {}) / profiled_ns(baseline, {}) / ratio.estimate;
  return {scale * ratio.estimate, scale * ratio.low, scale * ratio.high};
}

std::vector<bool> choose_members(bool compares_sides, std::vector<Samples> const& samples,
                                 std::span<Result> members,
                                 std::span<Comparison const> comparisons) {
  std::vector<bool> chosen(members.size(), !compares_sides);
  for (auto const& comparison : comparisons) {
    if (compares_sides && shows_change(comparison))
      chosen[0] = chosen[member_on(comparison.candidate_side, members)] = true;
  }
  for (std::size_t i = 0; i < members.size(); ++i) {
    bool const has_own_clock = members[i].clock != ClockKind::wall && !covers_whole_run(samples[i]);
    if (chosen[i] && members[i].time_ns && has_own_clock)
      members[i].warnings.emplace_back("there is no profile, as its time is not on the wall clock");
    chosen[i] = chosen[i] && members[i].time_ns && !has_own_clock;
  }
  return chosen;
}

/// The code of a function is its fingerprint.
std::string code_in(Path const& file, std::string_view symbol, LayoutStore& store) {
  if (file.empty() || is_system_path(file)) return file;
  auto const* const prints = symbol.empty() ? nullptr : store.fingerprints_of(file);
  if (prints == nullptr) return whole_file_mark + digest_of_file(file).value_or("");
  std::string code = "=";
  for (auto const& function : std::ranges::equal_range(
           prints->functions, lasting_symbol(symbol), {},
           [](FunctionPrint const& of) { return std::string_view(of.symbol); }))
    code += std::to_string(function.digest);
  return code;
}

/// Returns the side's code_of, with a memory, since each stack asks again.
ProfiledSide side_of(ProfileBuilder& builder, LayoutStore& store) {
  return {builder.rounds(), [&builder, &store, known = std::map<std::string, std::string>()](
                                std::string const& name) mutable {
            if (known.contains(name)) return known.at(name);
            auto const [file, symbol] = builder.home_of(name);
            return known[name] = code_in(file, symbol, store);
          }};
}

}  // namespace

/// The profiles of one member's rounds, or why there are none.
struct Explainer::Sampled {
  std::vector<RawProfile> profiles;
  std::string obstacle;
};

Explainer::Explainer(Launcher& launcher)
    : launcher_(launcher), files_(std::make_unique<CodeFiles>()) {}
Explainer::~Explainer() = default;

std::vector<Explainer::Sampled> Explainer::sample(Group const& group,
                                                  std::vector<Samples> const& samples,
                                                  std::vector<bool> const& chosen) {
  std::pair const key(run_key(group), chosen);
  if (of_shared_runs_.contains(key)) return of_shared_runs_.at(key);
  ProfileRounds rounds(samples, std::count(chosen.begin(), chosen.end(), true),
                       group.settings->time, launcher_.runner());
  auto const extra =
      run_extra_rounds(group, samples, {chosen.begin(), chosen.end()}, launcher_, rounds);
  std::vector<Sampled> all;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    auto& profiles = rounds.profiles[i];
    std::erase_if(profiles, [](RawProfile const& raw) { return raw.samples == 0; });
    auto const obstacle = !rounds.failure.empty() ? rounds.failure
                          : !extra[i].is_ok()
                              ? "its worker failed: " + extra[i].worker_result.message
                          : profiles.empty() ? "no sample fell into its timed part"
                                             : "";
    all.push_back({std::move(profiles), obstacle});
  }
  if (!key.first.empty()) of_shared_runs_[key] = all;
  return all;
}

void Explainer::explain(Group const& group, std::vector<Samples> const& samples,
                        bool compares_sides, std::span<Result> members,
                        std::span<Comparison> comparisons) {
  auto const chosen = choose_members(compares_sides, samples, members, comparisons);
  if (std::count(chosen.begin(), chosen.end(), true) == 0) return;
  auto const sampled = sample(group, samples, chosen);

  std::map<std::size_t, ProfileBuilder> builders;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!chosen[i]) continue;
    auto const& [profiles, obstacle] = sampled[i];
    if (!obstacle.empty()) {
      members[i].warnings.push_back("there is no profile, as " + obstacle);
      continue;
    }
    if (covers_whole_run(samples[i]))
      members[i].warnings.emplace_back(
          "its profile is that of a whole run of the program, with its set-up and all its cases");
    auto const& sources = launcher_.setup(group.members[i]).repository;
    auto const original_of = [&store = launcher_.layouts()](Path const& file) {
      return store.original_of(file);
    };
    auto& builder = builders
                        .try_emplace(i, *files_, original_of,
                                     sources.empty() ? std::filesystem::current_path() : sources)
                        .first->second;
    for (auto const& raw : profiles) builder.add_round(raw);
    members[i].profile = make_profile(builder.rounds(), profiled_ns(samples[i], members[i]));
  }

  for (auto& comparison : comparisons) {
    auto const i = member_on(comparison.candidate_side, members);
    if (!compares_sides || !shows_change(comparison) || !builders.contains(0) ||
        !builders.contains(i))
      continue;
    auto const baseline_ns = profiled_ns(samples[0], members[0]);
    auto const ratio = profiled_ratio(samples[0], samples[i], *comparison.ratio);
    members[i].profile = make_profile(builders.at(i).rounds(), baseline_ns * ratio.estimate);
    comparison.causes = find_causes(side_of(builders.at(0), launcher_.layouts()),
                                    side_of(builders.at(i), launcher_.layouts()), baseline_ns,
                                    ratio, comparison.threshold);
  }
}

}  // namespace benchdock::host
