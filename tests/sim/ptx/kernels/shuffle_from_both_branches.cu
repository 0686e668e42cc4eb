// launch: swap<<<1, 64>>>(i32[64]=iota, i32[64])
// expect: clean
__global__ void swap(const int* in, int* out) {
    int t = threadIdx.x, v = in[t];
    if (t % 2) {
        out[t] = 3 * __shfl_xor_sync(0xffffffff, v + 100, 1);
    } else {
        atomicExch(&out[t], __shfl_xor_sync(0xffffffff, v, 1) - 7);
    }
}
