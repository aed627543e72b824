// The input of a stage that reads ahead: an error waits there until the reader reaches its place.
#pragma once

#include "common/pipeline/stream.hpp"

namespace pipeline {

class ReadAhead {
 public:
  explicit ReadAhead(std::unique_ptr<Cursor> input) : input_(std::move(input)) {}

  /// False from the end or an error on.
  bool next(Tensor* parts) {
    if (!ended_) error_ = attempt([&] { ended_ = !input_->next(parts); });
    if (error_) ended_ = true;
    return !ended_;
  }

  /// For the reader, after all that was read ahead: false, or the error.
  bool finish() const {
    if (error_) std::rethrow_exception(error_);
    return false;
  }

  /// An error is saved as its message, in place of the input that it broke.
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
