// launch: k<<<1, 32>>>(i32[32])
// expect: unavailable, naming movmatrix
__global__ void k(unsigned* x) {
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(x[threadIdx.x]) : "r"(1));
}
