// What a C bot is linked with: the C++ API, compiled out of line.

#define inline
#include "ia_user.hpp"

int MaxRound() { return MAX_ROUND; }
int MaxTime() { return MAX_TIME; }
int LocalSize() { return LOCAL_SIZE; }
int TerrainSize() { return TERRAIN_SIZE; }
long long FuelLeft() { return stallmanite::FuelLeft(); }
long long BankLeft() { return stallmanite::BankLeft(); }
double Param(const char *name, double otherwise) { return stallmanite::Param(name, otherwise); }
void Mark(vector pos, const char *text, int colour) { stallmanite::Mark(pos, text, colour); }
void GlobalMark(vector pos, const char *text, int colour) {
  stallmanite::GlobalMark(pos, text, colour);
}
