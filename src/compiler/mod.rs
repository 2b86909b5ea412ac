//! AST to code (Python/symtable.c, compile.c, peephole.c).
