// launch: k<<<1, 64>>>(i32[100])
// expect: race
__global__ void k(int* o) {
    __shared__ int q[4];
    __shared__ volatile int head;
    if (!threadIdx.x) {
        head = 0;
    }
    __syncthreads();
    if (threadIdx.x == 32)
        for (int i = 0; i < 100; i++) {
            q[i % 4] = i * i;
            __threadfence_block();
            head = i + 1;
        }
    if (threadIdx.x == 0)
        for (int i = 0; i < 100; i++) {
            while (head <= i)
                ;
            __threadfence_block();
            o[i] = q[i % 4];
        }
}
