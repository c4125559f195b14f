// This comes before every file of Luau, and sends its calls of these functions to `c_math.rs`.
#pragma once

#include <cmath>
#include <math.h>

#define CAROM_MATH(name, ...) \
    extern "C" double carom_##name(__VA_ARGS__); \
    namespace std { using ::carom_##name; }

CAROM_MATH(sin, double)
CAROM_MATH(cos, double)
CAROM_MATH(tan, double)
CAROM_MATH(asin, double)
CAROM_MATH(acos, double)
CAROM_MATH(atan2, double, double)
CAROM_MATH(sinh, double)
CAROM_MATH(cosh, double)
CAROM_MATH(tanh, double)
CAROM_MATH(exp, double)
CAROM_MATH(log, double)
CAROM_MATH(log2, double)
CAROM_MATH(log10, double)
CAROM_MATH(pow, double, double)

#define sin carom_sin
#define cos carom_cos
#define tan carom_tan
#define asin carom_asin
#define acos carom_acos
#define atan2 carom_atan2
#define sinh carom_sinh
#define cosh carom_cosh
#define tanh carom_tanh
#define exp carom_exp
#define log carom_log
#define log2 carom_log2
#define log10 carom_log10
#define pow carom_pow
