// What a harness has read in the output of one run of a program that prints its own figures.
#pragma once

#include <map>

#include "model/slice.hpp"

namespace benchdock::host {

/// A copy of a bd_figure.
struct Figure {
  std::string name;
  std::int64_t namesakes = 0;
  Metric metric;  // it has no name if the figure is a time
  double value = 0;
  std::optional<double> items;
  std::optional<double> bytes;
  std::string failure;
};

struct Printout {
  std::vector<Figure> figures;
  double elapsed_ns = 0;  // of the whole run, or 0 if that gives no samples
  std::string last_words;
};

/// One run of such a program, which serves all the cases that it prints.
class PrintingRun {
 public:
  PrintingRun(WorkerResult result, Printout printout);

  /// Returns a benchmark for each case that was printed, in their order. Its `case_name` is as it
  /// was printed, and so not yet fit for an id.
  std::vector<Benchmark> benchmarks(Params const& params) const;

  /// Returns the result as it would be had the program printed only that benchmark, and its slice.
  /// The slice has no iterations if it is no sample.
  std::pair<WorkerResult, Slice> part_of(Benchmark const& benchmark) const;

  /// This is about the run as a whole.
  WorkerResult const& result() const { return result_; }
  std::string const& last_words() const { return printout_.last_words; }

 private:
  /// A case's own figure of a metric takes the place of one that is for every case.
  Named<Figure const*> figures_of(std::string const& key) const;

  WorkerResult result_;
  Printout printout_;
  std::multimap<std::string, std::size_t> by_case_;  // the indices of the figures
};

void fields(Figure& value, auto&& field) {
  field("name", value.name);
  field("namesakes", value.namesakes);
  field("metric", value.metric);
  field("value", value.value);
  field("items", value.items);
  field("bytes", value.bytes);
  field("failure", value.failure);
}

void fields(Printout& value, auto&& field) {
  field("figures", value.figures);
  field("elapsed_ns", value.elapsed_ns);
  field("last_words", value.last_words);
}

}  // namespace benchdock::host
