//! Guesses the law of a table of values or of P-positions.
