// launch: k<<<1, 1>>>(f32[4])
// expect: uninitialized
__global__ void k(const float* in) {
    printf("%f\n", in[2]);  // fault
}
