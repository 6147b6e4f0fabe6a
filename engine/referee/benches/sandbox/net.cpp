// A net of three float32 layers, in the two ways that people write one. Natively it plays TURNS turns.
#include <algorithm>

constexpr int N = 256, TURNS = 400;
static float weights[3][N][N], values[2][N];
volatile float answer;

static void by_rows(const float (*w)[N], const float *in, float *out) {
    for (int i = 0; i < N; i++) {
        float sum = 0;
        for (int j = 0; j < N; j++) sum += w[i][j] * in[j];
        out[i] = std::max(sum, 0.01f);
    }
}

static void by_columns(const float (*w)[N], const float *__restrict in, float *__restrict out) {
    std::fill(out, out + N, 0.0f);
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) out[i] += w[j][i] * in[j];
    for (int i = 0; i < N; i++) out[i] = std::max(out[i], 0.01f);
}

extern "C" void IaMain() {
    if (weights[0][0][0] == 0)
        for (int at = 0; at < 3 * N * N; at++) weights[at / N / N][at / N % N][at % N] = (at % 17 - 7) / 400.0f;
    std::fill(values[0], values[0] + N, 1.0f);
    for (int layer = 0; layer < 30; layer++) LAYER(weights[layer % 3], values[layer % 2], values[1 - layer % 2]);
    answer = values[0][0];
}

#ifndef __wasm__
int main() {
    for (int turn = 0; turn < TURNS; turn++) IaMain();
}
#endif
