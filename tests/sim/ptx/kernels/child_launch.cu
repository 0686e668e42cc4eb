// launch: k<<<1, 1>>>(f32[64]=rand)
// expect: unavailable, naming kernel from a kernel
__global__ void child(float* x) { x[threadIdx.x] = 1; }
__global__ void k(float* x) { child<<<1, 64>>>(x); }
