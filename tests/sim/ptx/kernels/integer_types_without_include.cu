// launch: k<<<1, 32>>>(i64[32]=rand)
// expect: clean
#include <stdio.h>
#include <stdlib.h>
#include <iostream>
__global__ void k(int64_t* x) { uint32_t t = threadIdx.x; ulong big = UINT64_C(5); uint8_t b = 3; ssize_t s = -1; x[t] += big + b + s; }
