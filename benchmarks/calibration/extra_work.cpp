// The one number that makes a build slower. It is data, so that it moves no code.
#ifndef EXTRA_WORK
#define EXTRA_WORK 0
#endif

namespace calibration {

double extra_work() {
  static double const volatile share = 1 + EXTRA_WORK;
  return share - 1;
}

}  // namespace calibration
