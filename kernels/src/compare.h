// Signals, as bits. Every relation of a and b follows from a >= b and a <= b,
// which are both false beside a NaN. So one pass over a pair of rows serves
// all the comparisons of that pair, such as a crossover and its crossunder.

typedef struct {
  word ge, le;
} Order;

FN Order order_of_word(GLOBAL const real *a, Source b, i64 t) {
  Order o = {0, 0};
  UNROLL for (int i = 0; i < WORD_BARS; i += LANES) {
    lane x = load(a + t + i), y = lanes_at(b, t + i);
    o.ge |= pack(x >= y) << i;
    o.le |= pack(x <= y) << i;
  }
  return o;
}

// before is the order of the word that precedes now.
FN word relation(i64 op, Order now, Order before) {
  switch (op) {
  case OP_GT: return now.ge & ~now.le;
  case OP_GE: return now.ge;
  case OP_LT: return now.le & ~now.ge;
  case OP_LE: return now.le;
  case OP_EQ: return now.ge & now.le;
  case OP_NE: return now.ge ^ now.le;
  case OP_CROSS_OVER: return now.ge & ~now.le & (now.le << 1 | before.le >> 63);
  default: return now.le & ~now.ge & (now.ge << 1 | before.ge >> 63);
  }
}

// Output i is for the comparison OP_GT + i, and has no step if that is not wanted.
FN void compare_item(Launch l, i64 part, i64 task) {
  Span s = span_of(l, part);
  GLOBAL const real *a = reals_in(l, 0, task, s.start);
  Source b = source(l, 1, task, s.start);

  // Of the word before the span, only the last bar matters.
  Order before = {0, 0};
  if (s.from > 0) {
    real x = a[s.from - 1], y = value_at(b, s.from - 1);
    before.ge = (word)(x >= y) << 63, before.le = (word)(x <= y) << 63;
  }
  // Constant indexes keep these in registers.
  GLOBAL word *out[MAX_OUTPUTS];
  UNROLL for (int i = 0; i < MAX_OUTPUTS; i++) out[i] = l.args->out[i].step && lane_index() == 0 ? bits_out(l, i, task, s.start) : 0;

  for (i64 t = s.from; t < s.to; t += WORD_BARS) {
    Order now = order_of_word(a, b, t);
    UNROLL for (int i = 0; i < MAX_OUTPUTS; i++)
      if (out[i]) out[i][(word)t / WORD_BARS] = relation(OP_GT + i, now, before);
    before = now;
  }
}

FN void logic_item(Launch l, i64 part, i64 task) {
  Segment s = segment_of(l, part);
  GLOBAL word *out = bits_out(l, 0, task, s.start);
  GLOBAL const word *a = bits_in(l, 0, task, s.start);
  i64 op = l.args->op, words = padded(s.bars) / WORD_BARS;

  if (op == OP_NOT) {
    for (i64 w = 0; w < words; w++) out[w] = ~a[w];
  } else if (op == OP_SHIFT_BITS) {
    i64 n = count(l, 1, task), skipped = n / WORD_BARS, bits = n % WORD_BARS;
    for (i64 w = 0; w < words; w++) {
      word own = w >= skipped ? a[w - skipped] << bits : 0;
      out[w] = bits && w > skipped ? own | a[w - skipped - 1] >> (WORD_BARS - bits) : own;
    }
  } else {
    GLOBAL const word *b = bits_in(l, 1, task, s.start);
    for (i64 w = 0; w < words; w++) out[w] = op == OP_AND ? a[w] & b[w] : op == OP_OR ? a[w] | b[w] : a[w] & ~b[w];
  }
}
