//! A kit for small games drawn in ballpoint or felt.
