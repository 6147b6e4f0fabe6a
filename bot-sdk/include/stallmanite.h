// The calls that work in every game. A game's own header includes this one; conveyor's ia_user.h
// has them under their names of 2005, and goes without.
//
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef STALLMANITE_H
#define STALLMANITE_H

#include <stdio.h>
#include <string>
#include <vector>

extern "C" void IaMain();

// How the calls reach the referee. The API itself follows this namespace.
namespace stallmanite { namespace abi {

#define STALLMANITE_COMMON(name) __attribute__((import_module("stallmanite_v1"), import_name(name)))
STALLMANITE_COMMON("random") int draw(int max);
STALLMANITE_COMMON("save_int") void save_int(const char *name, int size, int value);
STALLMANITE_COMMON("recover_int") long long recover_int(const char *name, int size);
STALLMANITE_COMMON("save_tab") void save_tab(const char *name, int size, const int *tab, int count);
STALLMANITE_COMMON("recover_tab") int recover_tab(const char *name, int size, int *out, int room);
STALLMANITE_COMMON("fuel_left") long long fuel_left();
STALLMANITE_COMMON("bank_left") long long bank_left();
STALLMANITE_COMMON("param") double param(const char *name, int size, double otherwise);
STALLMANITE_COMMON("bad_call") __attribute__((noreturn)) void bad_call(const char *text, int size);
#undef STALLMANITE_COMMON

// Buffered, an unfinished line would land in a later turn's log, or vanish in a crash.
__attribute__((constructor(101))) static void unbuffer() { setvbuf(stdout, 0, _IONBF, 0); }

}}  // namespace stallmanite::abi

namespace ia_ = stallmanite::abi;

namespace stallmanite {

/// A number from 0 to max - 1, the same in every game on one seed. max < 1 is a bad call.
inline int Random(int max) { return abi::draw(max); }
/// What is left of this turn's own fuel: about one unit for each WebAssembly instruction.
inline long long FuelLeft() { return abi::fuel_left(); }
/// The fuel left in the game's bank. A turn that has spent its own may draw three turns' worth.
inline long long BankLeft() { return abi::bank_left(); }
/// The number given with `--param NAME=VALUE`, or else `otherwise`, as in every contest.
inline double Param(const std::string &name, double otherwise) {
  return abi::param(name.data(), name.size(), otherwise);
}

/// Keeps an integer for the rest of the game, even through a lost turn.
inline void SaveInt(const std::string &name, int value) {
  abi::save_int(name.data(), name.size(), value);
}
/// The saved integer, or `otherwise` for a name never saved.
inline int RecoverInt(const std::string &name, int otherwise = -1) {
  const long long value = abi::recover_int(name.data(), name.size());
  return value == static_cast<int>(value) ? static_cast<int>(value) : otherwise;
}
/// Keeps a copy of the integers for the rest of the game.
inline void SaveTab(const std::string &name, const std::vector<int> &values) {
  abi::save_tab(name.data(), name.size(), values.data(), values.size());
}
/// The saved integers, or none for a name never saved.
inline std::vector<int> RecoverTab(const std::string &name) {
  int none;
  const int count = abi::recover_tab(name.data(), name.size(), &none, 0);
  std::vector<int> values(count < 0 ? 0 : count);
  if (count > 0) abi::recover_tab(name.data(), name.size(), values.data(), count);
  return values;
}

}  // namespace stallmanite

#endif
