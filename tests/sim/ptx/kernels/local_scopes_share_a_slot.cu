// launch: k<<<1, 32>>>(i32[32]=rand, i32[32])
// expect: clean
__global__ void k(const int* in, int* out) {
    int v = in[threadIdx.x], r = 0, keep[4];
    for (int i = 0; i < 4; i++) keep[(i + v) % 4] = i;
    { int a[6]; for (int i = 0; i < 6; i++) a[(i + v) % 6] = i; r += a[v % 5]; }
    { int b[20]; for (int i = 0; i < 20; i++) b[(i + v) % 20] = i; r += b[v % 19]; }
    int c[5] = {1, 2, 3, v, 5}, e[8] = {v};
    int* p = v & 1 ? c : e + 3;
    p[v % 5] += 1;
    out[threadIdx.x] = r + keep[v % 3] + c[v % 4] + e[v % 7];
}
