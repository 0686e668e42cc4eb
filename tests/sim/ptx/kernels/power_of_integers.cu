// launch: k<<<1, 8>>>(i32[8])
// expect: clean
#include <math.h>
__global__ void k(int* x) {
    int i = threadIdx.x;
    x[i] = pow(2, i);
}
