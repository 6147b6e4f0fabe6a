// Three usual ways to think about connect-four. Each does the same work whenever it is called.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <unordered_map>
#include <vector>

struct Board {
  std::array<std::array<int, 6>, 7> cells{};
  std::array<int, 7> heights{};
  int seat = 1;

  int at(int x, int y) const { return x >= 0 && x < 7 && y >= 0 && y < 6 ? cells[x][y] : -1; }

  std::vector<int> moves() const {
    std::vector<int> open;
    for (int x = 0; x < 7; x++) {
      if (heights[x] < 6) open.push_back(x);
    }
    return open;
  }

  // Whether it wins.
  bool drop(int x);
};

const int WAYS[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};

bool Board::drop(int x) {
  const int y = heights[x]++, mover = cells[x][y] = seat;
  seat = 3 - seat;
  for (auto [dx, dy] : WAYS) {
    int length = 1;
    for (int way : {1, -1}) {
      for (int n = way; at(x + n * dx, y + n * dy) == mover; n += way) length++;
    }
    if (length >= 4) return true;
  }
  return false;
}

int worth(const Board &board) {
  int total = 0;
  for (int x = 0; x < 7; x++) {
    for (int y = 0; y < 6; y++) {
      for (auto [dx, dy] : WAYS) {
        if (board.at(x + 3 * dx, y + 3 * dy) < 0) continue;
        int counts[3] = {};
        for (int n = 0; n < 4; n++) counts[board.cells[x + n * dx][y + n * dy]]++;
        total += counts[board.seat] * counts[board.seat];
        total -= counts[3 - board.seat] * counts[3 - board.seat];
      }
    }
  }
  return total;
}

int alpha_beta(const Board &board, int depth, int low, int high) {
  if (depth == 0) return worth(board);
  for (int x : board.moves()) {
    Board after = board;
    low = std::max(low, after.drop(x) ? 1000 : -alpha_beta(after, depth - 1, -high, -low));
    if (low >= high) break;
  }
  return low;
}

int solve(uint64_t mine, uint64_t taken, int depth, std::unordered_map<uint64_t, int> &known) {
  const uint64_t theirs = taken ^ mine;
  for (int step : {1, 6, 7, 8}) {
    const uint64_t pairs = theirs & theirs >> step;
    if (pairs & pairs >> 2 * step) return -1;
  }
  if (depth == 0) return 0;
  if (auto found = known.find(mine + taken); found != known.end()) return found->second;
  int best = -1;
  for (int x = 0; x < 7; x++) {
    if (taken >> (7 * x + 5) & 1) continue;
    best = std::max(best, -solve(theirs, taken | (taken + (1ull << 7 * x)), depth - 1, known));
  }
  return known[mine + taken] = best;
}

int playouts(int count) {
  std::mt19937 chance(1);
  std::vector<double> wins(7, 1), tries(7, 1);
  for (int n = 0; n < count; n++) {
    auto promise = [&](int x) { return wins[x] / tries[x] + sqrt(log(n + 1) / tries[x]); };
    int first = 0;
    for (int x = 1; x < 7; x++) first = promise(x) > promise(first) ? x : first;
    Board board;
    for (int x = first; !board.drop(x);) {
      const std::vector<int> moves = board.moves();
      if (moves.empty()) break;
      x = moves[chance() % moves.size()];
    }
    wins[first] += board.seat - 1;
    tries[first]++;
  }
  return wins[3];
}

volatile int depth = 5, result;

// Prints how often the work fits into 200 ms.
template <class Work> void count(const char *name, double (*clock)(), Work work) {
  double start = clock(), spent, count = 0;
  for (; (spent = clock() - start) < 0.2; count++) result = work();
  printf("%s %f\n", name, count * 0.2 / spent);
}

void think(double (*clock)()) {
  count("arrays", clock, [] { return alpha_beta(Board(), depth, -2000, 2000); });
  count("bitboards", clock, [] {
    std::unordered_map<uint64_t, int> known;
    return solve(0, 0, depth + 2, known);
  });
  count("playouts", clock, [] { return playouts(100 * depth); });
}

#ifdef __wasm__
#include "stallmanite_json.h"

stallmanite::Json play(const stallmanite::Json &) {
  think([] {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double>(now).count();
  });
  exit(0);
}
#else
int main() {
  think([] { return double(clock()) / CLOCKS_PER_SEC; });
}
#endif
