// cuRAND's device API. Each draw reads the whole state and writes a different one. Its value is not modelled.
#pragma once

typedef struct curandStateXORWOW {
    unsigned long long __words[6];
} curandState, curandState_t, curandStateXORWOW_t;
typedef struct curandStateMRG32k3a {
    unsigned long long __words[6];
} curandStateMRG32k3a_t;
typedef struct __align__(16) curandStatePhilox4_32_10 {
    unsigned long long __words[8];
} curandStatePhilox4_32_10_t;
typedef struct curandStateSobol32 {
    unsigned __words[35];
} curandStateSobol32_t;
typedef unsigned curandDirectionVectors32_t[32];

template <class T, class State>
__GP_DEVICE T __gridproof_draw(State* state) {
    State next = *state;
    ++next.__words[0];
    *state = next;
    return __gridproof_unknown<T>();
}

/// The threads of a block share a Mersenne Twister, and cuRAND keeps them apart within it.
typedef struct curandStateMtgp32 {
    unsigned long long __words[515];
} curandStateMtgp32_t;
template <class T>
__GP_DEVICE T __gridproof_draw(curandStateMtgp32* state) {
    atomicExch_block(state->__words, __gridproof_unknown<unsigned long long>());
    return __gridproof_unknown<T>();
}

template <class State>
__GP_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                             State* state) {
    // cuRAND skips ahead in place.
    *state = {offset, seed, sequence};
    __gridproof_draw<int>(state);
}
__GP_DEVICE void curand_init(const unsigned* directions, unsigned offset, curandStateSobol32* state) {
    memcpy(state->__words + 3, directions, sizeof(curandDirectionVectors32_t));
    __gridproof_draw<int>(state);
}
template <class State>
__GP_DEVICE void skipahead(unsigned long long, State* state) { __gridproof_draw<int>(state); }

#define __GP_DRAW(T, name)                                                                                             \
    template <class State, class... Shape>                                                                             \
    __GP_DEVICE T name(State* state, Shape...) {                                                                       \
        return __gridproof_draw<T>(state);                                                                             \
    }
__GP_DRAW(unsigned, curand) __GP_DRAW(uint4, curand4) __GP_DRAW(unsigned, curand_poisson)
__GP_DRAW(float, curand_normal) __GP_DRAW(float2, curand_normal2) __GP_DRAW(float4, curand_normal4)
__GP_DRAW(double, curand_normal_double) __GP_DRAW(double2, curand_normal2_double)
__GP_DRAW(float, curand_log_normal) __GP_DRAW(double, curand_log_normal_double)
__GP_DRAW(float4, curand_uniform4) __GP_DRAW(double2, curand_uniform2_double)
#undef __GP_DRAW

// Above 0, and at most 1.
template <class State>
__GP_DEVICE float curand_uniform(State* state) { return fminf(fmaxf(__gridproof_draw<float>(state), 0x1p-33f), 1); }
template <class State>
__GP_DEVICE double curand_uniform_double(State* state) {
    return fmin(fmax(__gridproof_draw<double>(state), 0x1p-54), 1.0);
}
