// Rolling windows of n bars, at the same cost for any n.
//
// Time is cut into blocks of n from the symbol's first bar, so a window is a
// suffix of the last block and a prefix of this one. Nothing is subtracted as
// it leaves a window, so no rounding error or NaN outlives its bar. Moments
// are taken about this block's first value, which every such window holds:
// that keeps them exact on flat prices and precise on very large ones.

// Sums is what a window operation keeps of a run of bars.
typedef struct {
  real a, b, c;
} Sums;

FN real defined_max(real m, real x) { return x > m || !is_defined(x) ? x : m; }
FN real defined_min(real m, real x) { return x < m || !is_defined(x) ? x : m; }

FN int has_moments(i64 op) { return op == OP_COVARIANCE || op == OP_ZSCORE; }
FN int is_centred(i64 op) { return op != OP_SUM && op != OP_MAX && op != OP_MIN; }

FN Sums no_bars(i64 op) {
  Sums s = {op == OP_MAX ? -INFINITE : op == OP_MIN ? INFINITE : 0, 0, 0};
  return s;
}

// take adds a bar, which has the greatest weight n in a prefix and the least in a suffix.
FN Sums take(i64 op, Sums s, real x, real y, int is_prefix, real n) {
  if (op == OP_MAX) {
    s.a = defined_max(s.a, x);
  } else if (op == OP_MIN) {
    s.a = defined_min(s.a, x);
  } else if (op == OP_WEIGHTED_MEAN) {
    s.a += is_prefix ? n * x - s.b : s.b + x;
    s.b += x;
  } else {
    s.a += x;
    if (has_moments(op)) s.b += y, s.c += x * y;
  }
  return s;
}

// whole gives the value of a window whose last bar is base + x.
FN real whole(i64 op, Sums suffix, Sums prefix, real base, real x, real n) {
  if (op == OP_MAX) return defined_max(suffix.a, prefix.a);
  if (op == OP_MIN) return defined_min(suffix.a, prefix.a);
  real sum = suffix.a + prefix.a;
  if (op == OP_SUM) return finite_or_nan(sum);
  if (op == OP_MEAN) return finite_or_nan(base + sum / n);
  if (op == OP_WEIGHTED_MEAN) return finite_or_nan(base + sum / (n * (n + 1) / 2));
  real mean = sum / n, covariance = finite_or_nan(((suffix.c + prefix.c) - mean * (suffix.b + prefix.b)) / n);
  return op == OP_COVARIANCE ? covariance : finite_or_nan((x - mean) / root(covariance));
}

// Suffixes wait for their prefixes in the output, and for moments in two spare rows too.
typedef struct {
  GLOBAL real *a, *b, *c;
} Suffixes;

FN void put(i64 op, Suffixes rows, i64 t, Sums s) {
  rows.a[t] = s.a;
  if (has_moments(op)) rows.b[t] = s.b, rows.c[t] = s.c;
}

FN Sums get(i64 op, Suffixes rows, i64 t) {
  Sums s = {rows.a[t], has_moments(op) ? rows.b[t] : 0, has_moments(op) ? rows.c[t] : 0};
  return s;
}

// roll does the blocks that start within the span.
FN void roll(i64 op, Launch l, Span s, i64 task) {
  GLOBAL const real *x = reals_in(l, 0, task, s.start);
  GLOBAL const real *y = op == OP_COVARIANCE ? reals_in(l, 2, task, s.start) : x;
  Suffixes rows = {reals_out(l, 0, task, s.start), reals_out(l, 1, task, s.start), reals_out(l, 2, task, s.start)};
  i64 n = count(l, 1, task);

  for (i64 block = (s.from + n - 1) / n * n; block < s.to; block += n) {
    i64 end = earlier(block + n, s.bars);
    real x0 = is_centred(op) ? x[block] : 0, y0 = is_centred(op) ? y[block] : 0;

    // The window that ends at t starts at t - n + 1. In the first block, only the last is whole.
    Sums suffix = no_bars(op);
    i64 t = block + n - 1;
    if (t < end) put(op, rows, t, suffix);
    if (block == 0) {
      suffix.a = NOT_A_NUMBER;
      for (t = earlier(t, end); t-- > 0;) put(op, rows, t, suffix);
    } else {
      while (t-- > block) {
        suffix = take(op, suffix, x[t - n + 1] - x0, y[t - n + 1] - y0, 0, (real)n);
        if (t < end) put(op, rows, t, suffix);
      }
    }

    Sums prefix = no_bars(op);
    for (t = block; t < end; t++) {
      prefix = take(op, prefix, x[t] - x0, y[t] - y0, 1, (real)n);
      rows.a[t] = whole(op, get(op, rows, t), prefix, x0, x[t] - x0, (real)n);
    }
  }
}

// The mean absolute deviation has no running form, so each window is summed afresh.
FN void mean_deviation(Launch l, Span s, i64 task) {
  GLOBAL const real *x = reals_in(l, 0, task, s.start);
  GLOBAL real *out = reals_out(l, 0, task, s.start);
  i64 n = count(l, 1, task);
  for (i64 t = s.from; t < s.to; t++) {
    real mean = 0, deviation = t < n - 1 ? NOT_A_NUMBER : 0;
    if (t >= n - 1) {
      for (i64 i = t - n + 1; i <= t; i++) mean += x[i] - x[t];
      mean /= (real)n;
      for (i64 i = t - n + 1; i <= t; i++) deviation += magnitude(x[i] - x[t] - mean);
    }
    out[t] = finite_or_nan(deviation / (real)n);
  }
}

FN void window_item(Launch l, i64 part, i64 task) {
  Span s = span_of(l, part);
  switch (l.args->op) {
  case OP_SUM: roll(OP_SUM, l, s, task); break;
  case OP_MEAN: roll(OP_MEAN, l, s, task); break;
  case OP_WEIGHTED_MEAN: roll(OP_WEIGHTED_MEAN, l, s, task); break;
  case OP_MAX: roll(OP_MAX, l, s, task); break;
  case OP_MIN: roll(OP_MIN, l, s, task); break;
  case OP_COVARIANCE: roll(OP_COVARIANCE, l, s, task); break;
  case OP_ZSCORE: roll(OP_ZSCORE, l, s, task); break;
  default: mean_deviation(l, s, task);
  }
  if (s.to == s.bars) pad(reals_out(l, 0, task, s.start), s.bars);
}
