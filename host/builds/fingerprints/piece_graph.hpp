// Gives each section of a link's objects a digest of all that it can address. A function that it
// only calls counts by its name, as a trace sees whether that one runs.
#pragma once

#include <boost/graph/adjacency_list.hpp>

#include "builds/fingerprints/definitions.hpp"
#include "support/digest.hpp"

namespace benchdock::host {

class PieceGraph {
 public:
  /// `whole_file` stands for whatever cannot be told, so that it changes with any change.
  PieceGraph(Definitions& definitions, std::uint64_t whole_file);

  std::uint64_t digest_of(std::size_t piece) const { return digests_[piece]; }
  /// This is for what the linker chose one of, or for namesakes in sources of one name.
  std::uint64_t digest_of(std::vector<Definition const*> const& copies) const;
  bool is_used_by_code(std::size_t piece) const { return is_used_by_code_[piece]; }

  /// Returns the definition of the function whose start the relocation refers to, or null.
  Definition const* function_at(Elf64_Rela const& relocation, std::size_t piece) const;

 private:
  void add_contents(std::size_t piece);
  void add_frames(std::size_t piece);
  void add_reference(std::size_t piece, Elf64_Rela const& relocation, std::size_t holder);
  void add_target(std::size_t piece, std::size_t target, std::uint64_t place, std::int64_t addend);
  bool is_ambiguous(std::vector<Definition const*> const& copies) const;
  void combine();

  Definitions& definitions_;
  std::vector<Piece> const& pieces_ = definitions_.pieces();
  std::uint64_t whole_file_;
  boost::adjacency_list<> edges_{pieces_.size()};
  std::vector<Digest> own_ = std::vector<Digest>(pieces_.size());  // without what the edges lead to
  std::vector<std::pair<std::size_t, Binding const*>> choices_;    // edges to several definitions
  std::vector<std::uint64_t> digests_ = std::vector<std::uint64_t>(pieces_.size());
  std::vector<bool> is_used_by_code_ = std::vector<bool>(pieces_.size());
};

}  // namespace benchdock::host
