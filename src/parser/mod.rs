//! Source bytes to tokens to AST (Parser/, Python/ast.c).
