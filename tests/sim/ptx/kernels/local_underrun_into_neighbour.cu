// launch: k<<<1, 32>>>(i32[32]=iota, i32[32], 9)
// expect: out_of_bounds
__global__ void k(const int* in, int* out, int n) {
    int a[8], b[8];
    for (int i = 0; i < 8; i++) a[(i + in[0]) % 8] = b[(i + in[1]) % 8] = i;
    out[threadIdx.x] = a[in[threadIdx.x] % 8] + b[in[threadIdx.x] % 8 - 1];  // fault
}
