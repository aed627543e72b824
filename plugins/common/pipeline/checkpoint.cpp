// Encodes and decodes checkpoints. A number is 8 bytes in little-endian order, and text is preceded
// by its length.
#include "common/pipeline/checkpoint.hpp"

#include <bit>
#include <boost/crc.hpp>

#include "common/pipeline/error.hpp"

namespace pipeline {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "pipeline checkpoint\n";
constexpr std::size_t number_bytes = 8;

std::int64_t checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace

void Writer::integer(std::int64_t value) {
  bytes_.append(reinterpret_cast<char const*>(&value), number_bytes);
}

void Writer::real(double value) { integer(std::bit_cast<std::int64_t>(value)); }

void Writer::text(std::string_view value) {
  integer(std::ssize(value));
  bytes_ += value;
}

void Writer::tensors(std::span<Tensor const> values) {
  for (auto const& tensor : values) {
    for (auto const length : tensor.shape()) integer(length);
    text({tensor.data<char>(), tensor.bytes()});
  }
}

void Reader::require(bool ok) {
  if (!ok) fail("the checkpoint is damaged");
}

std::string_view Reader::take(std::size_t count) {
  require(count <= bytes_.size());
  return std::exchange(bytes_, bytes_.substr(count)).substr(0, count);
}

std::int64_t Reader::integer(std::int64_t minimum, std::int64_t maximum) {
  std::int64_t value = 0;
  std::memcpy(&value, take(number_bytes).data(), number_bytes);
  require(value >= minimum && value <= maximum);
  return value;
}

double Reader::real() {
  // Non-negative doubles sort like their bit patterns, so an integer range check is enough.
  constexpr auto maximum = std::bit_cast<std::int64_t>(std::numeric_limits<double>::max());
  return std::bit_cast<double>(integer(0, maximum));
}

std::string_view Reader::text() { return take(static_cast<std::size_t>(integer())); }

Tuple Reader::tensors(Spec const& spec) {
  Tuple values;
  for (auto const& type : spec) {
    Axes shape(type.shape.size());
    for (auto& length : shape) length = integer();
    auto const data = text();
    require(fits(type.dtype, shape, type) && count_bytes(type.dtype, shape) == std::ssize(data));
    values.push_back(Tensor::copy_of(type.dtype, shape, data.data()));
  }
  return values;
}

std::string seal(std::string_view description, std::string_view state) {
  Writer writer;
  writer.text(magic);
  writer.integer(checkpoint_version);
  writer.text(description);
  writer.text(state);
  writer.integer(checksum(writer.bytes()));
  return writer.bytes();
}

std::string_view unseal(std::string_view description, std::string_view checkpoint) {
  if (checkpoint.find(magic) != number_bytes) fail("these bytes are not a pipeline's checkpoint");
  Reader reader(checkpoint);
  Reader::require(reader.text() == magic);
  if (auto const version = reader.integer(); version != checkpoint_version) {
    fail("the checkpoint is of version {}, and this release reads version {}", version,
         checkpoint_version);
  }
  auto const saved_description = reader.text();
  auto const state = reader.text();
  Reader::require(reader.integer() ==
                      checksum(checkpoint.substr(0, checkpoint.size() - number_bytes)) &&
                  reader.is_spent());
  if (saved_description != description) {
    fail("the checkpoint is of another pipeline: expected {}, got {}", description,
         saved_description);
  }
  return state;
}

}  // namespace pipeline
