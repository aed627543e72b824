// Wraps the input of a stage that reads ahead. An error from the input is held back until the
// consumer has read the elements before it.
#pragma once

#include "common/pipeline/stream.hpp"

namespace pipeline {

class ReadAhead {
 public:
  explicit ReadAhead(std::unique_ptr<Cursor> input) : input_(std::move(input)) {}

  /// Reads an element. Returns false once the input has ended or failed.
  bool next(Tensor* parts) {
    if (!ended_) error_ = attempt([&] { ended_ = !input_->next(parts); });
    if (error_) ended_ = true;
    return !ended_;
  }

  /// Call this after the consumer has taken every buffered element. Rethrows the input's error if
  /// there was one, and otherwise returns false.
  bool finish() const {
    if (error_) std::rethrow_exception(error_);
    return false;
  }

  /// Saves the input or, if the input has failed, the error's message instead.
  void save(Writer& writer) {
    writer.integer(error_ ? 1 : 0);
    if (!error_) return input_->save(writer);
    try {
      finish();
    } catch (std::exception const& error) {
      writer.text(error.what());
    }
  }

  void restore(Reader& reader) {
    ended_ = reader.flag();
    if (!ended_) return input_->restore(reader);
    error_ = std::make_exception_ptr(Error(std::string(reader.text())));
  }

 private:
  std::unique_ptr<Cursor> input_;
  bool ended_ = false;
  std::exception_ptr error_;
};

}  // namespace pipeline
