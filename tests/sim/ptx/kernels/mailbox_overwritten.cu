// launch: k<<<2, 1>>>(i32[1]=zeros, i32[1]=zeros, i32[1])
// expect: race
__global__ void k(int* f, int* d, int* o) {
    if (blockIdx.x == 0) {
        *d = 5;
        __threadfence();
        atomicExch(f, 1);
        *d = 6;
        __threadfence();
        atomicExch(f, 2);
    } else {
        while (atomicAdd(f, 0) < 1)
            ;
        __threadfence();
        *o = *d;
    }
}
