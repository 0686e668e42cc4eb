// launch: k<<<1, 32>>>(f32[640]=rand, f32[128], 20)
// expect: clean
__global__ void k(const float* in, float* out, int n) {
    float best[21];
    for (int i = 0; i < n; i++) {
        float v = in[i * 32 + threadIdx.x];
        int j = i;
        for (; j > 0 && best[j - 1] < v; j--) best[j] = best[j - 1];
        best[j] = v;
    }
    for (int j = 0; j < 4; j++) out[j * 32 + threadIdx.x] = best[j];
}
