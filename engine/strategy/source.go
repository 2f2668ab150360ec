package strategy

// source is the file that a strategy came from.
type source struct{}
