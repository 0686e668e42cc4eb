// launch: k<<<8, 32>>>(i32[1]=zeros, i32[1]=zeros, i32[8])
// expect: race
__global__ void k(int* l, volatile int* c, int* o) {
    if (threadIdx.x == 0) {
        while (atomicCAS(l, 0, 1))
            ;
        __threadfence();
        int* p = (int*)c;
        *p += 1;  // fault
        __threadfence();
        atomicExch(l, 0);
        __threadfence();
        o[blockIdx.x] = *p;  // fault
    }
}
