// launch: k<<<1, 32>>>(f32[32])
// expect: clean
#include <stdio.h>
#ifdef _WIN32
#include <windows.h>
double now() {
    LARGE_INTEGER t;
#else
double now() {
    timeval t;
#endif
    return 0;
}
#if 0
 this doesn't compile {
#endif
__global__ void k(float* x) { x[threadIdx.x] = 1; }
int main() {}
