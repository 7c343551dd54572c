package failure

import "strings"

// IsSlip reports whether a headline is of code that was merely mistyped or half written: bad syntax, a name that
// is unknown or unused, the wrong type or arguments. That says nothing against what the code was to do, as a
// cycle of imports or a failed test does.
func IsSlip(headline string) bool {
	return !AnyFits(assertions, headline) && hasAny(strings.ToLower(headline),
		"syntax error", "syntaxerror", "indentationerror", "unexpected token", "parse error", "unterminated", ": error: expected ", "error: expected one of", ": expected '", "' expected",
		"undefined: ", " undefined (", "undeclared", "was not declared", "is not defined", "undefined name", "cannot find name", "cannot find symbol", "cannot find value",
		"cannot find function", "cannot find type", "unresolved reference", "unresolved import", "does not exist on type", "does not exist in the current context",
		"is not a type", "unknown field", "no field named", "no method named", "no member named", "redeclared",
		"and not used", "but not used", "but never used", "is never read", "but unused", "unused variable", "unused import",
		"mismatched types", "incompatible types", "is not assignable to", "as type ", " value in argument", " value in return", " value in assignment", "assignment mismatch",
		"not enough arguments", "too many arguments", "too few arguments", "not enough return values", "too many return values", "missing return", "arguments, but got")
}
