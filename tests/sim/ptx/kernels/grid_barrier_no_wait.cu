// launch: k<<<4, 32>>>(i32[128]=zeros, i32[128], i32[1]=zeros)
// expect: race
__global__ void k(int* a, int* o, int* c) {
    int i = blockIdx.x * 32 + threadIdx.x;
    a[i] = i + 1;
    __syncthreads();
    if (!threadIdx.x) {
        __threadfence();
        atomicAdd(c, 1);
        while (atomicAdd(c, 0) > gridDim.x)
            ;
        __threadfence();
    }
    __syncthreads();
    o[i] = a[127 - i];
}
