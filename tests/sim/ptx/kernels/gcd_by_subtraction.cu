// launch: k<<<1, 1>>>(i32[1], 50000, 3)
// expect: clean
__global__ void k(int* o, int a, int b) {
    while (a != b) {
        if (a > b)
            a -= b;
        else
            b -= a;
    }
    *o = a;
}
