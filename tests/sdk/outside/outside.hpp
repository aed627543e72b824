// What the tests that build outside the checkout share.
#pragma once

#include "support/product.hpp"

namespace product {

inline Path build_folder() { return program().parent_path().parent_path(); }

inline Words operator+(Words words, Words const& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

class OutsideTest : public ProductTest {
 protected:
  bool works(Words const& command) const {
    return Running(Words{"env"} + command, folder()).wait().code == 0;
  }
};

}  // namespace product
