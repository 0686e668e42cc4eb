// launch: k<<<64, 256>>>(i32[16384]=iota, i32[16384]=zeros, i32[1]=zeros)
// expect: clean
__global__ void k(int* a, int* b, int* arrived) {
    int i = blockIdx.x * 256 + threadIdx.x;
    for (int round = 1; round <= 60; round++) {
        b[i] = a[16383 - i] + 1;
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicAdd(arrived, 1);
            while (atomicAdd(arrived, 0) < round * gridDim.x) {}
            __threadfence();
        }
        __syncthreads();
        int* other = a; a = b; b = other;
    }
}
