// A table that sums up any run of closes in four look-ups.
//
// Equity that is all in a long position has the asset's own returns, so a
// trade's effect on every metric is known from the stretch of bars it spans.
// The table holds, for each bar, the stretch from its block's start and the
// one to its block's end, and over the blocks a disjoint sparse table. Pieces
// never overlap, which would give false drawdowns, and are never subtracted.

// Returns holds sums over all returns on the left, and over the negative ones on the right.
typedef struct {
  pair sums, squares;
} Returns;

typedef struct {
  Returns returns;
  real high, low;
  real worst; // the least ratio of a value to an earlier one, at most 1
  real unused; // fills the cache line
} Stretch;

// with_loss pairs x with its negative part.
FN pair with_loss(real x) { return pair_min(both(x), pair_of(INFINITE, 0)); }

FN Returns one_return(real r) {
  Returns out = {with_loss(r), with_loss(r) * with_loss(r)};
  return out;
}

FN Returns add_returns(Returns a, Returns b) {
  Returns out = {a.sums + b.sums, a.squares + b.squares};
  return out;
}

// join sums up a followed by b.
FN Stretch join(Stretch a, Stretch b) {
  Stretch out = {
      add_returns(a.returns, b.returns), greater(a.high, b.high), lesser(a.low, b.low),
      lesser(lesser(a.worst, b.worst), b.low / a.high), 0};
  return out;
}

FN Stretch one_bar(GLOBAL const real *close, i64 t) {
  Stretch out = {one_return(t ? close[t] / close[t - 1] - 1 : 0), close[t], close[t], 1, 0};
  return out;
}

typedef struct {
  GLOBAL Stretch *heads, *tails, *levels;
  i64 blocks;
} Stretches;

FN Stretches stretches_of(Launch l, Market m) {
  GLOBAL Stretch *table = (GLOBAL Stretch *)at(l, m.stretches);
  Stretches s = {table, table + m.bars, table + 2 * m.bars, (m.bars + STRETCH_BLOCK - 1) / STRETCH_BLOCK};
  return s;
}

// stretch sums up bars first to last, which must lie in different blocks.
FN Stretch stretch(Stretches s, word first, word last) {
  Stretch out = s.tails[first];
  word a = first / STRETCH_BLOCK + 1, b = last / STRETCH_BLOCK - 1;
  if (a <= b) {
    GLOBAL const Stretch *level = s.levels + highest_bit((a ^ b) | 1) * s.blocks;
    out = join(out, level[a]);
    if (a < b) out = join(out, level[b]);
  }
  return join(out, s.heads[last]);
}

// scan sums up bars first to last, two at a time, for a position whose equity
// is proportional to the distance of the close from `zero`. It leaves worst at 1.
FN Stretch scan(GLOBAL const real *close, i64 first, i64 last, real zero) {
  pair sums = both(0), losses = both(0), squares = both(0), loss_squares = both(0);
  pair high = both(close[last]), low = high;
  for (i64 t = first; t <= last; t += 2) {
    // Repeating the last close adds a return of 0.
    pair before = pair_of(close[t - 1], close[t]), now = pair_of(close[t], close[earlier(t + 1, last)]);
    pair r = (now - before) / (before - both(zero)), loss = pair_min(r, both(0));
    sums = sums + r, losses = losses + loss, squares = squares + r * r, loss_squares = loss_squares + loss * loss;
    high = pair_max(high, now), low = pair_min(low, now);
  }
  Returns lefts = {pair_of(left(sums), left(losses)), pair_of(left(squares), left(loss_squares))};
  Returns rights = {pair_of(right(sums), right(losses)), pair_of(right(squares), right(loss_squares))};
  Stretch out = {add_returns(lefts, rights), greater(left(high), right(high)), lesser(left(low), right(low)), 1, 0};
  return out;
}

// Level k cuts the blocks into runs of 2^k. An entry in an odd run reaches
// back to the run's start, and one in an even run on to its end.
FN void stretches_item(Launch l, i64 part, i64 task) {
  Market m = market_of(l, part);
  Stretches s = stretches_of(l, m);
  GLOBAL const real *close = reals_in(l, 0, task, m.start);

  for (i64 block = 0; block < s.blocks; block++) {
    i64 first = block * STRETCH_BLOCK, last = earlier(first + STRETCH_BLOCK, m.bars) - 1;
    Stretch head = s.heads[first] = one_bar(close, first), tail = s.tails[last] = one_bar(close, last);
    for (i64 i = 1; i <= last - first; i++) {
      s.heads[first + i] = head = join(head, one_bar(close, first + i));
      s.tails[last - i] = tail = join(one_bar(close, last - i), tail);
    }
    s.levels[block] = head;
  }

  for (i64 k = 1, run = 2; run < s.blocks; k++, run *= 2) {
    GLOBAL Stretch *level = s.levels + k * s.blocks;
    for (i64 middle = run; middle < s.blocks; middle += 2 * run) {
      level[middle - 1] = s.levels[middle - 1], level[middle] = s.levels[middle];
      for (i64 i = middle - 2; i >= middle - run; i--) level[i] = join(s.levels[i], level[i + 1]);
      for (i64 i = middle + 1; i < earlier(middle + run, s.blocks); i++) level[i] = join(level[i - 1], s.levels[i]);
    }
  }
}
