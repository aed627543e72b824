// The two simple implementations of add_n: the scalar reference, and a baseline that uses Eigen.
#include <Eigen/Core>

#include "accumulate_n/add_n.hpp"

namespace accumulate_n {

void add_n_reference(Terms const& terms, void* sum) {
  visit_type<Eigen::half, Eigen::bfloat16>(terms.type, [&]<class T, class Partial>(T, Partial) {
    for (std::size_t i = 0; i < terms.size; ++i) {
      auto const term = [&](std::size_t k) {
        return static_cast<Partial>(static_cast<T const*>(terms.arrays[k])[i]);
      };
      Partial total = term(0);
      for (std::size_t k = 1; k < terms.count; ++k) total += term(k);
      static_cast<T*>(sum)[i] = static_cast<T>(total);
    }
  });
}

void add_n_eigen(Terms const& terms, void* sum) {
  visit_type<Eigen::half, Eigen::bfloat16>(terms.type, [&]<class T, class Partial>(T, Partial) {
    auto const size = static_cast<Eigen::Index>(terms.size);
    auto const term = [&](std::size_t k) {
      return Eigen::ArrayX<T>::Map(static_cast<T const*>(terms.arrays[k]), size);
    };
    auto const add_into = [&](auto& total) {
      total = term(0).template cast<Partial>();
      for (std::size_t k = 1; k < terms.count; ++k) total += term(k).template cast<Partial>();
    };
    auto out = Eigen::ArrayX<T>::Map(static_cast<T*>(sum), size);
    if constexpr (std::is_same_v<T, Partial>) {
      add_into(out);
    } else {
      thread_local Eigen::ArrayX<Partial> total;  // reused, so that no allocation is timed
      add_into(total);
      out = total.template cast<T>();
    }
  });
}

}  // namespace accumulate_n
