// Fingerprints are stored as JSON.
#include "builds/fingerprints/fingerprints.hpp"

#include <cstring>

#include "builds/build_folder.hpp"
#include "support/digest.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace benchdock::host {
namespace {

/// Installing a file rewrites its search path, and so moves its other strings.
void add_dynamic_section(std::string_view bytes, Digest& digest) {
  for (Elf64_Dyn entry{}; bytes.size() >= sizeof entry; bytes.remove_prefix(sizeof entry)) {
    std::memcpy(&entry, bytes.data(), sizeof entry);
    if (entry.d_tag != DT_RPATH && entry.d_tag != DT_RUNPATH && entry.d_tag != DT_NULL)
      digest.add(entry.d_tag).add(entry.d_un.d_val);
  }
}

}  // namespace

std::string encode_fingerprints(Fingerprints const& prints) {
  using Plain = nlohmann::json;
  auto exports = Plain::array();
  for (auto const& [name, of] : prints.exports) exports.push_back({name, of.digest, of.is_inline});
  auto functions = Plain::array();
  for (auto const& of : prints.functions)
    functions.push_back({of.symbol, of.unit, of.digest, of.addresses, of.is_foreign});
  return Plain{prints.code,  prints.toolchain,   prints.common,
               prints.loose, std::move(exports), std::move(functions)}
      .dump();
}

Fingerprints decode_fingerprints(std::string_view text) {
  try {
    auto const all = nlohmann::json::parse(text);
    Fingerprints prints{all.at(0), all.at(1), all.at(2), all.at(3)};
    for (auto const& of : all.at(4)) prints.exports[of.at(0)] = {of.at(1), of.at(2)};
    for (auto const& of : all.at(5))
      prints.functions.push_back({of.at(0), of.at(1), of.at(2), of.at(3), of.at(4)});
    return prints;
  } catch (nlohmann::json::exception const& error) {
    throw InputError(error.what());
  }
}

std::uint64_t digest_of_code(Path const& file) {
  ElfFile const elf(file);
  auto const sections = elf.loaded_sections();
  Digest digest;
  if (sections.empty()) digest.add(elf.loaded_bytes());
  for (auto const& [name, header, bytes] : sections) {
    if (header.sh_type == SHT_DYNAMIC) {
      add_dynamic_section(bytes, digest);
    } else if (header.sh_type != SHT_STRTAB && name != ".note.gnu.build-id") {
      digest.add(header.sh_addr).add(header.sh_size).add(without_build_folders(bytes));
    }
  }
  for (auto const& [name, symbol] : elf.symbols(SHT_DYNSYM)) digest.add(name);
  for (auto const& name : elf.needed_libraries()) digest.add(without_build_folders(name));
  return digest.value();
}

std::string without_build_folders(std::string_view bytes) {
  std::string plain(bytes);
  constexpr auto length = stand_in_key.size();
  for (auto end = length; (end = bytes.find(build_folder_ending, end)) != bytes.npos; ++end) {
    if (bytes.substr(end - length, length).find_first_not_of("0123456789abcdef") == bytes.npos)
      plain.replace(end - length, length, stand_in_key);
  }
  return plain;
}

std::string_view lasting_symbol(std::string_view symbol) {
  return symbol.substr(0, std::min(symbol.find('@'), symbol.find(".llvm.")));
}

}  // namespace benchdock::host
