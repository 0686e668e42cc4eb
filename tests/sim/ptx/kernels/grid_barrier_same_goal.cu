// launch: k<<<4, 64>>>(f32[256]=iota, f32[256]=zeros, i32[1]=zeros)
// expect: race
__device__ void gs(int* c, int goal) {
    __syncthreads();
    if (!threadIdx.x) {
        __threadfence();
        atomicAdd(c, 1);
        while (*(volatile int*)c < goal)
            ;
        __threadfence();
    }
    __syncthreads();
}
__global__ void k(float* a, float* b, int* c) {
    int i = blockIdx.x * 64 + threadIdx.x;
    for (int s = 1; s <= 6; s++) {
        b[i] = a[(i + 70) % 256];
        gs(c, gridDim.x);
        float* t = a;
        a = b;
        b = t;
    }
}
