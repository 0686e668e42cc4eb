// launch: k<<<1, 64>>>(i32[64]=rand, f32[256]=rand, f32[64])
// expect: clean
__global__ void k(const int* op, const float* x, float* out) {
    int t = threadIdx.x;
    float v = 0;
    switch (op[t] % 6) {
        case 0: v = x[t]; break;
        case 1: v = x[t + 64] * 2;
        case 2: v += x[t + 128]; break;
        case 3: v = -x[t + 192]; break;
        case 4: for (int i = 0; i < t % 3; i++) v += x[i]; break;
        default: v = 9;
    }
    out[t] = v;
}
