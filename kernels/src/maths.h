// Scalar functions that give the same bits on every device. exponential and
// logarithm are within 2 units in the last place.

FN real greater(real a, real b) { return a > b ? a : b; }
FN real lesser(real a, real b) { return a < b ? a : b; }
FN real magnitude(real x) { return x < 0 ? -x : x; }
FN pair both(real x) { return pair_of(x, x); }
FN int is_defined(real x) { return x == x; }

// finite_or_nan turns an infinity into NaN: x * 0 is NaN just for those.
FN real finite_or_nan(real x) { return x + x * 0; }

// key_of cuts x to its sign and top 30 bits, so that the difference of two keys fits an int.
// Any key will do for a NaN, which gets `undefined`.
FN int key_of(real x, int undefined) {
  int high = (int)(bits_of(x) >> (PRECISION - 32)), top = (high & 0x7fffffff) >> 1, sign = high >> 31;
  int infinite = (int)(bits_of(INFINITE) >> (PRECISION - 31));
  return top > infinite ? undefined : (top ^ sign) - sign;
}

// Every real of this size or more is whole, and every smaller one fits an i64.
#define HUGE_REAL ((real)((i64)1 << 60))
#define HALF ((real)1 / 2)

FN real round_down(real x) {
  if (!(magnitude(x) < HUGE_REAL)) return x;
  real cut = (real)(i64)x;
  return cut > x ? cut - 1 : cut;
}

// ln 2 in two parts. The first has 9 bits, so its product with an exponent is exact.
#define LN2_HIGH ((real)0.693359375)
#define LN2_LOW ((real)-2.121944400546905827679e-4)

FN real power_of_two(int k) { return real_of((word)(k + EXPONENT_BIAS) << FRACTION_BITS); }

// e^x = 2^k e^r with |r| <= ln 2 / 2, where a few terms of the series are enough.
FN real exponential(real x) {
  if (!(x < (real)EXPONENT_BIAS)) return NOT_A_NUMBER;
  if (x < -(real)EXPONENT_BIAS) return 0;
  int k = (int)(x * (real)1.4426950408889634 + (x < 0 ? -HALF : HALF));
  real r = (x - (real)k * LN2_HIGH) - (real)k * LN2_LOW;
  real tail = 1;
  UNROLL for (int n = EXP_TERMS; n > 1; n--) tail = 1 + tail * (r * ((real)1 / n));
  return finite_or_nan((1 + r * tail) * power_of_two(k / 2) * power_of_two(k - k / 2));
}

// With x = 2^k (1 + f) and s = f / (2 + f), ln(1 + f) = 2 atanh s = f - s (f - 2 s^2/3 - 2 s^4/5 - ...).
FN real logarithm(real x) {
  if (!(x > 0)) return NOT_A_NUMBER;
  int k = 0;
  if (bits_of(x) >> FRACTION_BITS == 0) x *= power_of_two(64), k = -64; // a subnormal has no exponent to read
  k += (int)(bits_of(x) >> FRACTION_BITS) - EXPONENT_BIAS;
  real m = real_of((bits_of(x) & (((word)1 << FRACTION_BITS) - 1)) | bits_of(1));
  if (m > (real)1.4142135623730951) m *= HALF, k++;
  real f = m - 1, s = f / (2 + f), tail = 0;
  UNROLL for (int n = 2 * LOG_TERMS + 1; n > 1; n -= 2) tail = (tail + (real)2 / n) * (s * s);
  return (real)k * LN2_HIGH + (f - (s * (f - tail) - (real)k * LN2_LOW));
}

FN real power(real x, real y) {
  if (!is_defined(x) || !is_defined(y)) return NOT_A_NUMBER;
  if (y == HALF) return root(x);
  i64 whole = magnitude(y) < HUGE_REAL ? (i64)y : 0;
  if (y == (real)whole && magnitude(y) <= 16) { // by squaring, so that x ** 2 is x * x
    real result = 1;
    for (i64 n = whole < 0 ? -whole : whole; n; n >>= 1, x *= x)
      if (n & 1) result *= x;
    return finite_or_nan(whole < 0 ? 1 / result : result);
  }
  if (x == 0) return y > 0 ? 0 : NOT_A_NUMBER;
  if (x < 0 && y != round_down(y)) return NOT_A_NUMBER;
  real result = exponential(y * logarithm(magnitude(x)));
  return x < 0 && (whole & 1) ? -result : result;
}
