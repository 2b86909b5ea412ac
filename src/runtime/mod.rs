//! Errors, import, thread state, start-up and the rest of Python/.
