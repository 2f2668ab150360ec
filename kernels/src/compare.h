// Signals, as bits. Every relation of a and b follows from a >= b and a <= b,
// which are both false beside a NaN. So one pass over a pair of rows serves
// all the comparisons of that pair, such as a crossover and its crossunder.
//
// Rows that are compared many times come with Keys, which are half the size and
// whole numbers. Those settle nearly every word, and the values settle the rest.

typedef struct {
  word ge, le;
} Order;

FN Order order_of_word(GLOBAL const real *a, int b_is_row, Source b, i64 t) {
  Order o = {0, 0};
  UNROLL for (int i = 0; i < WORD_BARS; i += LANES) {
    lane x = load(a + t + i), y = b_is_row ? load(b.row + t + i) : splat(b.value);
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

// compare_span is inlined for each kind of operand, so that its loop tests none of them.
FN void compare_span(Launch l, Span s, i64 task, int b_is_row, int has_keys) {
  GLOBAL const real *a = reals_in(l, IN_A, task, s.start);
  Source b = {b_is_row ? reals_in(l, IN_B, task, s.start) : 0, b_is_row ? 0 : number(l, IN_B, task)};
  GLOBAL const Keys *a_keys = has_keys ? (GLOBAL const Keys *)input(l, IN_A_KEYS, task) + s.start / WORD_BARS : 0;
  GLOBAL const Keys *b_keys = has_keys && b_is_row ? (GLOBAL const Keys *)input(l, IN_B_KEYS, task) + s.start / WORD_BARS : 0;
  int b_key = key_of(b.value, 0);

  // Output i is for the comparison OP_GT + i, and has no step if that is not
  // wanted. Constant indexes keep these in registers.
  GLOBAL word *out[MAX_OUTPUTS];
  UNROLL for (int i = 0; i < MAX_OUTPUTS; i++) out[i] = l.args->out[i].step && lane_index() == 0 ? bits_out(l, i, task, s.start) : 0;
  int has_plain = 0; // one test passes over all the outputs that are not crossings
  UNROLL for (int i = 0; OP_GT + i < OP_CROSS_OVER; i++) has_plain |= l.args->out[i].step != 0;

  // The word before the span is there only for the crossings.
  Order before = {0, 0};
  for (i64 first = s.from / WORD_BARS, w = first - (first > 0); w * WORD_BARS < s.to; w++) {
    Order now = {0, 0};
    word tied = 1;
    if (has_keys) {
      word defined = a_keys[w].defined & (b_is_row ? b_keys[w].defined : -(word)is_defined(b.value));
      word below = keys_below(a_keys[w].keys, b_is_row, b_is_row ? b_keys[w].keys : 0, b_key, &tied);
      now.ge = defined & ~below, now.le = defined & below;
    }
    if (tied) now = order_of_word(a, b_is_row, b, w * WORD_BARS);
    if (w >= first) {
      UNROLL for (int i = 0; i < MAX_OUTPUTS; i++)
        if ((OP_GT + i >= OP_CROSS_OVER || has_plain) && out[i]) out[i][w] = relation(OP_GT + i, now, before);
    }
    before = now;
  }
}

FN void compare_item(Launch l, i64 part, i64 task) {
  Span s = span_of(l, part);
  int b_is_row = !l.args->in[IN_B].is_number, has_keys = !l.args->in[IN_A_KEYS].is_number;
  if (has_keys)
    b_is_row ? compare_span(l, s, task, 1, 1) : compare_span(l, s, task, 0, 1);
  else
    b_is_row ? compare_span(l, s, task, 1, 0) : compare_span(l, s, task, 0, 0);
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
