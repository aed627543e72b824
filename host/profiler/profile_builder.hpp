// Turns the addresses of one instance's samples into the functions that a person would name.
#pragma once

#include <functional>

#include "model/profile.hpp"
#include "profiler/debug_info.hpp"
#include "profiler/sampler.hpp"
#include "profiler/symbol_table.hpp"

namespace benchdock::host {

/// Returns whether the file is one of the system's libraries or headers.
bool is_system_path(std::string const& path);

/// Keeps what has been read from files, since many instances share them.
class CodeFiles {
 public:
  SymbolTable& symbols(Path const& file) { return symbols_.try_emplace(file, file).first->second; }
  DebugInfo& debug_info(Path const& file) {
    return debug_info_.try_emplace(file, file).first->second;
  }

 private:
  std::map<Path, SymbolTable> symbols_;
  std::map<Path, DebugInfo> debug_info_;
};

class ProfileBuilder {
 public:
  /// `original_of` returns the file of which a file is a layout, or else that file. `source_folder`
  /// is left out of the paths of sources.
  ProfileBuilder(CodeFiles& files, std::function<Path(Path const&)> original_of, Path source_folder)
      : files_(files),
        original_of_(std::move(original_of)),
        source_folder_(std::move(source_folder)) {}

  void add_round(RawProfile const& raw);
  SampledRounds const& rounds() const { return rounds_; }

  /// Returns the file and the symbol that hold a function's machine code. For an inlined function,
  /// that is the one around it. The file is empty if there is no such function, and the symbol if
  /// it has none.
  std::pair<Path, std::string> home_of(std::string const& name);

 private:
  /// The functions at one address, the outermost first.
  struct Place {
    std::vector<SourceFrame> frames;
    Path object;
    FunctionSymbol const* symbol = nullptr;  // the one that holds the address, if there is one
  };
  struct PlacedFrame {
    SourceFrame const* frame;
    Place const* place;
  };
  struct Details {
    Place const* place = nullptr;
    std::map<std::pair<std::string, std::int64_t>, double> seconds_by_line;
  };

  Place const& place_of(std::string const& file, std::uint64_t address);
  std::vector<Place const*> places_of(CallStack const& stack,
                                      std::vector<std::string> const& files);
  std::vector<PlacedFrame> frames_of(CallStack const& stack, std::vector<std::string> const& files);
  std::size_t index_of(SourceFrame const& frame, Place const& place);
  std::string shown_file(SourceFrame const& frame) const;
  void add_call(std::size_t caller, SourceFrame const& frame, std::size_t callee, double seconds);
  void add_own_time(std::size_t function, SourceFrame const& frame, Place const& place,
                    double seconds);

  CodeFiles& files_;
  std::function<Path(Path const&)> original_of_;
  Path source_folder_;
  std::map<std::pair<std::string, std::uint64_t>, Place> places_;
  std::map<std::string, std::size_t> indices_;
  std::vector<Details> details_;  // one for each function of `rounds_`
  /// By caller and callee, the seconds at each line.
  std::map<std::pair<std::size_t, std::size_t>, std::map<std::int64_t, double>> call_seconds_;
  SampledRounds rounds_;
};

}  // namespace benchdock::host
