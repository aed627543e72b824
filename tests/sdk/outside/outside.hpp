// What the tests that build outside the checkout share.
#pragma once

#include "support/product.hpp"

namespace product {

inline Words operator+(Words words, Words const& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

}  // namespace product
