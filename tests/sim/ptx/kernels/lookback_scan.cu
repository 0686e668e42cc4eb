// launch: k<<<6, 32>>>(i32[192]=rand, i32[192], i32[7]=zeros, i32[7]=zeros, i32[1]=zeros)
// expect: clean
__global__ void k(const int* in, int* out, int* sums, int* flags, int* counter) {
    __shared__ int id, before;
    if (threadIdx.x == 0) id = atomicAdd(counter, 1);
    __syncthreads();
    int v = in[id * 32 + threadIdx.x];
    for (int d = 1; d < 32; d *= 2) { int up = __shfl_up_sync(~0u, v, d); if (threadIdx.x >= d) v += up; }
    if (threadIdx.x == 31) {
        while (id > 0 && atomicAdd(&flags[id], 0) == 0) {}
        __threadfence();
        before = sums[id];
        sums[id + 1] = before + v;
        __threadfence();
        atomicAdd(&flags[id + 1], 1);
    }
    __syncthreads();
    out[id * 32 + threadIdx.x] = v + before;
}
