// A group that has no winner still gets a line, so that nobody takes it to have one.
#include "report/winners_text.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "model/variants.hpp"
#include "report/formatting.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

std::string shape_in(std::string const& group, std::string const& case_name) {
  auto const rest = group.substr(std::min(case_name.size(), group.size()));
  return rest.empty() ? "all" : rest.substr(rest.starts_with('/') ? 1 : 0);
}

std::string rate_text(Result const& result) {
  for (auto const& [amount, unit] :
       {std::pair{result.flops, "FLOP/s"}, {result.bytes, "B/s"}, {result.items, " items/s"}}) {
    auto const rate = result.per_second(amount);
    if (!rate) continue;
    auto const count = format_count(*rate);
    return count + (count.find(' ') == std::string::npos && unit[0] != ' ' ? " " : "") + unit;
  }
  return "";
}

std::string share_text(Result const& result) {
  auto const share = result.share_of_limit();
  if (!share) return "";
  return fmt::format(
      "{:.0f}% of {}", 100 * *share,
      share == result.share_of(peak_flops_counter, result.flops) ? "arithmetic" : "bandwidth");
}

std::string ties_text(std::vector<std::string> tied) {
  constexpr std::size_t max_named = 2;
  if (tied.empty()) return "";
  auto const more = tied.size() - std::min(tied.size(), max_named);
  tied.resize(tied.size() - more);
  return "tied with " + join(tied, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

std::string single_choice_text(SingleChoice const& choice) {
  if (choice.worst_loss == 0) return choice.variant + " is as fast as the winner at every shape";
  return fmt::format("one choice for all, {}, would lose {}{:.1f}% on average, and {:.1f}% at {}",
                     choice.variant, choice.confirmed ? "" : "about ", 100 * choice.loss,
                     100 * choice.worst_loss, shape_in(choice.worst, choice.case_name));
}

}  // namespace

std::vector<WinnersText> winners_texts(Results const& run) {
  std::map<std::string_view, Winner const*> winners;
  for (auto const& winner : run.winners) winners[winner.group] = &winner;
  std::vector<WinnersText> texts;
  std::set<std::string_view> done;
  for (auto const& result : run.results) {
    if (!result.finalist || result.variants.empty()) continue;
    auto const found = winners.find(result.group);
    if (found != winners.end() ? found->second->id != result.id : !done.insert(result.group).second)
      continue;
    auto const name = shown_case(result);
    auto text = std::ranges::find(texts, name, &WinnersText::case_name);
    if (text == texts.end()) text = texts.insert(text, {name});
    auto const shape = shape_in(result.group, name);
    if (found == winners.end()) {
      text->lines.push_back({.group = result.group,
                             .shape = shape,
                             .variant = "-",
                             .note = "no finalist is right at every shape"});
    } else {
      text->lines.push_back({result.group, shape, shown_variant(result),
                             format_result_time(&result), rate_text(result), share_text(result),
                             ties_text(found->second->tied)});
    }
  }
  for (auto const& choice : run.single_choices) {
    auto const text = std::ranges::find(texts, choice.case_name, &WinnersText::case_name);
    if (text != texts.end()) text->single_choice = single_choice_text(choice);
  }
  return texts;
}

}  // namespace benchdock::host
