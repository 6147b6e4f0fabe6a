// Stands in for g++'s header: the standard library, less what needs threads, and its extensions.
#pragma once
#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <deque>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

// An older source whose names clash with these is compiled again as C++17, without them.
#if __cplusplus > 201703L
#include <any>
#include <bit>
#include <charconv>
#include <cinttypes>
#include <compare>
#include <concepts>
#include <cstdarg>
#include <forward_list>
#include <numbers>
#include <ranges>
#include <span>
#include <valarray>
#endif

_LIBCPP_BEGIN_NAMESPACE_STD
// libc++ has a __gcd of its own, for unsigned numbers alone. These go before it.
#define STALLMANITE_GCD(Int)                  \
  inline constexpr Int __gcd(Int a, Int b) { \
    return b == 0 ? a : __gcd(b, (Int)(a % b)); \
  }
STALLMANITE_GCD(short)
STALLMANITE_GCD(int)
STALLMANITE_GCD(long)
STALLMANITE_GCD(long long)
STALLMANITE_GCD(__int128)
#undef STALLMANITE_GCD

/// The position of the highest bit that is set.
template <class Int>
constexpr Int __lg(Int n) {
  return 63 - __builtin_clzll(n);
}
_LIBCPP_END_NAMESPACE_STD
