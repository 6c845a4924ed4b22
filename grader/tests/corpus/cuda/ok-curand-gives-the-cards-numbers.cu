// The values are those that NVIDIA's library gives for this seed.
#include "../case.h"
#include <curand.h>
#include <math.h>
int main() {
    enum { N = 10000 };
    unsigned *bits = device_filled(N, 0U);
    float *floats = device_filled(N, 0.f);
    double *doubles = device_filled(N, 0.), got[5];
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandSetPseudoRandomGeneratorSeed(generator, 1234);
    curandGenerate(generator, bits, N);
    got[0] = device_value(bits + N - 1);
    curandGenerateUniform(generator, floats, N);
    got[1] = device_value(floats + N - 1);
    curandSetGeneratorOffset(generator, 0);
    curandGenerateNormal(generator, floats, N, 1, 2);
    got[2] = device_value(floats + N - 1);
    curandSetGeneratorOffset(generator, 0);
    curandGenerateUniformDouble(generator, doubles, N);
    got[3] = device_value(doubles + N - 1);
    curandSetGeneratorOffset(generator, 5000);
    curandGenerate(generator, bits, 2);
    got[4] = device_value(bits + 1);
    curandDestroyGenerator(generator);
    const double wanted[] = {2376999986, 0.610859692097, 1.77428436279, 0.0837138994455, 2670588456};
    int right = 1;
    for (int i = 0; i < 5; i++)
        if (fabs(got[i] - wanted[i]) > 1e-4) right = !printf("%d is %.12g\n", i, got[i]);
    return answer(right);
}
