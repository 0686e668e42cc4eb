// launch: k<<<1, 32>>>(f32[32])
// expect: compile
__global__ void k(flaot* out) { out[threadIdx.x] = 1; }  // fault
