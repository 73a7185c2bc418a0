//! The JSON of answers, which the command, Python and the page share.
