//! Text with `$name` and `$(expression)` in it, which stands for a family.
