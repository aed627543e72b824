// Turns each part of the results into a section of Markdown. A section may have no rows.
#pragma once

#include "model/result_index.hpp"
#include "report/markdown/parts.hpp"

namespace benchdock::host {

Section remarks_section(Results const& run);
Section trailers_section(Results const& run);
Section findings_section(Results const& run);
Section movements_section(Results const& run);
Section leaderboard_section(Results const& run);
Section winners_section(Results const& run);
Section failures_section(Results const& run);
Section results_section(Results const& run);
Section warnings_section(Results const& run);
Section sweeps_section(Results const& run);
Section skipped_section(Results const& run);
Section revisions_section(Results const& run);

/// `brief` has only the metrics that are not the same, and the largest cause.
enum class Detail { brief, full };

Section comparisons_section(std::string title, Results const& run,
                            std::vector<Comparison const*> const& comparisons, Detail detail);

}  // namespace benchdock::host
