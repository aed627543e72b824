// One edit of a manifest usually touches many instances, so each sentence counts them.
#include "analysis/gate/loosening.hpp"

#include <fmt/format.h>

#include "analysis/wanted_metrics.hpp"
#include "model/id.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string raises(std::string const& what, double before, double after) {
  return fmt::format("raises {} from {} to {} for", what, percent_text(before),
                     std::isinf(after) ? "none" : percent_text(after));
}

void add_looser_metrics(Settings const& before, Settings const& after,
                        std::vector<std::string>& ways) {
  for (auto const& [name, rule] : after.metrics) {
    if (rule.is_off && !before.metrics.contains(name)) ways.push_back("drops " + name + " from");
  }
  for (auto const& [name, rule] : before.metrics) {
    if (rule.is_off) continue;
    auto const old = describe_metric(name, nullptr, before);
    auto const now = describe_metric(name, nullptr, after);
    if (!now.is_declared) {
      ways.push_back("drops " + name + " from");
    } else if (now.metric.better != old.metric.better && now.metric.better != Better::unknown) {
      ways.push_back(fmt::format("lets {} go {} for", name, name_of(now.metric.better)));
    } else if (now.threshold > old.threshold &&
               (now.threshold != after.threshold || old.threshold != before.threshold)) {
      ways.push_back(raises("the threshold of " + name, old.threshold, now.threshold));
    }
  }
}

/// Returns phrases such as "raises the threshold from 1% to 5% for", which instances complete.
std::vector<std::string> looser_ways(Settings const& before, Settings const& after) {
  if (before.fail_on.empty()) return {};
  if (after.fail_on.empty()) return {"lets any verdict pass for"};
  std::vector<std::string> ways;
  for (auto const verdict : before.fail_on) {
    if (!after.fail_on.contains(verdict))
      ways.push_back(fmt::format("lets {} pass for", name_of(verdict)));
  }
  if (after.threshold > before.threshold)
    ways.push_back(raises("the threshold", before.threshold, after.threshold));
  auto const hidden = [](Settings const& of) {
    return bound_on_hidden(of, Verdict::slower, of.threshold).value_or(INFINITY);
  };
  if (after.max_hidden != before.max_hidden && hidden(after) > hidden(before))
    ways.push_back(raises("max_hidden", hidden(before), hidden(after)));
  add_looser_metrics(before, after, ways);
  return ways;
}

}  // namespace

std::vector<std::string> find_loosening(std::vector<Group> const& before, Plan const& after) {
  // An id gains or loses its settings suffix when an entry comes or goes.
  std::map<std::string_view, Settings const*> now;
  for (auto const& group : after.groups) {
    if (group.members.front().side != 0) continue;
    now[group.name] = group.settings.get();
    now.try_emplace(without_settings(group.name), group.settings.get());
  }
  Named<std::vector<std::string_view>> ids_by_way;
  for (auto const& group : before) {
    for (auto const& member : group.members) {
      auto const found =
          now.find(now.contains(member.id) ? member.id : without_settings(member.id));
      for (auto const& way : found != now.end() ? looser_ways(*member.settings, *found->second)
                                                : std::vector<std::string>{"no longer selects"})
        find_or_add(ids_by_way, way).emplace_back(member.id);
    }
  }
  std::vector<std::string> sentences;
  for (auto const& [way, ids] : ids_by_way) {
    sentences.push_back(
        fmt::format("it {} {}{}", way, ids.front(),
                    ids.size() > 1 ? fmt::format(" and {} more", ids.size() - 1) : ""));
  }
  return sentences;
}

}  // namespace benchdock::host
