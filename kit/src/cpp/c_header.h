// ia_user.h for a bot in C, which defines `void IaMain(void)`. clang gives an overloadable function
// its C++ name, so these declarations link to the C++ header's own code.

#ifndef STALLMANITE_IA_USER_H
#define STALLMANITE_IA_USER_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct vector { int x, y; } vector;
typedef struct packet { vector pos; int score, direction; } packet;

enum { RED, BLUE, GREEN, YELLOW, UNCOLOR = -1, SELF = -2 };
enum { RIGHT, TOP, LEFT, BOTTOM, NOTHING = -1 };
enum { BORDER_SIZE = 1, MIDDLE_SIZE = 2, MAX_LOCAL_SIZE = 9, MAX_TERRAIN_SIZE = 22 };

#define MAX_ROUND MaxRound()
#define MAX_TIME MaxTime()
#define LOCAL_SIZE LocalSize()
#define TERRAIN_SIZE TerrainSize()

void IaMain(void);

#define IA __attribute__((overloadable))
IA int MaxRound(void), MaxTime(void), LocalSize(void), TerrainSize(void);
IA int Color(void), Turn(void), Round(void), TimeLeft(void), NewThrow(void);
IA int Random(int max), Score(int player);
IA vector Vector(int x, int y), Glob2Loc(vector glob), Loc2Glob(vector loc);
IA int Glob2Loc(int direction), Loc2Glob(int direction);
IA vector PlayerPos(void), Global_PlayerPos(int player);
IA int NumPacket(void), Global_NumPacket(void);
IA packet GetPacket(int pos), Global_GetPacket(int num);
IA int RollingFloor(vector pos, bool active), GlobalRollingFloor(vector pos, bool active);
IA int Owner(vector pos);
IA void ActionMove(int direction), ActionGlobalMove(int direction);
IA void ActionReverse(void), ActionPass(void);
IA void SaveInt(const char *name, int value), SaveTab(const char *name, const int *tab, int length);
IA int RecoverInt(const char *name), *RecoverTab(const char *name);
IA long long FuelLeft(void), BankLeft(void);
IA double Param(const char *name, double otherwise);
IA void Mark(vector pos, const char *text, int colour);
IA void GlobalMark(vector pos, const char *text, int colour);

// C++'s default arguments.
static inline IA int Score(void) { return Score(SELF); }
static inline IA vector Global_PlayerPos(void) { return Global_PlayerPos(SELF); }
static inline IA int RollingFloor(vector pos) { return RollingFloor(pos, true); }
static inline IA int GlobalRollingFloor(vector pos) { return GlobalRollingFloor(pos, true); }
#undef IA

#endif
